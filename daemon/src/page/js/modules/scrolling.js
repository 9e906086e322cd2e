// Scrolls what a person would scroll: the page, or the pane (scroll container) or frame that fills it.
import { frameIds } from './devtools.js';
import { ancestorsOf, boxOf, elementAt, isConnected, scrollIntoView } from './dom.js';
import { pointsOn } from './geometry.js';
import { STALE_REF, elementOf } from './registry.js';
import { topModal } from './states.js';
import { nextFrame } from './timing.js';

const GRID = [0.5, 0.15, 0.85];
/** A page or element that overflows by no more than this is not treated as the main scrolling content. */
const MINOR_OVERFLOW_PX = 100;

/**
 * @typedef {object} Scrolled
 * @property {number} distance
 * @property {number} position
 * @property {number} max
 */

/**
 * @param {number} id An element in the pane to scroll, or 0 for the main one.
 * @param {number} pixels Negative for up.
 * @returns {Promise<Scrolled | {frame: string} | {wheel: Point} | Obstacle>} `frame` tells the daemon to scroll that
 * child frame instead. `wheel` tells it to send a wheel event at that point, because only the page's own script can
 * scroll the content.
 */
export async function scrollPane(id, pixels) {
  const element = id ? elementOf(id) : null;
  if (id && !element) return STALE_REF;
  const isCandidate = (/** @type {Element} */ outer) => isPane(outer) || isScriptScrolled(outer);
  const pane = element ? (ancestorsOf(element).find(isCandidate) ?? pagePane()) : mainPane(pixels);
  lastPane = pane ?? null;
  if (!pane || isScriptScrolled(pane)) return prepareWheel(pane ?? null);
  const frame = frameIds.get(pane);
  if (frame) return { frame };
  const before = pane.scrollTop;
  pane.scrollBy({ top: pixels, behavior: 'instant' });
  const distance = Math.round(Math.abs(pane.scrollTop - before));
  if (distance > 0) await nextFrame();
  return { ...scrollPosition(), distance };
}

/** @type {Element | null} */
let lastPane = null;
/**
 * The elements under the wheel point and their positions before the wheel event, for measuring how far they move.
 * @type {{element: Element, top: number}[]}
 */
let wheelAnchors = [];

/** @param {Element | null} pane */
function prepareWheel(pane) {
  if (pane) scrollIntoView(pane, { block: 'nearest', behavior: 'instant' });
  const wheel = (pane && pointsOn(pane).at(0)) ?? { x: innerWidth / 2, y: innerHeight / 2 };
  const ancestors = ancestorsOf(elementAt(wheel));
  lastPane = pane ?? ancestors.find(isScriptScrolled) ?? null;
  wheelAnchors = ancestors.map((element) => ({ element, top: boxOf(element).top }));
  return { wheel };
}

/** How far the wheel event moved the content, measured after the page has had a frame to respond. */
export async function wheelDistance() {
  await nextFrame();
  const moves = wheelAnchors
    .filter(({ element }) => isConnected(element))
    .map(({ element, top }) => Math.abs(boxOf(element).top - top));
  return Math.round(Math.max(0, ...moves));
}

/**
 * Whether an element clips tall content, which a script may move on a wheel event.
 * @param {Element} element
 */
function isScriptScrolled(element) {
  const isPage = element === document.documentElement || element === document.body;
  return !isPage && getComputedStyle(element).overflowY === 'hidden' && scrollRangeOf(element) > MINOR_OVERFLOW_PX;
}

/**
 * The current position and range of the last scrolled pane, which may have loaded more content since the scroll.
 * @returns {Scrolled}
 */
export function scrollPosition() {
  if (!lastPane) return { distance: 0, position: 0, max: 0 };
  const max = scrollRangeOf(lastPane);
  // In a pane that fills from the bottom, such as a chat, `scrollTop` is 0 at the bottom and negative above it.
  const isReversed = lastPane.scrollTop < 0 || getComputedStyle(lastPane).flexDirection === 'column-reverse';
  return { distance: 0, position: Math.max(0, Math.round(lastPane.scrollTop + (isReversed ? max : 0))), max };
}

/** @param {number} pixels */
function mainPane(pixels) {
  const ancestorChains = GRID.flatMap((y) =>
    GRID.map((x) => ancestorsOf(elementAt({ x: innerWidth * x, y: innerHeight * y }))),
  );
  const panes = [...new Set(ancestorChains.flat())].filter((element) => isPane(element) || frameIds.has(element));
  panes.sort((a, b) => viewportShareOf(b) - viewportShareOf(a));
  const overlay = topModal() ?? ancestorChains[0].findLast((element) => getComputedStyle(element).position === 'fixed');
  const inOverlay = panes.filter((pane) => overlay && ancestorsOf(pane).includes(overlay));
  const page = pagePane();
  const isPageMain = page && scrollRangeOf(page) > MINOR_OVERFLOW_PX;
  const large = panes.filter((pane) => viewportShareOf(pane) > 0.5);
  const ranked =
    inOverlay.length > 0
      ? inOverlay
      : isPageMain
        ? [page, ...large]
        : [...panes.slice(0, 1), ...large, ...(page ? [page] : [])];
  return ranked.find((pane) => canMove(pane, pixels)) ?? ranked.at(0);
}

/** The page's scrolling element, or null if the page does not overflow or its CSS disables scrolling. */
function pagePane() {
  const page = document.scrollingElement;
  const overflows = [document.documentElement, document.body].map(
    (element) => element && getComputedStyle(element).overflowY,
  );
  const overflow = overflows.find((value) => value !== 'visible');
  return page && scrollRangeOf(page) > 0 && overflow !== 'hidden' && overflow !== 'clip' ? page : null;
}

/** @param {Element} element */
function isPane(element) {
  if (element === document.documentElement || element === document.scrollingElement) return false;
  // The body's overflow belongs to the viewport unless the root element has one of its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible') return false;
  return /auto|scroll/.test(getComputedStyle(element).overflowY) && scrollRangeOf(element) > 1;
}

/** @param {Element} pane */
function scrollRangeOf(pane) {
  return pane.scrollHeight - pane.clientHeight;
}

/**
 * @param {Element} pane
 * @param {number} pixels
 */
function canMove(pane, pixels) {
  return frameIds.has(pane) || (pixels < 0 ? pane.scrollTop > 0 : pane.scrollTop < scrollRangeOf(pane) - 1);
}

/**
 * How much of the viewport an element fills.
 * @param {Element} element
 */
function viewportShareOf(element) {
  const { left, right, top, bottom } = boxOf(element);
  const [width, height] = [
    Math.min(right, innerWidth) - Math.max(left, 0),
    Math.min(bottom, innerHeight) - Math.max(top, 0),
  ];
  return (width * height) / (innerWidth * innerHeight);
}
