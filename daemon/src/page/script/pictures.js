// Listing images, and labelling controls for a screenshot.
import { boxOf, everyRoot, isRendered, squash } from './dom.js';
import { drawnBy } from './geometry.js';
import { labelsOf } from './names.js';
import { elementOf } from './registry.js';

/** @type {HTMLElement | null} */
let overlay = null;

/** @param {number} limit */
export function listImages(limit) {
  const images = everyRoot().flatMap((root) => [...root.querySelectorAll('img')]);
  const listed = images.map(({ currentSrc, src, alt, naturalWidth, naturalHeight }) => ({
    src: currentSrc || src,
    alt: squash(alt),
    width: naturalWidth,
    height: naturalHeight,
  }));
  return listed.filter(({ src }) => src && src !== location.href && !src.startsWith('data:')).slice(0, limit);
}

/**
 * Two opposite corners of each element, which are equal for one that is not drawn.
 * @param {number[]} ids
 * @returns {Point[]}
 */
export function cornersOf(ids) {
  return ids.flatMap((id) => {
    const element = elementOf(id);
    const surfaces = element ? [drawnBy(element), ...labelsOf(element)].filter((surface) => isRendered(surface)) : [];
    const box = surfaces.map(boxOf).find(({ width, height }) => width > 1 && height > 1) ?? new DOMRect();
    return [{ x: box.left, y: box.top }, { x: box.right, y: box.bottom }];
  });
}

/**
 * Draws above everything, in a closed shadow root that the page's styles do not reach.
 * @param {{number: number, x: number, y: number, width: number, height: number}[]} marks In page coordinates.
 */
export function drawMarks(marks) {
  eraseMarks();
  overlay = styled('all: initial; position: absolute; left: 0; top: 0; pointer-events: none');
  const root = overlay.attachShadow({ mode: 'closed' });
  for (const { number, x, y, width, height } of marks) {
    const frame = styled(`position: absolute; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px; outline: 2px solid #d00`);
    const label = styled(`position: absolute; left: -2px; top: ${y < 14 ? 0 : -14}px; font: bold 11px/14px sans-serif; color: #fff; background: #d00`);
    label.textContent = `[${number}]`;
    root.appendChild(frame).append(label);
  }
  overlay.popover = 'manual';
  document.documentElement.append(overlay);
  overlay.showPopover();
}

export function eraseMarks() {
  overlay?.remove();
  overlay = null;
}

/** @param {string} css */
function styled(css) {
  const element = /** @type {HTMLElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'div'));
  element.style.cssText = css;
  return element;
}
