// Scrolling whatever a person would: the page, or the pane or frame that fills it.
import { boxOf, elementAt, isConnected, lineOf, scrollIntoView } from './dom.js';
import { pointsOn } from './geometry.js';
import { nextFrame } from './motion.js';
import { GONE, elementOf } from './registry.js';
import { openModal } from './states.js';
import { frameIds } from './unseen.js';

const GRID = [0.5, 0.15, 0.85];
/** A page that scrolls less than this only overhangs; its content is in a pane. */
const OVERHANG_PX = 100;

/**
 * @typedef {object} Scrolled
 * @property {number} distance
 * @property {number} position
 * @property {number} max
 */

/**
 * @param {number} id An element in the pane to scroll, or 0 for the main one.
 * @param {number} pixels Negative for up.
 * @returns {Promise<Scrolled | {frame: string} | {wheel: Point} | Obstacle>} A frame, if the scrolling is to be
 * done there; a point, if only the page's own script can do it.
 */
export async function scrollPane(id, pixels) {
  const element = id ? elementOf(id) : null;
  if (id && !element) return GONE;
  const isCandidate = (/** @type {Element} */ outer) => isPane(outer) || isScripted(outer);
  const pane = element ? (lineOf(element).find(isCandidate) ?? pagePane()) : mainPane(pixels);
  lastPane = pane ?? null;
  if (!pane || isScripted(pane)) return aimWheel(pane ?? null);
  const frame = frameIds.get(pane);
  if (frame) return { frame };
  const before = pane.scrollTop;
  pane.scrollBy({ top: pixels, behavior: 'instant' });
  const distance = Math.round(Math.abs(pane.scrollTop - before));
  if (distance > 0) await nextFrame();
  return { ...paneNow(), distance };
}

/** @type {Element | null} */
let lastPane = null;
/**
 * What lay under the wheel, and how far down.
 * @type {{element: Element, top: number}[]}
 */
let landmarks = [];

/** @param {Element | null} pane */
function aimWheel(pane) {
  if (pane) scrollIntoView(pane, { block: 'nearest', behavior: 'instant' });
  const wheel = (pane && pointsOn(pane).at(0)) ?? { x: innerWidth / 2, y: innerHeight / 2 };
  const line = lineOf(elementAt(wheel));
  lastPane = pane ?? line.find(isScripted) ?? null;
  landmarks = line.map((element) => ({ element, top: boxOf(element).top }));
  return { wheel };
}

/** How far the wheel has moved things, once the page has had a frame to answer it. */
export async function wheelDistance() {
  await nextFrame();
  const moves = landmarks.filter(({ element }) => isConnected(element)).map(({ element, top }) => Math.abs(boxOf(element).top - top));
  return Math.round(Math.max(0, ...moves));
}

/**
 * Whether an element clips tall content, which a script may move on a wheel event.
 * @param {Element} element
 */
function isScripted(element) {
  const isPage = element === document.documentElement || element === document.body;
  return !isPage && getComputedStyle(element).overflowY === 'hidden' && rangeOf(element) > OVERHANG_PX;
}

/**
 * Where the pane that was last scrolled stands, now that more may have loaded.
 * @returns {Scrolled}
 */
export function paneNow() {
  if (!lastPane) return { distance: 0, position: 0, max: 0 };
  const max = rangeOf(lastPane);
  // A pane that fills from the bottom, as a chat does, counts from there.
  const isReversed = lastPane.scrollTop < 0 || getComputedStyle(lastPane).flexDirection === 'column-reverse';
  return { distance: 0, position: Math.max(0, Math.round(lastPane.scrollTop + (isReversed ? max : 0))), max };
}

/** @param {number} pixels */
function mainPane(pixels) {
  const lines = GRID.flatMap((y) => GRID.map((x) => lineOf(elementAt({ x: innerWidth * x, y: innerHeight * y }))));
  const panes = [...new Set(lines.flat())].filter((element) => isPane(element) || frameIds.has(element));
  panes.sort((a, b) => shareOf(b) - shareOf(a));
  const overlay = openModal() ?? lines[0].findLast((element) => getComputedStyle(element).position === 'fixed');
  const inOverlay = panes.filter((pane) => overlay && lineOf(pane).includes(overlay));
  const page = pagePane();
  const isPageMain = page && rangeOf(page) > OVERHANG_PX;
  const large = panes.filter((pane) => shareOf(pane) > 0.5);
  const ranked = inOverlay.length > 0 ? inOverlay : isPageMain ? [page, ...large] : [...panes.slice(0, 1), ...large, ...(page ? [page] : [])];
  return ranked.find((pane) => canMove(pane, pixels)) ?? ranked.at(0);
}

/** The page itself, unless it does not scroll or its author has locked it. */
function pagePane() {
  const page = document.scrollingElement;
  const overflows = [document.documentElement, document.body].map((element) => element && getComputedStyle(element).overflowY);
  const overflow = overflows.find((value) => value !== 'visible');
  return page && rangeOf(page) > 0 && overflow !== 'hidden' && overflow !== 'clip' ? page : null;
}

/** @param {Element} element */
function isPane(element) {
  if (element === document.documentElement || element === document.scrollingElement) return false;
  // The body's overflow belongs to the viewport unless the root element has one of its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === 'visible') return false;
  return /auto|scroll/.test(getComputedStyle(element).overflowY) && rangeOf(element) > 1;
}

/** @param {Element} pane */
function rangeOf(pane) {
  return pane.scrollHeight - pane.clientHeight;
}

/**
 * @param {Element} pane
 * @param {number} pixels
 */
function canMove(pane, pixels) {
  return frameIds.has(pane) || (pixels < 0 ? pane.scrollTop > 0 : pane.scrollTop < rangeOf(pane) - 1);
}

/**
 * How much of the viewport an element fills.
 * @param {Element} element
 */
function shareOf(element) {
  const { left, right, top, bottom } = boxOf(element);
  const [width, height] = [Math.min(right, innerWidth) - Math.max(left, 0), Math.min(bottom, innerHeight) - Math.max(top, 0)];
  return (width * height) / (innerWidth * innerHeight);
}
