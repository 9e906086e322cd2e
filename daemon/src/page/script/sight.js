// Whether a person could see an element that is rendered.
import { animationsOf, boxOf, elementAt, isRendered, isWholePage, lineOf, unshadowed } from './dom.js';
import { labelsOf } from './names.js';

/** Further than any layout would push something that is meant to be reached. */
const EXILED = -999;

/**
 * How something is hidden by an ancestor. Positioned descendants can escape a clip: those that
 * are `absolute` only until the clipping element, or one inside it, is positioned too.
 * @typedef {'' | 'clipped' | 'contained'} Cut
 */

/**
 * Whether an element that is not inline is squeezed to nothing or parked off the page.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} overflow
 * @param {Cut} outer
 * @returns {Cut}
 */
export function cutOf(element, style, overflow, outer) {
  if (isWholePage(element)) return '';
  const { position } = style;
  const escapes = position === 'fixed' || (position === 'absolute' && outer === 'clipped');
  let isCut = outer !== '' && !escapes;
  if (!isCut && overflow !== 'visible' && element instanceof HTMLElement) {
    isCut = unshadowed(element).clientWidth === 0 || unshadowed(element).clientHeight === 0;
  }
  isCut ||= position !== 'static' && isParked(element, style);
  if (!isCut && isScaledToNothing(style)) return 'contained';
  if (!isCut) return '';
  return position !== 'static' || outer === 'contained' ? 'contained' : 'clipped';
}

/** @param {CSSStyleDeclaration} style */
function isScaledToNothing({ transform, scale }) {
  if (transform === 'none') return /^0(?: |$)| 0$/.test(scale);
  const { a, b, c, d } = new DOMMatrix(transform);
  return a * d === b * c;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isParked(element, { position, left, direction }) {
  if (position === 'relative' || position === 'sticky') return parseFloat(left) <= EXILED && boxOf(element).right <= 0;
  const box = boxOf(element);
  if (!(element instanceof HTMLElement) || box.width === 0 || box.height === 0) return false;
  if (position === 'fixed') {
    const isOutside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
    return isOutside && unshadowed(element).offsetParent === null;
  }
  // Nothing can scroll to the left of the start, but a pane may have scrolled this far.
  const isLeftOfAll = box.right <= 0 && direction === 'ltr' && lineOf(element).every((outer) => unshadowed(outer).scrollLeft === 0);
  return isLeftOfAll || (box.bottom <= 0 && unshadowed(element).offsetTop <= EXILED);
}

/**
 * The fixed overlay with controls in the middle of the view, from the inside out. Pages forget to
 * take `aria-hidden` off these.
 */
export function overlayInFront() {
  const line = lineOf(elementAt({ x: innerWidth / 2, y: innerHeight / 2 }));
  const outermost = line.findLastIndex((element) => getComputedStyle(element).position === 'fixed');
  return outermost >= 0 && unshadowed(line[outermost]).querySelector('button, a[href], input') ? line.slice(0, outermost + 1) : [];
}

/**
 * Whether a transparent element is only waiting to fade in, as when it is scrolled to.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function willFadeIn(element, style) {
  const fades = /\b(?:all|opacity)\b/.test(style.transitionProperty) && /[1-9]/.test(style.transitionDuration);
  const isInFlow = style.position !== 'absolute' && style.position !== 'fixed';
  const isPlaying = animationsOf(element).some(({ playState }) => playState === 'running');
  return isPlaying || (fades && isInFlow && boxOf(element).top >= innerHeight);
}

/**
 * Whether this is a checkbox, radio button or file input whose label can be seen. Pages often hide
 * the control itself and style the label.
 * @param {Element} element
 */
export function hasStandIn(element) {
  if (!(element instanceof HTMLInputElement) || !/^(?:checkbox|radio|file)$/.test(element.type)) return false;
  return labelsOf(element).some((label) => isRendered(label, { visibilityProperty: true }) && boxOf(label).width > 1);
}
