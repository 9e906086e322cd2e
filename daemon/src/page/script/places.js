// Places that have no ref: a pixel of a screenshot, and where a drag ends.
import { childrenOf, elementAt, everyRoot, isRendered, lineOf, scrollIntoView, squash } from './dom.js';
import { inTheWay, pointsOn } from './geometry.js';
import { nextFrame } from './motion.js';
import { describe } from './names.js';
import { liftGuard } from './pointer.js';
import { GONE, elementOf, idOf, obstacle } from './registry.js';

let hasHeardDrop = false;

/**
 * Brings a point of the page into the viewport, scrolled as it was in the screenshot if that will do.
 * @param {Point} point
 * @param {Point} scroll
 * @returns {Promise<{point: Point, under: string} | Obstacle>}
 */
export async function aimAtPoint({ x, y }, scroll) {
  const along = (/** @type {number} */ at, /** @type {number} */ from, /** @type {number} */ size) => (at >= from && at < from + size ? from : at - size / 2);
  scrollTo({ left: along(x, scroll.x, innerWidth), top: along(y, scroll.y, innerHeight), behavior: 'instant' });
  await nextFrame();
  const point = { x: x - scrollX, y: y - scrollY };
  const hit = elementAt(point);
  liftGuard();
  return hit ? { point, under: describe(hit) } : obstacle('not_visible', 'is no longer on the page');
}

/**
 * The elements whose own text is exactly this, give or take spacing and case.
 * @param {string} text
 */
export function elementsSaying(text) {
  const wanted = squash(text).toLowerCase();
  /** @type {number[]} */
  const ids = [];
  everyRoot((element) => {
    const own = childrenOf(element).map((child) => (child instanceof Text ? child.data : ' ')).join('');
    if (squash(own).toLowerCase() === wanted && isRendered(element)) ids.push(idOf(element));
  });
  return ids;
}

/**
 * With the button down: where to let go. What follows the pointer may cover the target, so only a
 * cover that is there beforehand counts.
 * @param {number} id
 * @param {boolean} mustBeClear
 * @returns {Promise<{points: Point[]} | Obstacle>}
 */
export async function dropPoint(id, mustBeClear) {
  const target = elementOf(id);
  if (!target) return GONE;
  scrollIntoView(target, { block: 'nearest', inline: 'nearest', behavior: 'instant' });
  await nextFrame();
  const all = pointsOn(target);
  if (all.length === 0) return obstacle('not_visible', 'is hidden');
  const clear = all.filter((point) => lineOf(elementAt(point)).includes(target));
  if (mustBeClear && clear.length === 0) return inTheWay(elementAt(all[0]), target);
  hasHeardDrop = false;
  addEventListener('drop', hearDrop, true);
  return { points: [mustBeClear ? clear[0] : all[0]] };
}

/** The browser sends a drop only to a target that has accepted it. */
export async function heardDrop() {
  await nextFrame();
  return hasHeardDrop;
}

function hearDrop() {
  hasHeardDrop = true;
}
