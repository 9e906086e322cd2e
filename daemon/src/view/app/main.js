// The live view's page. The daemon decides from the link whether it shows the list of sessions or one session.
import { Connection } from './connection.js';
import { byId, setHeading, showMain } from './dom.js';
import { showList } from './list.js';
import { showSession } from './session.js';

/** @type {Record<Ending, [string, string]>} */
const ENDINGS = {
  session_ended: ['This session has ended', 'Its agent closed it, it was idle for too long, or hermesd has stopped.'],
  link_ended: [
    'This link has expired',
    'It has run out, was revoked or is not complete. Ask the agent for a new one, or run “hermesctl view”.',
  ],
  too_many_viewers: ['Too many viewers are open', 'Close another tab of the live view, then reload this one.'],
};
const RECONNECTING =
  'The connection dropped. Reconnecting… If this goes on, the link has expired or hermesd has stopped.';

/** @type {Element | null} An inert page loses its focus, so this gets it back. */
let focusedBeforeDrop = null;

const connection = new Connection();
showList(connection);
showSession(connection);
connection.on('connected', showConnection);
connection.on('ended', (ending) => showEnding(...ENDINGS[ending]));
connection.on('refused', (why) => showEnding('The live view refused this page', why));
// A new link differs from the old one only in its fragment, so opening it would not load the page again.
addEventListener('hashchange', () => location.reload());
connection.open();

/** @param {boolean} isConnected */
function showConnection(isConnected) {
  byId('connection').textContent = isConnected ? '' : RECONNECTING;
  byId('connection').hidden = isConnected;
  if (!isConnected && !byId('session').inert) focusedBeforeDrop = document.activeElement;
  for (const id of ['list', 'session']) byId(id).inert = !isConnected;
  if (isConnected && focusedBeforeDrop instanceof HTMLElement) focusedBeforeDrop.focus({ preventScroll: true });
}

/**
 * @param {string} title
 * @param {string} text
 */
function showEnding(title, text) {
  showConnection(true);
  showMain('ended');
  setHeading('Live view');
  byId('state').hidden = true;
  byId('ended-title').textContent = title;
  byId('ended-text').textContent = text;
}
