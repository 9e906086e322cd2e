// Lists the page's images, and draws the numbered boxes of an annotated screenshot.
import { allRoots, boxOf, collapseWhitespace, isRendered } from './dom.js';
import { renderedElement } from './geometry.js';
import { labelsOf } from './names.js';
import { elementOf } from './registry.js';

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
    const areas = element ? [renderedElement(element), ...labelsOf(element)].filter((area) => isRendered(area)) : [];
    const box = areas.map(boxOf).find(({ width, height }) => width > 1 && height > 1) ?? new DOMRect();
    return [{ x: box.left, y: box.top }, { x: box.right, y: box.bottom }];
  });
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
