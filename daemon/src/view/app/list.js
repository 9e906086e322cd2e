// The list of sessions, each with a thumbnail.
import { byId, make, setHeading, setText, showMain } from './dom.js';

const STATES = { awaiting: 'Needs you', person: 'Taken over', working: 'Working', idle: 'Idle' };
const THUMBNAIL_INTERVAL_MS = 2500;

class Card {
  image = make('img', { alt: '', hidden: true });
  #name = make('bdi', { className: 'one-line' });
  #state = make('span', { className: 'pill' });
  #title = make('bdi', { className: 'one-line' });
  #address = make('bdi', { className: 'one-line quiet' });
  #reason = make('bdi', { className: 'one-line reason' });
  hasPicture = false;

  /** @param {number} id */
  constructor(id) {
    const name = make('div', { className: 'name' }, this.#name, this.#state);
    const about = make('div', { className: 'about' }, name, this.#title, this.#address, this.#reason);
    const thumbnail = make('div', { className: 'thumbnail' }, this.image);
    const link = make('a', { className: 'card', href: `?session=${id}${location.hash}` }, thumbnail, about);
    this.item = make('li', {}, link);
  }

  /** @param {ListedSession} session */
  update({ name, state, title, url, reason, hasPicture }) {
    setText(this.#name, name);
    setText(this.#state, STATES[state]);
    setText(this.#title, title);
    setText(this.#address, url ?? '');
    setText(this.#reason, reason ?? '');
    this.#state.dataset.state = state;
    this.hasPicture = hasPicture;
  }

  isInView() {
    const { top, bottom } = this.item.getBoundingClientRect();
    return !document.hidden && bottom > 0 && top < innerHeight;
  }

  /** @param {Blob} jpeg */
  showThumbnail(jpeg) {
    URL.revokeObjectURL(this.image.src);
    [this.image.src, this.image.hidden] = [URL.createObjectURL(jpeg), false];
  }
}

/** @param {import('./connection.js').Connection} connection */
export function showList(connection) {
  /** @type {Map<number, Card>} */
  const cards = new Map();
  let isRefreshing = false;
  connection.on('ended', () => cards.clear());
  connection.on('sessions', (sessions) => {
    showMain('list');
    setHeading('Sessions', sessions.some(({ state }) => state === 'awaiting'));
    byId('no-sessions').hidden = sessions.length > 0;
    for (const [id, card] of cards) {
      if (sessions.some((session) => session.id === id)) continue;
      URL.revokeObjectURL(card.image.src);
      card.item.remove();
      cards.delete(id);
    }
    // Those that need a person come first.
    const rank = (/** @type {ListedSession} */ { reason }) => (reason === null ? 1 : 0);
    sessions.sort((one, other) => rank(one) - rank(other) || one.id - other.id).forEach((session, index) => {
      const card = cards.get(session.id) ?? new Card(session.id);
      cards.set(session.id, card);
      card.update(session);
      const inItsPlace = byId('cards').children.item(index);
      if (inItsPlace !== card.item) byId('cards').insertBefore(card.item, inItsPlace);
    });
    if (!isRefreshing) void refreshThumbnails();
  });

  /** They are fetched one at a time and only for the cards in view, so many sessions cost no more than a few. */
  async function refreshThumbnails() {
    isRefreshing = true;
    while (cards.size > 0) {
      for (const [id, card] of cards) {
        if (!card.hasPicture || !card.isInView()) continue;
        const fetching = connection.fetch(`thumbnail/${id}`).then((answer) => (answer.ok ? answer.blob() : null));
        const jpeg = await fetching.catch(() => null);
        if (jpeg && cards.has(id)) card.showThumbnail(jpeg);
      }
      await new Promise((resolve) => setTimeout(resolve, THUMBNAIL_INTERVAL_MS));
    }
    isRefreshing = false;
  }
}
