// Finds the area of a screenshot, gets the page ready for it, and draws the numbered boxes of an annotated one.
import { ancestorsOf, boxOf, elementAt, isRendered, queryAll } from './dom.js';
import { areaOf, clipAround, overlap, renderedElement, viewportBox } from './geometry.js';
import { describe, labelsOf } from './names.js';
import { elementOf, obstacle } from './registry.js';
import { scrollsInPane } from './scrolling.js';
import { canRunCallbacks, nextFrame } from './timing.js';

const EVERYWHERE = new DOMRect(-1e9, -1e9, 2e9, 2e9);
const LAZY_IMAGES_TIMEOUT_MS = 2000;

/** @type {HTMLElement | null} */
let overlay = null;

/**
 * The top-left and bottom-right corners of each element. The two are equal if the element is not rendered.
 * @param {number[]} ids
 * @returns {Point[]}
 */
export function cornersOf(ids) {
  return ids.flatMap((id) => {
    const element = elementOf(id);
    const shown = element && shownPart(element);
    const box = shown ? boxOf(shown) : new DOMRect();
    return corners(box);
  });
}

/** @param {DOMRect} box */
function corners({ left, top, right, bottom }) {
  return [{ x: left, y: top }, { x: right, y: bottom }];
}

/**
 * The element itself, or its label if only that shows, as with a styled checkbox.
 * @param {Element} element
 */
function shownPart(element) {
  const hasArea = (/** @type {Element} */ part) => boxOf(part).width > 1 && boxOf(part).height > 1;
  return [renderedElement(element), ...labelsOf(element)].find((part) => isRendered(part) && hasArea(part));
}

/**
 * Scrolls to an element, and returns the corners of as much of it as a screenshot can show.
 * @param {number} id
 */
export async function reveal(id) {
  const element = elementOf(id);
  if (!element) return obstacle('stale_ref', 'is no longer in the page');
  const shown = shownPart(element);
  if (!shown) return obstacle('not_visible', 'is not shown');
  const scrollTo = (/** @type {ScrollLogicalPosition} */ block) =>
    shown.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  // A frame cannot tell whether the page around it has a bar at the viewport's edge.
  scrollTo(window === top ? 'nearest' : 'center');
  if (barOver(shown)) scrollTo('center');
  if (barOver(shown) && boxOf(shown).height > innerHeight / 2) {
    scrollTo('start');
    scrollBy({ top: boxOf(shown).top - innerHeight / 2, behavior: 'instant' });
  }
  await nextFrame();
  const [box, bar] = [boxOf(shown), barOver(shown)];
  // A screenshot reaches past the tab's viewport, but not past a frame's.
  const part = overlap(box, clipAround(shown, window === top ? EVERYWHERE : viewportBox()));
  if (areaOf(part) === 0) return obstacle('not_visible', 'is outside the page');
  return { points: corners(part), isCut: areaOf(part) < 0.98 * areaOf(box), cover: bar ? describe(bar) : null };
}

/**
 * A fixed or sticky element, such as a header, that lies over this one.
 * @param {Element} element
 */
function barOver(element) {
  const { left, top, width, height } = overlap(boxOf(element), clipAround(element));
  const hits = [top + 1, top + height / 2, top + height - 1].map((y) => elementAt({ x: left + width / 2, y }));
  const own = ancestorsOf(element);
  return hits.map(ancestorsOf).filter((path) => !path.includes(element)).flat()
    .find((outer) => !own.includes(outer) && /^(?:fixed|sticky)$/.test(getComputedStyle(outer).position));
}

/**
 * Loads the lazy images in the area of a screenshot, and says what its picture may still lack.
 * @param {{x: number, y: number, width: number, height: number}} area In page coordinates.
 */
export async function prepareCapture({ x, y, width, height }) {
  const area = new DOMRect(x - scrollX, y - scrollY, width, height);
  const isPastViewport = (/** @type {Element} */ element) =>
    areaOf(overlap(boxOf(element), area)) > areaOf(overlap(overlap(boxOf(element), area), viewportBox()));
  const waiting = /** @type {HTMLImageElement[]} */ (queryAll('img[loading=lazy i]')).filter((image) =>
    !image.complete && isRendered(image) && boxOf(image).top <= area.bottom && boxOf(image).bottom >= area.top);
  if (canRunCallbacks && waiting.length > 0) {
    // A load that has begun goes on, so the page gets its own setting back at once.
    for (const image of waiting) for (const mode of /** @type {const} */ (['eager', 'lazy'])) image.loading = mode;
    const timeout = new Promise((resolve) => setTimeout(resolve, LAZY_IMAGES_TIMEOUT_MS));
    await Promise.race([Promise.allSettled(waiting.map((image) => image.decode())), timeout]);
  }
  const frames = /** @type {HTMLIFrameElement[]} */ (queryAll('iframe'));
  return {
    lacksImages: waiting.some((image) => !image.complete),
    lacksFrames: frames.some((frame) => !frame.contentDocument && isRendered(frame) && isPastViewport(frame)),
    scrollsInPane: scrollsInPane(),
  };
}

/**
 * Draws numbered boxes in the top layer, inside a closed shadow root so that the page's styles cannot affect them.
 * @param {{number: number, x: number, y: number, width: number, height: number}[]} annotations In page coordinates.
 */
export function drawAnnotations(annotations) {
  removeAnnotations();
  overlay = styledDiv('all: initial; position: absolute; left: 0; top: 0; pointer-events: none');
  const root = overlay.attachShadow({ mode: 'closed' });
  for (const { number, x, y, width, height } of annotations) {
    const frame = styledDiv(`position: absolute; left: ${x}px; top: ${y}px; ` +
      `width: ${width}px; height: ${height}px; outline: 2px solid #d00`);
    const label = styledDiv(`position: absolute; left: -2px; top: ${y < 14 ? 0 : -14}px; ` +
      `font: bold 11px/14px sans-serif; color: #fff; background: #d00`);
    label.textContent = `[${number}]`;
    root.appendChild(frame).append(label);
  }
  overlay.popover = 'manual';
  document.documentElement.append(overlay);
  overlay.showPopover();
}

export function removeAnnotations() {
  overlay?.remove();
  overlay = null;
}

/** @param {string} css */
function styledDiv(css) {
  const element = /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'div'));
  element.style.cssText = css;
  return element;
}
