// Finds where to click an element, and verifies that the click hits it.
import { hasClickListener } from './devtools.js';
import {
  ancestorsOf, boxOf, elementAt, focusedElement, isConnected, isRendered, matches, scrollIntoView,
} from './dom.js';
import { hitTestObstacle, pointsOn, renderedBoxes, renderedElement } from './geometry.js';
import { describe, labelsOf } from './names.js';
import { STALE_REF, elementOf, obstacle } from './registry.js';
import { CONTROL_ROLES, roleOf } from './roles.js';
import { checkedState, isDisabled, topModal } from './states.js';
import { isMoving, nextFrame } from './timing.js';

const PRESS_EVENTS = [
  'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu',
];
// In quirks mode a bare `:hover` or `:active` matches only links. Adding `:not(:root)` avoids that quirk.
const HOVERED = ':hover:not(:root)';
const PRESSED = ':active:not(:root)';
/** A click guard expires, so that it cannot cancel a later click if the daemon never calls `afterClick`. */
const GUARD_LIFETIME_MS = 3000;

/**
 * @typedef {object} ClickGuard Tracks one click, whose events are cancelled if it misses the target.
 * @property {Element} target
 * @property {number} expiresAt
 * @property {Point | null} point Where the button went down.
 * @property {Obstacle | null} miss
 * @property {'aimed' | 'down' | 'withdrawn' | 'clicked'} phase 'withdrawn' means that the page covered, disabled or
 * removed the target when the button went down.
 */

/** @type {ClickGuard | null} */
let guard = null;

/**
 * Finds the points at which a click would hit the element, and sets a guard that checks the next press.
 * @param {number} id
 * @param {ScrollLogicalPosition | null} align The alignment to scroll the element to first. If null, we scroll only
 * when no point can be hit.
 * @param {boolean} willPress False for a hover, which is allowed on a disabled element too.
 * @returns {{points: Point[], checked: boolean | null} | {isOption: true} | Obstacle}
 */
export function prepareClick(id, align, willPress) {
  const target = elementOf(id);
  if (!target) return STALE_REF;
  if (willPress && isDisabled(target)) return obstacle('disabled', 'is disabled');
  if (target instanceof HTMLOptionElement && target.closest('select')) return { isOption: true };
  const areas = clickAreasOf(target);
  if (areas.length === 0) return obstacle('not_visible', 'is hidden');
  const modal = topModal();
  if (modal && !ancestorsOf(target).includes(modal)) return obstacle('covered', `is behind ${describe(modal)}`);
  if (areas.some(isMoving)) return obstacle('moving', 'is still moving');

  let points = align ? [] : clickablePoints(target, areas);
  for (const area of areas) {
    if (points.length > 0) break;
    scrollIntoView(renderedElement(area), {
      block: align ?? 'center',
      inline: align ?? 'nearest',
      behavior: 'instant',
    });
    points = clickablePoints(target, areas);
  }
  if (points.length === 0) {
    const [point] = pointsOn(areas[areas.length - 1]);
    return hitTestObstacle(point ? elementAt(point) : null, target);
  }
  guard = willPress
    ? { target, expiresAt: performance.now() + GUARD_LIFETIME_MS, point: null, miss: null, phase: 'aimed' }
    : null;
  for (const type of PRESS_EVENTS) addEventListener(type, checkPress, true);
  return { points, checked: checkedNow(target) };
}

/**
 * Scrolls a page coordinate into the viewport, restoring the screenshot's scroll position if the point is visible
 * there.
 * @param {Point} point
 * @param {Point} scroll
 * @returns {Promise<{point: Point, under: string} | Obstacle>}
 */
export async function prepareClickAtPoint({ x, y }, scroll) {
  const scrollOffset = (/** @type {number} */ at, /** @type {number} */ from, /** @type {number} */ size) =>
    at >= from && at < from + size ? from : at - size / 2;
  scrollTo({
    left: scrollOffset(x, scroll.x, innerWidth),
    top: scrollOffset(y, scroll.y, innerHeight),
    behavior: 'instant',
  });
  await nextFrame();
  const point = { x: x - scrollX, y: y - scrollY };
  const hit = elementAt(point);
  // A guard left by an earlier click would cancel this one, which has no target element.
  guard = null;
  return hit ? { point, under: describe(hit) } : obstacle('not_visible', 'is no longer on the page');
}

/**
 * Prevents the browser's native context menu from opening. The agent cannot see that menu, and it would take all input.
 */
export function suppressContextMenu() {
  // Cancel the event in the last listener to run, so that the page's own listeners see it uncancelled.
  const follow = (/** @type {Event} */ event) => {
    const cancelIfLastListener = () => (event.cancelBubble || event.currentTarget === window) && event.preventDefault();
    for (const node of event.composedPath()) node.addEventListener('contextmenu', cancelIfLastListener, { once: true });
  };
  addEventListener('contextmenu', follow, { capture: true, once: true });
}

/**
 * Whether the pointer is over the element. Chromium routes input to out-of-process frames by the last painted frame,
 * which may be out of date.
 * @param {number} id
 */
export function isUnderPointer(id) {
  const target = elementOf(id);
  return target !== null && clickAreasOf(target).some((area) => matches(renderedElement(area), HOVERED));
}

/**
 * Called while the button is down, to check that the press hit the target. If the target has since moved, returns its
 * new points, because releasing anywhere else would not produce a click.
 * @returns {{points: Point[]} | Obstacle | null} Null if the press never reached this frame.
 */
export function afterPress() {
  if (!guard) return STALE_REF;
  const { target, point, miss } = guard;
  if (miss) return miss;
  const areas = isConnected(target) && !isDisabled(target) ? clickAreasOf(target) : [];
  if (!point) {
    // We saw no `pointerdown`: the page may have stopped the event, or scripts may be disabled. Check `:active`
    // instead.
    guard.phase = 'clicked';
    return areas.length === 0 || areas.some((area) => matches(renderedElement(area), PRESSED)) ? { points: [] } : null;
  }
  const isInPlace = areas.length > 0 && hitsTarget(target, elementAt(point));
  const points = isInPlace ? [] : clickablePoints(target, areas);
  guard.phase = isInPlace || points.length > 0 ? 'down' : 'withdrawn';
  return { points };
}

/**
 * How the click ended, once the button is up.
 * @returns {{withdrawn: boolean, checked: boolean | null, validationMessage: string} | Obstacle}
 */
export function afterClick() {
  if (!guard) return STALE_REF;
  const { target, miss, phase } = guard;
  guard = null;
  if (miss) return miss;
  const validationMessage = validationMessageFor(target);
  return { withdrawn: phase === 'withdrawn', checked: checkedNow(target), validationMessage };
}

/**
 * The validation message that stopped a form's submission, or ''. The browser shows it in a bubble outside the page.
 * @param {Element} target
 */
function validationMessageFor(target) {
  const field = focusedElement();
  const submits =
    (target instanceof HTMLButtonElement || target instanceof HTMLInputElement) && target.type === 'submit';
  const isField =
    field instanceof HTMLInputElement || field instanceof HTMLSelectElement || field instanceof HTMLTextAreaElement;
  return submits && isField && field.form === target.form && field.matches(':user-invalid')
    ? `${describe(field)}: ${field.validationMessage}`
    : '';
}

/** @param {Element} target */
function checkedNow(target) {
  const state = isConnected(target) ? checkedState(target) : null;
  return typeof state === 'boolean' ? state : null;
}

/**
 * Cancels a click that would hit another element. A covering element can appear at any moment after `prepareClick`.
 * @param {Event} event
 */
function checkPress(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > guard.expiresAt) return;
  const point = { x: event.clientX, y: event.clientY };
  if (event.type === 'pointerdown' && !guard.point) {
    guard.point = point;
    guard.miss = checkHitTarget(guard.target, point);
  } else if (event.type === 'pointerup' && guard.phase === 'down') {
    const { target } = guard;
    const miss = checkHitTarget(target, point);
    const hasMovedAway =
      miss && isConnected(target) && !isDisabled(target) && clickablePoints(target, clickAreasOf(target)).length > 0;
    guard.phase = miss ? 'withdrawn' : 'clicked';
    if (hasMovedAway) guard.miss = obstacle('moving', 'moved from under the pointer');
  }
  if (guard.miss) {
    event.stopImmediatePropagation();
    // Cancelling `pointerdown` would not stop the focus from moving; cancelling `mousedown` does.
    if (event.type !== 'pointerdown') event.preventDefault();
  }
}

/**
 * @param {Element} target
 * @param {Point} point
 */
function checkHitTarget(target, point) {
  if (!isConnected(target)) return STALE_REF;
  if (isDisabled(target)) return obstacle('disabled', 'is disabled');
  const hit = elementAt(point);
  return hitsTarget(target, hit) ? null : hitTestObstacle(hit, target);
}

/**
 * The visible elements that activate the target when clicked: the target itself and its labels.
 * @param {Element} target
 */
function clickAreasOf(target) {
  return [target, ...labelsOf(target)].filter((area) => {
    const rendered = renderedElement(area);
    const isShown =
      isRendered(rendered, { visibilityProperty: true }) || getComputedStyle(rendered).display === 'contents';
    return isShown && renderedBoxes(rendered).length > 0;
  });
}

/**
 * @param {Element} target
 * @param {Element[]} areas
 */
function clickablePoints(target, areas) {
  const direct = [];
  const overInnerListeners = [];
  // In the top frame one point is enough. A child frame returns all of them, since its parent may cover some.
  const wanted = window === top ? 1 : Infinity;
  for (const point of areas.flatMap(pointsOn)) {
    const hit = elementAt(point);
    if (!hitsTarget(target, hit)) continue;
    if (pathToTarget(target, hit)?.some(hasClickListener)) overInnerListeners.push(point);
    else if (direct.push(point) >= wanted) break;
  }
  return direct.length > 0 ? direct : overInnerListeners;
}

/**
 * Whether a click on `hit` counts as a click on the target. A click on a separate control inside the target, such as a
 * card's Delete button, does not.
 * @param {Element} target
 * @param {Element | null} hit
 */
function hitsTarget(target, hit) {
  const inner = pathToTarget(target, hit);
  if (!inner) return false;
  const control = inner.findLast((element) => CONTROL_ROLES.has(roleOf(element)));
  return !control || (ancestorsOf(control).includes(target) && fills(control, target));
}

/**
 * Whether an inner control fills the outer element, like a button inside a link.
 * @param {Element} inner
 * @param {Element} outer
 */
function fills(inner, outer) {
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
  const ancestors = ancestorsOf(hit);
  const end = ancestors.findIndex(
    (element) =>
      element === target ||
      (element instanceof HTMLLabelElement && element.control === target) ||
      isStyledWrapperOf(target, element),
  );
  return end < 0 ? null : ancestors.slice(0, end);
}
