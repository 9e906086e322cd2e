// Lets `key-burst.js` cancel keys before any listener of the page's hears them, which only a listener that was added
// before the page's scripts ran can do. Runs in the page's own world.
import { hook } from './hook.js';

/**
 * @param {import('./work.js').WorkTracker} tracker
 * @param {import('./hook.js').Channel} channel
 */
export function hookKeys(tracker, channel) {
  let [isGuarding, wasInterrupted] = [false, false];
  channel.on('guard-keys', (state) => {
    isGuarding = state === 'on';
    wasInterrupted = false;
  });
  for (const name of ['alert', 'confirm', 'prompt']) hook(window, name, (call) => ((wasInterrupted = true), call()));
  navigation.addEventListener('navigate', (event) => (wasInterrupted ||= !event.destination.sameDocument));
  const check = (/** @type {Event} */ event) => {
    if (!isGuarding || !event.isTrusted) return;
    const state = wasInterrupted || tracker.hasShortTimer() ? 'busy' : 'ready';
    if (channel.send(window, `key-${state}`, `${event.type} ${event.timeStamp}`)) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  };
  for (const type of ['keydown', 'keyup']) addEventListener(type, check, true);
}
