// Guesses which nodes have a click listener. Only DevTools knows for sure, but its answer takes round trips to use, so
// with a distant browser a snapshot is built on this guess, and kept if DevTools agrees. Runs in the page's own world.
import { withOwnMethods } from './work.js';

/** These two match `CLICK_EVENTS` and `MAX_LISTENERS_ON_A_CONTROL` in the daemon's `devtools.rs`. */
const CLICK_EVENTS = ['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
const MAX_LISTENERS_ON_A_CONTROL = 30;

/**
 * Returns the function to call for each listener that the page adds.
 * @param {import('./hook.js').Channel} channel
 * @returns {(target: object, type: string) => void}
 */
export function hookListeners(channel) {
  /** @type {WeakMap<object, number>} */
  const counts = withOwnMethods(new WeakMap());
  /** @type {WeakSet<object>} */
  const clickTargets = withOwnMethods(new WeakSet());
  const clickEvents = withOwnMethods(new Set(CLICK_EVENTS));
  const handlers = CLICK_EVENTS.map((type) => `on${type}`);
  /** @param {Document | ShadowRoot} root */
  const report = (root) => {
    for (const node of [root, ...root.querySelectorAll('*')]) {
      if (clickTargets.has(node) || handlers.some((name) => Reflect.get(node, name))) {
        const kind = (counts.get(node) ?? 0) > MAX_LISTENERS_ON_A_CONTROL ? 'root' : 'control';
        channel.send(node, 'listeners-answer', kind);
      }
      if (node instanceof Element && node.shadowRoot) report(node.shadowRoot);
    }
  };
  channel.on('listeners', () => report(document));
  return (target, type) => {
    counts.set(target, (counts.get(target) ?? 0) + 1);
    if (clickEvents.has(type)) clickTargets.add(target);
  };
}
