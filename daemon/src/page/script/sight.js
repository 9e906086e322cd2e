// Whether a person could see an element that is rendered.
import { animationsOf, boxOf, isRendered } from './dom.js';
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
  if (element === document.body || element === document.documentElement) return '';
  const { position } = style;
  const escapes = position === 'fixed' || (position === 'absolute' && outer === 'clipped');
  let isCut = outer !== '' && !escapes;
  if (!isCut && (overflow !== 'visible' || position === 'fixed' || position === 'absolute')) {
    const box = boxOf(element);
    const isEmpty = box.width === 0 || box.height === 0;
    isCut = isEmpty ? overflow !== 'visible' : isParked(element, position, box);
  }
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
 * @param {string} position
 * @param {DOMRect} box
 */
function isParked(element, position, box) {
  if (!(element instanceof HTMLElement)) return false;
  const isBefore = box.right <= 0 || box.bottom <= 0;
  if (position === 'absolute') return isBefore && Math.min(element.offsetLeft, element.offsetTop) <= EXILED;
  const isAfter = box.left >= innerWidth || box.top >= innerHeight;
  return position === 'fixed' && element.offsetParent === null && (isBefore || isAfter);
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
