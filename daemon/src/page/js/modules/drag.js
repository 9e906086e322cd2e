// Finds the target of a drag, and detects whether the target accepted the drop.
import { allRoots, ancestorsOf, childrenOf, collapseWhitespace, elementAt, isRendered, scrollIntoView } from './dom.js';
import { hitTestObstacle, pointsOn } from './geometry.js';
import { STALE_REF, elementOf, idOf, obstacle } from './registry.js';
import { nextFrame } from './timing.js';

let hasReceivedDrop = false;

/**
 * The ids of the rendered elements whose own text equals `text`, ignoring whitespace and case.
 * @param {string} text
 */
export function elementsWithText(text) {
  const wanted = collapseWhitespace(text).toLowerCase();
  /** @type {number[]} */
  const ids = [];
  allRoots((element) => {
    const own = childrenOf(element).map((child) => (child instanceof Text ? child.data : ' ')).join('');
    if (collapseWhitespace(own).toLowerCase() === wanted && isRendered(element)) ids.push(idOf(element));
  });
  return ids;
}

/**
 * The point at which to drop on the target. The dragged item may itself cover the target, so the daemon sets
 * `mustBeUncovered` only for its check before the drag starts.
 * @param {number} id
 * @param {boolean} mustBeUncovered
 * @returns {Promise<{points: Point[]} | Obstacle>}
 */
export async function dropPoint(id, mustBeUncovered) {
  const target = elementOf(id);
  if (!target) return STALE_REF;
  scrollIntoView(target, { block: 'nearest', inline: 'nearest', behavior: 'instant' });
  await nextFrame();
  const all = pointsOn(target);
  if (all.length === 0) return obstacle('not_visible', 'is hidden');
  const uncovered = all.filter((point) => ancestorsOf(elementAt(point)).includes(target));
  if (mustBeUncovered && uncovered.length === 0) return hitTestObstacle(elementAt(all[0]), target);
  hasReceivedDrop = false;
  addEventListener('drop', onDrop, true);
  return { points: [mustBeUncovered ? uncovered[0] : all[0]] };
}

/** Whether the drop was accepted. The browser fires `drop` only on a target that accepts the dragged item. */
export async function receivedDrop() {
  await nextFrame();
  return hasReceivedDrop;
}

function onDrop() {
  hasReceivedDrop = true;
}
