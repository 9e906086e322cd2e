// Decides which points on the page count as clicks on an element.
import { hasClickListener } from './devtools.js';
import { ancestorsOf, boxOf, contains, elementAt, isRootOrBody, isVisible, matches, queryIn } from './dom.js';
import { surfaceOf } from './editors.js';
import { areaOf, overlap, pointsOn, renderedBoxes, renderedElement } from './geometry.js';
import { labelsOf } from './names.js';
import { CONTROL_ROLES, roleOf } from './roles.js';
import { checkedState } from './states.js';

/** A click this close to an element's edge may land on its border, which often does nothing. */
const EDGE_PX = 2;
const MAX_WRAPPER_HEIGHT = 80;

/**
 * The visible elements that activate the target when clicked: the target itself, what is drawn in its place,
 * and its labels.
 * @param {Element} target
 */
export function clickAreasOf(target) {
  return [standInFor(target) ?? target, ...labelsOf(target)].filter((area) => {
    const rendered = renderedElement(area);
    const isShown = isVisible(rendered) || getComputedStyle(rendered).display === 'contents';
    return isShown && renderedBoxes(rendered).length > 0;
  });
}

/**
 * The element that a person sees and clicks in place of this one: an editor's surface, the box around a combobox's
 * tiny input, or the layers that lie over a canvas.
 * @param {Element} target
 */
function standInFor(target) {
  const outers = () => ancestorsOf(target).slice(1, 4).filter((outer) => !isRootOrBody(outer));
  const { width, height } = boxOf(target);
  if (target instanceof HTMLCanvasElement) {
    return outers().findLast((outer) =>
      Math.abs(boxOf(outer).width - width) <= 20 && Math.abs(boxOf(outer).height - height) <= 20);
  }
  if (!matches(target, 'input[role=combobox], input[aria-autocomplete]')) return surfaceOf(target);
  const isOwnBox = (/** @type {Element} */ outer) =>
    boxOf(outer).width > 30 && boxOf(outer).height <= MAX_WRAPPER_HEIGHT &&
    queryIn(outer, 'input, select, textarea').filter(isVisible).length === 1;
  return width <= 30 ? outers().find(isOwnBox) : null;
}

/**
 * @param {Element} target
 * @param {Element[]} areas
 * @param {boolean} allowsEdge Whether a point at the very edge will do if there is no other.
 */
export function clickablePoints(target, areas, allowsEdge) {
  /** @type {Record<string, Point[]>} */
  const { direct, overInnerListeners, atEdge } = { direct: [], overInnerListeners: [], atEdge: [] };
  const isHit = (/** @type {Point} */ point) => hitsTarget(target, elementAt(point));
  const isSeparate = (/** @type {Element} */ inner) => hasClickListener(inner) && !fills(inner, target);
  // In the top frame one point is enough. A child frame returns all of them, since its parent may cover some.
  const wanted = window === top ? 1 : Infinity;
  for (const point of areas.flatMap(pointsOn)) {
    if (!isHit(point)) continue;
    const around = [-EDGE_PX, EDGE_PX].map((shift) => ({ x: point.x + shift, y: point.y + shift }));
    if (!around.every(isHit)) atEdge.push(point);
    else if (pathToTarget(target, elementAt(point))?.some(isSeparate)) overInnerListeners.push(point);
    else if (direct.push(point) >= wanted) break;
  }
  return [direct, overInnerListeners].find((points) => points.length > 0) ?? (allowsEdge ? atEdge : []);
}

/**
 * Whether a click on `hit` counts as a click on the target. A click on a separate control inside the target, such as a
 * card's Delete button, does not.
 * @param {Element} target
 * @param {Element | null} hit
 */
export function hitsTarget(target, hit) {
  const inner = pathToTarget(target, hit);
  if (!inner) return false;
  const control = inner.findLast((element) => CONTROL_ROLES.has(roleOf(element)));
  return !control || control === target || (contains(target, control) && fills(control, target));
}

/**
 * Whether an inner element fills the outer one but for a border, like a button inside a link or a link inside a tab.
 * @param {Element} inner
 * @param {Element} outer
 */
function fills(inner, outer) {
  if (areaOf(overlap(boxOf(inner), boxOf(outer))) >= 0.75 * areaOf(boxOf(outer)) && areaOf(boxOf(outer))) return true;
  return pointsOn(outer).every((point) => {
    const ancestors = ancestorsOf(elementAt(point));
    return ancestors.includes(inner) || !ancestors.includes(outer);
  });
}

/**
 * Whether `wrapper` is the small parent element that draws a custom-styled checkbox or radio button for `target`.
 * @param {Element} target
 * @param {Element} wrapper
 */
function isStyledWrapperOf(target, wrapper) {
  const isBox = target instanceof HTMLInputElement && target.parentElement === wrapper && checkedState(target) !== null;
  return isBox && Math.max(boxOf(wrapper).width, boxOf(wrapper).height) <= 60;
}

/**
 * The elements from `hit` up to, but excluding, the target or its label. Null if `hit` is inside neither.
 * @param {Element} target
 * @param {Element | null} hit
 */
function pathToTarget(target, hit) {
  const [ancestors, standIn] = [ancestorsOf(hit), standInFor(target)];
  const end = ancestors.findIndex(
    (element) =>
      element === target ||
      element === standIn ||
      (element instanceof HTMLLabelElement && element.control === target) ||
      isStyledWrapperOf(target, element),
  );
  return end < 0 ? null : ancestors.slice(0, end);
}
