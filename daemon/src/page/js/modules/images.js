// Lists the page's images, finds the area of a screenshot, and draws the numbered boxes of an annotated one.
import { allRoots, boxOf, collapseWhitespace, isRendered } from './dom.js';
import { areaOf, clipAround, overlap, renderedElement, viewportBox } from './geometry.js';
import { labelsOf } from './names.js';
import { elementOf, obstacle } from './registry.js';
import { nextFrame } from './timing.js';

/** @type {HTMLElement | null} */
let overlay = null;

/** @param {number} limit */
export function listImages(limit) {
  const images = allRoots().flatMap((root) => [...root.querySelectorAll('img')]);
  const listed = images.map(({ currentSrc, src, alt, naturalWidth, naturalHeight }) => ({
    src: currentSrc || src,
    alt: collapseWhitespace(alt),
    width: naturalWidth,
    height: naturalHeight,
  }));
  return listed.filter(({ src }) => src && src !== location.href && !src.startsWith('data:')).slice(0, limit);
}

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
  shown.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  await nextFrame();
  const box = boxOf(shown);
  // A screenshot reaches past the tab's viewport, but not past a frame's.
  const page = new DOMRect(-scrollX, -scrollY, Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  const part = overlap(box, clipAround(shown, window === top ? page : viewportBox()));
  if (areaOf(part) === 0) return obstacle('not_visible', 'is outside the page');
  return { points: corners(part), isCut: areaOf(part) < 0.98 * areaOf(box) };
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
