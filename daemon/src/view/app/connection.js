// The WebSocket to the daemon. It reconnects by itself, until the daemon says that the link or the session has ended.

/** The daemon sends a heartbeat every 5 s. A picture can hold one up for a while on a slow link. */
const SILENCE_MS = 20_000;
const RETRY_MS = [250, 1000, 2000, 4000];

/**
 * @typedef {Topics & {picture: ArrayBuffer, connected: boolean, refused: string}} Events
 */

export class Connection {
  /** @type {Map<keyof Events, ((data: any) => void)[]>} */
  #listeners = new Map();
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  #silence = 0;
  #hasEnded = false;
  #token = location.hash.slice(1);

  constructor() {
    this.on('heartbeat', () => this.send({ type: 'alive' }));
    for (const topic of /** @type {const} */ (['ended', 'refused'])) this.on(topic, () => (this.#hasEnded = true));
    document.addEventListener('visibilitychange', () => this.#sendVisibility());
  }

  /**
   * @template {keyof Events} K
   * @param {K} topic
   * @param {(data: Events[K]) => void} listener
   */
  on(topic, listener) {
    this.#listeners.set(topic, [...(this.#listeners.get(topic) ?? []), listener]);
  }

  /**
   * Returns false if there is no connection. Nothing is kept for later, when it could land on another page.
   * @param {Outgoing} message
   */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /**
   * The token has a header of its own, since a proxy may want `Authorization` for its login.
   * @param {string} path
   */
  fetch(path) {
    return fetch(path, { headers: { 'x-view-token': this.#token }, signal: AbortSignal.timeout(SILENCE_MS) });
  }

  open() {
    if (!/^\w+$/.test(this.#token)) return this.#emit('ended', 'link_ended');
    const url = new URL(`socket${location.search}`, location.href);
    url.protocol = url.protocol.replace('http', 'ws');
    url.searchParams.set('viewer', viewerId());
    const socket = (this.#socket = new WebSocket(url, ['hermesd-view', this.#token]));
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      this.#failures = 0;
      this.#sendVisibility();
      this.#emit('connected', true);
    };
    socket.onmessage = ({ data }) => {
      this.#expectMessage();
      if (data instanceof ArrayBuffer) return this.#emit('picture', data);
      const message = JSON.parse(data);
      this.#emit(message.topic, message.data);
    };
    socket.onclose = () => this.#lost();
    this.#expectMessage();
  }

  /** A connection that has silently broken can take minutes to close. */
  #expectMessage() {
    clearTimeout(this.#silence);
    this.#silence = setTimeout(() => this.#lost(), SILENCE_MS);
  }

  async #lost() {
    clearTimeout(this.#silence);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
    if (this.#hasEnded) return;
    this.#emit('connected', false);
    // A page is not told why its WebSocket was refused, so we ask in a way that gives the answer.
    const answer = await this.fetch('link').catch(() => null);
    if (answer?.status === 401) return this.#emit('ended', 'link_ended');
    if (answer?.status === 403) return this.#emit('refused', await answer.text());
    setTimeout(() => this.open(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
  }

  #sendVisibility() {
    this.send({ type: 'visible', visible: !document.hidden });
  }

  /**
   * @template {keyof Events} K
   * @param {K} topic
   * @param {Events[K]} data
   */
  #emit(topic, data) {
    this.#listeners.get(topic)?.forEach((listener) => listener(data));
  }
}

/** It lasts through a reload, so that the person keeps control. */
function viewerId() {
  const id = sessionStorage.getItem('viewer') ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
  sessionStorage.setItem('viewer', id);
  return id;
}
