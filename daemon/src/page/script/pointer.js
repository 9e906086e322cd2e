// Aiming a click, and checking that it lands.
import { boxOf, elementAt, focusedElement, isConnected, isRendered, lineOf, matches, scrollIntoView } from './dom.js';
import { drawnBoxes, drawnBy, inTheWay, pointsOn } from './geometry.js';
import { isMoving } from './motion.js';
import { describe, labelsOf } from './names.js';
import { GONE, elementOf, obstacle } from './registry.js';
import { CONTROLS, roleOf } from './roles.js';
import { checkedState, isDisabled, openModal } from './states.js';
import { isListening } from './unseen.js';

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];
// In quirks mode these pseudo-classes match only links, unless something else stands beside them.
const HOVERED = ':hover:not(:root)';
const PRESSED = ':active:not(:root)';
/** A guard that the daemon never lifted must not swallow a later click. */
const GUARD_LIFETIME_MS = 3000;

/**
 * @typedef {object} Guard
 * @property {Element} target
 * @property {number} until
 * @property {Point | null} point Where the button went down.
 * @property {Obstacle | null} miss
 * @property {'aimed' | 'down' | 'withdrawn' | 'clicked'} phase Withdrawn: the press made the target go.
 */

/** @type {Guard | null} */
let guard = null;

/**
 * Finds the points at which a click would reach the element, and guards the next press.
 * @param {number} id
 * @param {ScrollLogicalPosition | null} align Scroll there first; otherwise only if need be.
 * @param {boolean} willPress Otherwise it is only pointed at, which a disabled element allows too.
 * @returns {{points: Point[], checked: boolean | null} | {isOption: true} | Obstacle}
 */
export function aim(id, align, willPress) {
  const target = elementOf(id);
  if (!target) return GONE;
  if (willPress && isDisabled(target)) return obstacle('disabled', 'is disabled');
  if (target instanceof HTMLOptionElement && target.closest('select')) return { isOption: true };
  const surfaces = surfacesOf(target);
  if (surfaces.length === 0) return obstacle('not_visible', 'is hidden');
  const modal = openModal();
  if (modal && !lineOf(target).includes(modal)) return obstacle('covered', `is behind ${describe(modal)}`);
  if (surfaces.some(isMoving)) return obstacle('moving', 'is still moving');

  let points = align ? [] : reachingPoints(target, surfaces);
  for (const surface of surfaces) {
    if (points.length > 0) break;
    scrollIntoView(drawnBy(surface), { block: align ?? 'center', inline: align ?? 'nearest', behavior: 'instant' });
    points = reachingPoints(target, surfaces);
  }
  if (points.length === 0) {
    const [point] = pointsOn(surfaces[surfaces.length - 1]);
    return inTheWay(point ? elementAt(point) : null, target);
  }
  guard = willPress ? { target, until: performance.now() + GUARD_LIFETIME_MS, point: null, miss: null, phase: 'aimed' } : null;
  for (const type of PRESS_EVENTS) addEventListener(type, checkPress, true);
  return { points, checked: checkedNow(target) };
}

/** For a press that is meant to end elsewhere. */
export function liftGuard() {
  guard = null;
}

/** Keeps the browser's own menu, which nobody can see and which would take all input, from opening. */
export function expectMenu() {
  // Added last, so that the page's own listeners see the event as it came.
  const follow = (/** @type {Event} */ event) => {
    const cancelAtLastStop = () => (event.cancelBubble || event.currentTarget === window) && event.preventDefault();
    for (const node of event.composedPath()) node.addEventListener('contextmenu', cancelAtLastStop, { once: true });
  };
  addEventListener('contextmenu', follow, { capture: true, once: true });
}

/**
 * Whether the pointer has arrived. Between processes it is routed by the last frame drawn, which
 * may be out of date.
 * @param {number} id
 */
export function isUnderPointer(id) {
  const target = elementOf(id);
  return target !== null && surfacesOf(target).some((surface) => matches(drawnBy(surface), HOVERED));
}

/**
 * With the button down: whether it went down on the target and, if the target has since moved from
 * under it, where it is now. Releasing anywhere else would not make a click.
 * @returns {{points: Point[]} | Obstacle | null} Null if no press came.
 */
export function afterPress() {
  if (!guard) return GONE;
  const { target, point, miss } = guard;
  if (miss) return miss;
  const surfaces = isConnected(target) && !isDisabled(target) ? surfacesOf(target) : [];
  if (!point) {
    // The page may have kept the event from us, or may run no scripts.
    guard.phase = 'clicked';
    return surfaces.length === 0 || surfaces.some((surface) => matches(drawnBy(surface), PRESSED)) ? { points: [] } : null;
  }
  const isInPlace = surfaces.length > 0 && reaches(target, elementAt(point));
  const points = isInPlace ? [] : reachingPoints(target, surfaces);
  guard.phase = isInPlace || points.length > 0 ? 'down' : 'withdrawn';
  return { points };
}

/**
 * How the click ended, once the button is up.
 * @returns {{withdrawn: boolean, checked: boolean | null, complaint: string} | Obstacle}
 */
export function afterClick() {
  if (!guard) return GONE;
  const { target, miss, phase } = guard;
  guard = null;
  if (miss) return miss;
  return { withdrawn: phase === 'withdrawn', checked: checkedNow(target), complaint: complaintAt(target) };
}

/**
 * The browser's reason for not submitting a form, which it shows in a bubble outside the page.
 * @param {Element} target
 */
function complaintAt(target) {
  const field = focusedElement();
  const submits = (target instanceof HTMLButtonElement || target instanceof HTMLInputElement) && target.type === 'submit';
  const isField = field instanceof HTMLInputElement || field instanceof HTMLSelectElement || field instanceof HTMLTextAreaElement;
  return submits && isField && field.form === target.form && field.matches(':user-invalid') ? `${describe(field)}: ${field.validationMessage}` : '';
}

/** @param {Element} target */
function checkedNow(target) {
  const state = isConnected(target) ? checkedState(target) : null;
  return typeof state === 'boolean' ? state : null;
}

/**
 * Swallows a click that would land on something else, which can appear at any moment after aiming.
 * @param {Event} event
 */
function checkPress(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent) || performance.now() > guard.until) return;
  const point = { x: event.clientX, y: event.clientY };
  if (event.type === 'pointerdown' && !guard.point) {
    guard.point = point;
    guard.miss = missAt(guard.target, point);
  } else if (event.type === 'pointerup' && guard.phase === 'down') {
    const { target } = guard;
    const miss = missAt(target, point);
    const hasMovedAway = miss && isConnected(target) && !isDisabled(target) && reachingPoints(target, surfacesOf(target)).length > 0;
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
function missAt(target, point) {
  if (!isConnected(target)) return GONE;
  if (isDisabled(target)) return obstacle('disabled', 'is disabled');
  const hit = elementAt(point);
  return reaches(target, hit) ? null : inTheWay(hit, target);
}

/**
 * What can be clicked to click the target: itself and its labels, as far as they are shown.
 * @param {Element} target
 */
function surfacesOf(target) {
  return [target, ...labelsOf(target)].filter((surface) => {
    const drawn = drawnBy(surface);
    const isShown = isRendered(drawn, { visibilityProperty: true }) || getComputedStyle(drawn).display === 'contents';
    return isShown && drawnBoxes(drawn).length > 0;
  });
}

/**
 * @param {Element} target
 * @param {Element[]} surfaces
 */
function reachingPoints(target, surfaces) {
  const reaching = [];
  const throughOthers = [];
  // One point will do, unless a frame around this one may be partly covered.
  const wanted = window === top ? 1 : Infinity;
  for (const point of surfaces.flatMap(pointsOn)) {
    const hit = elementAt(point);
    if (!reaches(target, hit)) continue;
    if (between(target, hit)?.some(isListening)) throughOthers.push(point);
    else if (reaching.push(point) >= wanted) break;
  }
  return reaching.length > 0 ? reaching : throughOthers;
}

/**
 * A click on a control inside the target, such as a card's Delete button, is not a click on the target.
 * @param {Element} target
 * @param {Element | null} hit
 */
function reaches(target, hit) {
  const inner = between(target, hit);
  if (!inner) return false;
  const control = inner.findLast((element) => CONTROLS.has(roleOf(element)));
  return !control || (lineOf(control).includes(target) && fills(control, target));
}

/**
 * Whether an inner control is all there is of the outer, like a button inside a link.
 * @param {Element} inner
 * @param {Element} outer
 */
function fills(inner, outer) {
  return pointsOn(outer).every((point) => {
    const line = lineOf(elementAt(point));
    return line.includes(inner) || !line.includes(outer);
  });
}

/**
 * Whether a small wrapper draws a checkbox or radio button in place of the real one.
 * @param {Element} target
 * @param {Element} wrapper
 */
function isSkinOf(target, wrapper) {
  const isBox = target instanceof HTMLInputElement && target.parentElement === wrapper && checkedState(target) !== null;
  return isBox && Math.max(boxOf(wrapper).width, boxOf(wrapper).height) <= 60;
}

/**
 * The elements from `hit` up to the target or one of its labels; null if it is in neither.
 * @param {Element} target
 * @param {Element | null} hit
 */
function between(target, hit) {
  const line = lineOf(hit);
  const end = line.findIndex((element) => element === target || (element instanceof HTMLLabelElement && element.control === target) || isSkinOf(target, element));
  return end < 0 ? null : line.slice(0, end);
}
