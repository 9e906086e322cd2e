// The agent's calls and the stages of each hand-off, newest first.
import { byId, make } from './dom.js';

const MAX_ENTRIES = 100;
/** @type {Record<string, [string, string]>} Each outcome's mark, and its name for a screen reader. */
const MARKS = { success: ['✓', 'Succeeded'], running: ['…', 'Running'], event: ['●', 'Hand-off'] };

/** @param {import('./connection.js').Connection} connection */
export function showTimeline(connection) {
  const list = byId('timeline');
  connection.on('connected', (isConnected) => isConnected && list.replaceChildren());
  connection.on('timeline', (entries) => {
    for (const entry of entries) {
      const [item, earlier] = [itemFor(entry), document.getElementById(`entry-${entry.id}`)];
      if (earlier) earlier.replaceWith(item);
      else list.prepend(item);
    }
    while (list.children.length > MAX_ENTRIES) list.lastElementChild?.remove();
  });
}

/** @param {TimelineEntry} entry */
function itemFor({ id, at, action, detail, outcome, error, tookMs }) {
  const hasFailed = !(outcome in MARKS);
  const [mark, meaning] = hasFailed ? ['✕', 'Failed'] : MARKS[outcome];
  const time = new Date(at).toLocaleTimeString([], { hour: '2-digit', minute: '2-digit', second: '2-digit' });
  const item = make(
    'li',
    { id: `entry-${id}` },
    make('span', { className: 'mark', role: 'img', ariaLabel: meaning }, mark),
    make('strong', {}, action),
    make('time', { title: tookMs === null ? '' : `Took ${tookMs} ms` }, time),
    make('bdi', { className: 'quiet' }, detail),
    make('bdi', { className: 'error' }, hasFailed ? [outcome, error].filter(Boolean).join(': ') : ''),
  );
  item.dataset.outcome = outcome;
  return item;
}
