// Detects elements that are rendered but that a person cannot see.
import { ancestorsOf, animationsOf, boxOf, elementAt, isRendered, isRootOrBody, unclobbered } from './dom.js';
import { labelsOf } from './names.js';

/** An offset this far negative is the `left: -9999px` trick for hiding content, not real layout. */
const OFFSCREEN_PX = -999;

/**
 * Whether an element hides its content, and which positioned descendants escape: `fixed` and `absolute` ones escape
 * 'clipped', but only `fixed` ones escape 'contained', where the clip includes a containing block.
 * @typedef {'' | 'clipped' | 'contained'} ClipState
 */

/**
 * Whether a non-inline element is hidden by being clipped or scaled to zero size, or positioned off-screen.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} overflow
 * @param {ClipState} outer
 * @returns {ClipState}
 */
export function clipStateOf(element, style, overflow, outer) {
  if (isRootOrBody(element)) return '';
  const { position } = style;
  const escapes = position === 'fixed' || (position === 'absolute' && outer === 'clipped');
  let isClipped = outer !== '' && !escapes;
  if (!isClipped && overflow !== 'visible' && element instanceof HTMLElement) {
    isClipped = unclobbered(element).clientWidth === 0 || unclobbered(element).clientHeight === 0;
  }
  isClipped ||= position !== 'static' && isOffscreen(element, style);
  if (!isClipped && isScaledToZero(style)) return 'contained';
  if (!isClipped) return '';
  return position !== 'static' || outer === 'contained' ? 'contained' : 'clipped';
}

/** @param {CSSStyleDeclaration} style */
function isScaledToZero({ transform, scale }) {
  if (transform === 'none') return /^0(?: |$)| 0$/.test(scale);
  const { a, b, c, d } = new DOMMatrix(transform);
  return a * d === b * c;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isOffscreen(element, { position, left, direction }) {
  if (position === 'relative' || position === 'sticky') {
    return parseFloat(left) <= OFFSCREEN_PX && boxOf(element).right <= 0;
  }
  const box = boxOf(element);
  if (!(element instanceof HTMLElement) || box.width === 0 || box.height === 0) return false;
  if (position === 'fixed') {
    const isOutside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
    return isOutside && unclobbered(element).offsetParent === null;
  }
  // Content left of the page's origin is unreachable, unless it is there only because an ancestor has been scrolled.
  const isLeftOfPage =
    box.right <= 0 && direction === 'ltr' && ancestorsOf(element).every((outer) => unclobbered(outer).scrollLeft === 0);
  return isLeftOfPage || (box.bottom <= 0 && unclobbered(element).offsetTop <= OFFSCREEN_PX);
}

/**
 * If a fixed overlay with controls covers the viewport's centre, returns the elements from that point up to the
 * overlay. Snapshots ignore `aria-hidden` on these elements, because pages often forget to remove it.
 */
export function overlayInFront() {
  const ancestors = ancestorsOf(elementAt({ x: innerWidth / 2, y: innerHeight / 2 }));
  const outermost = ancestors.findLastIndex((element) => getComputedStyle(element).position === 'fixed');
  return outermost >= 0 && unclobbered(ancestors[outermost]).querySelector('button, a[href], input')
    ? ancestors.slice(0, outermost + 1)
    : [];
}

/**
 * Whether a transparent element is fading in now, or is likely to when it is scrolled into view.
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
export function hasVisibleLabel(element) {
  if (!(element instanceof HTMLInputElement) || !/^(?:checkbox|radio|file)$/.test(element.type)) return false;
  return labelsOf(element).some((label) => isRendered(label, { visibilityProperty: true }) && boxOf(label).width > 1);
}
