// Talks to our hooks in the page's own world, by events whose random name the page does not know, and to the daemon,
// by a binding of the same name.

let name = '';

/** @param {string} channel */
export function setChannel(channel) {
  name = channel;
}

/**
 * Marks the part of a text that was cut off, in a way that a page cannot imitate.
 * @param {string} text
 */
export function asRemainder(text) {
  return `${name}${text}${name}`;
}

/**
 * Returns whether the hooks heard it. They are missing where scripts are off, or after `document.open`.
 * @param {string} topic
 * @param {string} detail
 */
export function tellHooks(topic, detail = '') {
  return !dispatchEvent(new CustomEvent(`${name}:${topic}`, { detail, cancelable: true }));
}

/**
 * Calls `receive` with each answer that the hooks give.
 * @param {string} topic
 * @param {(target: EventTarget, detail: string) => void} receive
 */
export function askHooks(topic, receive) {
  const type = `${name}:${topic}-answer`;
  const listener = (/** @type {Event} */ event) => {
    if (event instanceof CustomEvent) receive(event.composedPath()[0], event.detail);
  };
  addEventListener(type, listener, true);
  tellHooks(topic);
  removeEventListener(type, listener, true);
}

/**
 * Lets `answer` say yes or no to each question that the hooks ask.
 * @param {string} topic
 * @param {(detail: string) => boolean} answer
 * @param {AbortSignal} signal
 */
export function listenToHooks(topic, answer, signal) {
  const listener = (/** @type {Event} */ event) => {
    if (event instanceof CustomEvent && !answer(event.detail)) event.preventDefault();
  };
  addEventListener(`${name}:${topic}`, listener, { signal });
}

/** @param {string} payload */
export function reportToDaemon(payload) {
  Reflect.get(globalThis, name)?.(payload);
}
