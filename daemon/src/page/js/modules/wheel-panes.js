// Panes that only the page's own script can scroll. They clip a tall child, and move it when the wheel turns.
import { boxOf, elementAt, queryIn, unclobbered } from './dom.js';
import { nextFrame } from './timing.js';

/** A distance that is too small to matter. */
const SLACK_PX = 40;
const MAX_TURNS = 40;
const MAX_FRAMES_PER_TURN = 30;

/**
 * The first such pane that takes up most of the element.
 * @param {Element} element
 */
export function wheelPaneInside(element) {
  const least = Math.max(boxOf(element).height / 2, SLACK_PX);
  return [element, ...queryIn(element, '*')].find((inner) =>
    unclobbered(inner).clientHeight >= least && /hidden|clip/.test(getComputedStyle(inner).overflowY) &&
    contentOf(inner) !== undefined);
}

/**
 * The tall child.
 * @param {Element} pane
 */
export function contentOf(pane) {
  return [...unclobbered(pane).children].find((child) => boxOf(child).height > boxOf(pane).height + SLACK_PX);
}

/**
 * How far the pane has been scrolled.
 * @param {Element} pane
 */
export function wheelPosition(pane) {
  return boxOf(pane).top - boxOf(contentOf(pane) ?? pane).top;
}

/**
 * Scrolls by about this distance, and returns how far it went. Each page scales a turn of the wheel in its own way, so
 * each turn asks for only a third of what is left.
 * @param {Element} pane
 * @param {number} distance
 */
export async function wheelBy(pane, distance) {
  const start = wheelPosition(pane);
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const before = wheelPosition(pane);
    const left = start + distance - before;
    if (left * Math.sign(distance) < (turn === 0 ? 1 : SLACK_PX)) break;
    await turnWheel(pane, left / 3);
    if (wheelPosition(pane) === before) break;
  }
  return wheelPosition(pane) - start;
}

/**
 * @param {Element} pane
 * @param {number} deltaY
 */
async function turnWheel(pane, deltaY) {
  const { left, top, width, height } = boxOf(pane);
  const [clientX, clientY] = [left + width / 2, top + height / 2];
  const hit = elementAt({ x: clientX, y: clientY });
  // Older libraries read `wheelDeltaY`, which the browser derives only for its own events.
  const details = { deltaY, wheelDeltaY: -deltaY, clientX, clientY, bubbles: true, cancelable: true, composed: true };
  (hit && unclobbered(pane).contains(hit) ? hit : pane).dispatchEvent(new WheelEvent('wheel', details));
  await nextFrame();
  for (let frames = 0, last = NaN; frames < MAX_FRAMES_PER_TURN && last !== wheelPosition(pane); frames++) {
    last = wheelPosition(pane);
    await nextFrame();
  }
}
