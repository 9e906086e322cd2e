// Scrolls what a person would scroll: the page, or the pane (scroll container) or frame that fills it.
import { frameIds } from './devtools.js';
import { ancestorsOf, boxOf, elementAt, isConnected, queryIn, scrollIntoView } from './dom.js';
import { surfaceOf } from './editors.js';
import { areaOf, overlap, pointsOn, viewportBox } from './geometry.js';
import { STALE_REF, elementOf } from './registry.js';
import { topModal } from './states.js';
import { nextFrame } from './timing.js';

const GRID = [0.5, 0.15, 0.85];
/** A page or element that overflows by no more than this is not treated as the main scrolling content. */
const MINOR_OVERFLOW_PX = 100;

/** The names of the properties that concern each direction of scrolling. */
export const AXES = /** @type {const} */ ({
  x: { overflow: 'overflowX', position: 'scrollLeft', size: 'scrollWidth', shown: 'clientWidth', edge: 'left' },
  y: { overflow: 'overflowY', position: 'scrollTop', size: 'scrollHeight', shown: 'clientHeight', edge: 'top' },
});
/** @typedef {typeof AXES[keyof typeof AXES]} Axis */

/**
 * The direction of the scroll that is under way.
 * @type {Axis}
 */
let axis = AXES.y;

/**
 * @typedef {object} Scrolled
 * @property {number} distance
 * @property {number} position
 * @property {number} max
 */

/**
 * @param {number} id An element in the pane to scroll, or 0 for the main one.
 * @param {number} pixels Negative for up or left.
 * @param {boolean} isSideways
 * @returns {Promise<Scrolled | {frame: string} | {wheel: Point} | Obstacle>} `frame` tells the daemon to scroll that
 * child frame instead. `wheel` tells it to send a wheel event at that point, because only the page's own script can
 * scroll the content.
 */
export async function scrollPane(id, pixels, isSideways) {
  axis = isSideways ? AXES.x : AXES.y;
  const element = id ? elementOf(id) : null;
  if (id && !element) return STALE_REF;
  const surface = element && surfaceOf(element);
  if (surface && !paneInside(surface, axis)) return prepareWheel(surface);
  const pane = element ? paneFor(surface ?? element) : mainPane(pixels);
  lastPane = pane ?? null;
  if (!pane || isScriptScrolled(pane)) return prepareWheel(pane ?? null);
  const frame = frameIds.get(pane);
  if (frame) return { frame };
  const before = pane[axis.position];
  pane.scrollBy({ [axis.edge]: pixels, behavior: 'instant' });
  const distance = Math.round(Math.abs(pane[axis.position] - before));
  if (distance > 0) await nextFrame();
  return { ...scrollPosition(), distance };
}

/** @param {Element} element */
function paneFor(element) {
  if (frameIds.has(element)) return element;
  const isCandidate = (/** @type {Element} */ outer) => isPane(outer, axis) || isScriptScrolled(outer);
  return paneInside(element, axis) ?? ancestorsOf(element).find(isCandidate) ?? pagePane();
}

/**
 * The element itself if it scrolls, or else the pane that takes up most of it, as a grid's body does.
 * @param {Element} element
 * @param {Axis} along
 */
export function paneInside(element, along) {
  const box = boxOf(element);
  // A canvas cannot scroll, so a page lays an empty pane over it.
  const isCanvas = element instanceof HTMLCanvasElement;
  const over = isCanvas ? ancestorsOf(elementAt(pointsOn(element)[0] ?? box)).slice(0, 4) : [];
  const fills = (/** @type {Element} */ pane) =>
    areaOf(overlap(boxOf(pane), box)) >= 0.3 * Math.max(areaOf(box), over.includes(pane) ? areaOf(boxOf(pane)) : 0);
  return [element, ...over, ...queryIn(element, '*')].find((inner) => isPane(inner, along) && fills(inner));
}

/** @type {Element | null} */
let lastPane = null;
/**
 * The elements under the wheel point and their positions before the wheel event, for measuring how far they move.
 * @type {{element: Element, start: number}[]}
 */
let wheelAnchors = [];

/** @param {Element | null} pane */
function prepareWheel(pane) {
  if (pane) scrollIntoView(pane, { block: 'nearest', behavior: 'instant' });
  const wheel = (pane && pointsOn(pane).at(0)) ?? { x: innerWidth / 2, y: innerHeight / 2 };
  const ancestors = ancestorsOf(elementAt(wheel));
  lastPane = pane ?? ancestors.find(isScriptScrolled) ?? null;
  wheelAnchors = ancestors.map((element) => ({ element, start: boxOf(element)[axis.edge] }));
  return { wheel };
}

/** How far the wheel event moved the content, measured after the page has had a frame to respond. */
export async function wheelDistance() {
  await nextFrame();
  const moves = wheelAnchors
    .filter(({ element }) => isConnected(element))
    .map(({ element, start }) => Math.abs(boxOf(element)[axis.edge] - start));
  return Math.round(Math.max(0, ...moves));
}

/**
 * Whether an element clips tall content, which a script may move on a wheel event.
 * @param {Element} element
 */
function isScriptScrolled(element) {
  const isPage = element === document.documentElement || element === document.body;
  const isClipping = getComputedStyle(element)[axis.overflow] === 'hidden';
  return !isPage && isClipping && scrollRangeOf(element, axis) > MINOR_OVERFLOW_PX;
}

/**
 * The current position and range of the last scrolled pane, which may have loaded more content since the scroll.
 * @returns {Scrolled}
 */
export function scrollPosition() {
  if (!lastPane) return { distance: 0, position: 0, max: 0 };
  const max = scrollRangeOf(lastPane, axis);
  return { distance: 0, position: Math.max(0, Math.round(positionOf(lastPane))), max };
}

/**
 * The distance from the top or the left. A pane that fills from the other end, as a chat or right-to-left text does,
 * counts from there with negative numbers.
 * @param {Element} pane
 */
function positionOf(pane) {
  const { flexDirection, direction } = getComputedStyle(pane);
  const fillsFromEnd = axis === AXES.y ? flexDirection === 'column-reverse' : direction === 'rtl';
  return pane[axis.position] + (pane[axis.position] < 0 || fillsFromEnd ? scrollRangeOf(pane, axis) : 0);
}

/** @param {number} pixels */
function mainPane(pixels) {
  const ancestorChains = GRID.flatMap((y) =>
    GRID.map((x) => ancestorsOf(elementAt({ x: innerWidth * x, y: innerHeight * y }))),
  );
  const panes = [...new Set(ancestorChains.flat())].filter((each) => isPane(each, axis) || frameIds.has(each));
  panes.sort((a, b) => viewportShareOf(b) - viewportShareOf(a));
  const overlay = topModal() ?? ancestorChains[0].findLast((element) => getComputedStyle(element).position === 'fixed');
  const inOverlay = panes.filter((pane) => overlay && ancestorsOf(pane).includes(overlay));
  const page = pagePane();
  const isPageMain = page && scrollRangeOf(page, axis) > MINOR_OVERFLOW_PX;
  const large = panes.filter((pane) => viewportShareOf(pane) > 0.5);
  const ranked =
    inOverlay.length > 0
      ? inOverlay
      : isPageMain
        ? [page, ...large]
        : [...panes.slice(0, 1), ...large, ...(page ? [page] : [])];
  return ranked.find((pane) => canMove(pane, pixels)) ?? ranked.at(0);
}

/** Whether the main content scrolls in a pane, so that a picture of the whole page has only a part of it. */
export function scrollsInPane() {
  axis = AXES.y;
  const pane = mainPane(0);
  return pane !== undefined && pane !== pagePane() && !frameIds.has(pane) && viewportShareOf(pane) > 0.5;
}

/** The page's scrolling element, or null if the page does not overflow or its CSS disables scrolling. */
function pagePane() {
  const page = document.scrollingElement;
  const overflows = [document.documentElement, document.body].map(
    (element) => element && getComputedStyle(element)[axis.overflow],
  );
  const overflow = overflows.find((value) => value !== 'visible');
  return page && scrollRangeOf(page, axis) > 0 && overflow !== 'hidden' && overflow !== 'clip' ? page : null;
}

/**
 * @param {Element} element
 * @param {Axis} along
 */
export function isPane(element, along) {
  if (element === document.documentElement || element === document.scrollingElement) return false;
  // The body's overflow belongs to the viewport unless the root element has one of its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible') return false;
  return scrollRangeOf(element, along) > 1 && /auto|scroll/.test(getComputedStyle(element)[along.overflow]);
}

/**
 * @param {Element} pane
 * @param {Axis} along
 */
function scrollRangeOf(pane, along) {
  return pane[along.size] - pane[along.shown];
}

/**
 * @param {Element} pane
 * @param {number} pixels
 */
function canMove(pane, pixels) {
  return frameIds.has(pane) || (pixels < 0 ? positionOf(pane) > 0 : positionOf(pane) < scrollRangeOf(pane, axis) - 1);
}

/**
 * How much of the viewport an element fills.
 * @param {Element} element
 */
function viewportShareOf(element) {
  return areaOf(overlap(boxOf(element), viewportBox())) / areaOf(viewportBox());
}
