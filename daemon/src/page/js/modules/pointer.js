// Prepares a click on an element, and verifies that the click hits it.
import { clickAreasOf, clickablePoints, hitsTarget } from './click-points.js';
import {
  ancestorsOf, boxOf, closest, contains, elementAt, isConnected, matches, scrollIntoView, unclobbered,
} from './dom.js';
import { clipAround, hitTestObstacle, pointsOn, renderedElement } from './geometry.js';
import { describe } from './names.js';
import { STALE_REF, elementOf, obstacle } from './registry.js';
import { isReused } from './reuse.js';
import { checkedState, isDisabled, topModal } from './states.js';
import { isMoving, nextFrame } from './timing.js';

const PRESS_EVENTS = [
  'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu',
];
// In quirks mode a bare `:hover` or `:active` matches only links. Adding `:not(:root)` avoids that quirk.
const HOVERED = ':hover:not(:root)';
const PRESSED = ':active:not(:root)';
const MENU_ITEM = '[role=option], [role^=menuitem]';
/** A click guard expires, so that it cannot cancel a later click if the daemon never calls `afterClick`. */
const GUARD_LIFETIME_MS = 3000;

/**
 * @typedef {object} ClickGuard Tracks one click, whose events are cancelled if it misses the target.
 * @property {Element} target
 * @property {boolean} isAtOffset Whether the caller chose the point, which may then be on a control inside the target.
 * @property {number} expiresAt
 * @property {Point | null} point Where the button went down.
 * @property {boolean} isReleased
 * @property {Obstacle | null} miss
 * @property {'aimed' | 'down' | 'withdrawn' | 'clicked'} phase 'withdrawn' means that the page covered, disabled or
 * removed the target when the button went down.
 */

/** @type {ClickGuard | null} */
let guard = null;
/**
 * Set while the daemon keeps the button down. Aborting it removes the listeners that cancel a click.
 * @type {AbortController | null}
 */
let holding = null;

/**
 * Finds the points at which a click would hit the element, and sets a guard that checks the next press.
 * @param {number} id
 * @param {ScrollLogicalPosition | null} align The alignment to scroll the element to first. If null, we scroll only
 * when no point can be hit.
 * @param {boolean} willPress False for a hover, which is allowed on a disabled element too.
 * @param {Point | null} offset The one point to use, measured from the element's top left corner.
 * @returns {{points: Point[], checked: boolean | null} | {isOption: true} | Obstacle}
 */
export function prepareClick(id, align, willPress, offset) {
  stopHolding();
  const target = elementOf(id);
  if (!target) return STALE_REF;
  if (willPress && isDisabled(target)) return obstacle('disabled', 'is disabled');
  if (target instanceof HTMLOptionElement && target.closest('select')) return { isOption: true };
  const areas = clickAreasOf(target);
  if (areas.length === 0) return obstacle('not_visible', 'is hidden');
  const modal = topModal();
  if (modal && !ancestorsOf(target).includes(modal)) return obstacle('covered', `is behind ${describe(modal)}`);
  if (areas.some(isMoving)) return obstacle('moving', 'is still moving');

  const points = offset ? pointAtOffset(target, areas[0], offset) : scrollToPoints(target, areas, align);
  if ('obstacle' in points) return points;
  const expiresAt = performance.now() + GUARD_LIFETIME_MS;
  const isAtOffset = offset !== null;
  guard =
    willPress ? { target, isAtOffset, expiresAt, point: null, isReleased: false, miss: null, phase: 'aimed' } : null;
  for (const type of PRESS_EVENTS) addEventListener(type, checkPress, true);
  return { points, checked: checkedNow(target) };
}

/**
 * @param {Element} target
 * @param {Element[]} areas
 * @param {ScrollLogicalPosition | null} align
 */
function scrollToPoints(target, areas, align) {
  let points = align ? [] : clickablePoints(target, areas, false);
  for (const area of areas) {
    if (points.length > 0) break;
    const [block, inline] = [align ?? 'center', align ?? 'nearest'];
    scrollIntoView(renderedElement(area), { block, inline, behavior: 'instant' });
    points = clickablePoints(target, areas, true);
  }
  if (points.length > 0) return points;
  const [point] = pointsOn(areas[areas.length - 1]);
  return hitTestObstacle(point ? elementAt(point) : null, target);
}

/**
 * @param {Element} target
 * @param {Element} area
 * @param {Point} offset
 */
function pointAtOffset(target, area, { x, y }) {
  const { width, height } = boxOf(area);
  if (x < 0 || y < 0 || x > width || y > height) {
    const size = `${Math.round(width)} by ${Math.round(height)} px`;
    return obstacle('invalid_value', `is ${size}, so that point is outside it`);
  }
  const pointNow = () =>
    ({ x: boxOf(area).left + Math.min(x, width - 1), y: boxOf(area).top + Math.min(y, height - 1) });
  // The element may be larger than its pane, so we scroll to the point and not to the element.
  for (const outer of ancestorsOf(area).slice(1)) {
    if (contains(area, elementAt(pointNow()))) break;
    if (/hidden|clip/.test(getComputedStyle(outer).overflow)) continue;
    const view = outer === document.documentElement ? clipAround(outer) : boxOf(outer);
    const [left, top] = [pointNow().x - view.left - view.width / 2, pointNow().y - view.top - view.height / 2];
    (outer === document.documentElement ? window : unclobbered(outer)).scrollBy({ left, top, behavior: 'instant' });
  }
  const hit = elementAt(pointNow());
  return contains(area, hit) ? [pointNow()] : hitTestObstacle(hit, target);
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
  stopHolding();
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
  const isInPlace = areas.length > 0 && (guard.isAtOffset || hitsTarget(target, elementAt(point)));
  const points = isInPlace ? [] : clickablePoints(target, areas, true);
  guard.phase = isInPlace || points.length > 0 ? 'down' : 'withdrawn';
  return { points };
}

/**
 * Called before a press that will be held. Until `endHold`, a release means that the call was cancelled, and must not
 * become a click.
 */
export function beginHold() {
  stopHolding();
  const current = (holding = new AbortController());
  const options = { capture: true, signal: current.signal };
  const cancel = (/** @type {Event} */ event) => {
    // A click that a key made has a `detail` of 0.
    if (!event.isTrusted || !(event instanceof MouseEvent) || event.detail === 0) return;
    event.stopImmediatePropagation();
    event.preventDefault();
  };
  for (const type of ['click', 'auxclick']) addEventListener(type, cancel, options);
  addEventListener('pointerup', () => setTimeout(() => holding === current && stopHolding()), options);
}

/** Called before the release that ends a held press as planned. */
export function endHold() {
  // A long press often opens something over its target, which must not count as a miss.
  if (guard) guard.expiresAt = 0;
  stopHolding();
}

function stopHolding() {
  holding?.abort();
  holding = null;
}

export function hasPressArrived() {
  return Boolean(guard?.point);
}

export function hasReleaseArrived() {
  return Boolean(guard?.isReleased);
}

export function afterClick() {
  const outcome = clickOutcome();
  guard = null;
  return outcome;
}

/**
 * How the click ended, once the button is up.
 * @returns {{withdrawn: boolean, checked: boolean | null} | Obstacle}
 */
export function clickOutcome() {
  if (!guard) return STALE_REF;
  const { target, miss, phase } = guard;
  if (miss) return miss;
  return { withdrawn: phase === 'withdrawn', checked: checkedNow(target) };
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
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  guard.isReleased ||= event.type === 'pointerup';
  if (performance.now() > guard.expiresAt) return;
  const point = { x: event.clientX, y: event.clientY };
  if (event.type === 'pointerdown' && !guard.point) {
    guard.point = point;
    // Scrolling the target into view may have made its list reuse it.
    guard.miss = isReused(guard.target) ? STALE_REF : checkHitTarget(guard, point);
  } else if (event.type === 'pointerup' && guard.phase === 'down' && !holding) {
    const { target } = guard;
    const miss = checkHitTarget(guard, point);
    const isUsable = isConnected(target) && !isDisabled(target) && !guard.isAtOffset;
    const hasMovedAway = miss && isUsable && clickablePoints(target, clickAreasOf(target), true).length > 0;
    guard.phase = miss ? 'withdrawn' : 'clicked';
    if (hasMovedAway) guard.miss = obstacle('moving', 'moved from under the pointer');
  }
  if (guard.miss) {
    event.stopImmediatePropagation();
    // Cancelling `pointerdown` would not stop the focus from moving; cancelling `mousedown` does.
    if (event.type !== 'pointerdown') event.preventDefault();
  } else if (guard.phase === 'withdrawn' && (event.type === 'pointerup' || event.type === 'mouseup')) {
    keepFromMenuItem(event, guard.target);
  }
}

/**
 * A menu that opens on a press may open over its button. If the release is late, as on a busy machine, the menu takes
 * it for a choice of the item that is now under the pointer.
 * @param {MouseEvent} release
 * @param {Element} target
 */
function keepFromMenuItem(release, target) {
  const item = release.composedPath().find((node) => node instanceof Element && matches(node, MENU_ITEM));
  if (!item || !isConnected(target) || closest(target, MENU_ITEM)) return;
  const stop = (/** @type {Event} */ event) => event === release && event.stopImmediatePropagation();
  item.addEventListener(release.type, stop, { capture: true, once: true });
}

/**
 * @param {ClickGuard} guard
 * @param {Point} point
 */
function checkHitTarget({ target, isAtOffset }, point) {
  if (!isConnected(target)) return STALE_REF;
  if (isDisabled(target)) return obstacle('disabled', 'is disabled');
  const hit = elementAt(point);
  const isHit = isAtOffset ? clickAreasOf(target).some((area) => contains(area, hit)) : hitsTarget(target, hit);
  return isHit ? null : hitTestObstacle(hit, target);
}
