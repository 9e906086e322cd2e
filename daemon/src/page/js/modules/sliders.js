// Sliders. Applications often commit a slider's value only when a key or the button comes up, so the daemon moves them
// with real keys, and this script tells it how far is left.
import { ancestorsOf, attribute, boxOf, collapseWhitespace, matches, scrollIntoView } from './dom.js';
import { pickValue } from './pickers.js';
import { obstacle } from './registry.js';
import { valueOf } from './states.js';
import { nextFrame } from './timing.js';

/**
 * `lastDrag` has the value before the last drag, and the length in px that the drag took one unit to have.
 * @type {{element: Element, text: string, lastDrag?: {from: number, unit: number}} | null}
 */
let slider = null;

/**
 * @param {Element} element A range input, or an element with a value in `aria-valuenow`.
 * @param {string} text A number, or one of the texts that the slider gives its values.
 * @returns {{kind: 'slider'} | Obstacle}
 */
export function prepareSlider(element, text) {
  const wanted = collapseWhitespace(text);
  slider = { element, text: wanted };
  if (!hasOwnScale()) {
    const [min, max] = limitsOf(element);
    const picked = element instanceof HTMLInputElement ? pickValue(element, wanted) : '';
    if (typeof picked !== 'string') return picked;
    if (wanted === '' || !(Number(wanted) >= min && Number(wanted) <= max)) {
      return obstacle('invalid_value', `takes a number from ${min} to ${max}`);
    }
  }
  scrollIntoView(element, { block: 'nearest', inline: 'nearest', behavior: 'instant' });
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus();
  return { kind: 'slider' };
}

/** Whether the wanted value must be found by the slider's text, such as "Large", and not by its number. */
function hasOwnScale() {
  const shown = slider && attribute(slider.element, 'aria-valuetext');
  if (!slider || !shown || slider.text === '') return false;
  // The two may be rounded differently.
  const showsOtherNumber = Math.abs(Number(shown) - numberOf(slider.element)) > 0.05;
  return Number.isNaN(Number(slider.text)) || showsOtherNumber;
}

/** @param {Element} element */
function numberOf(element) {
  return element instanceof HTMLInputElement ? element.valueAsNumber : Number(attribute(element, 'aria-valuenow'));
}

/** @param {Element} element */
function limitsOf(element) {
  const isOpenEnded = matches(element, '[role=spinbutton]');
  const limit = (/** @type {string} */ name, /** @type {number} */ otherwise) =>
    Number(attribute(element, element instanceof HTMLInputElement ? name : `aria-value${name}`) ?? otherwise);
  return [limit('min', isOpenEnded ? -Infinity : 0), limit('max', isOpenEnded ? Infinity : 100)];
}

/**
 * `wanted` is null while it is not known in which direction the wanted value lies.
 * @returns {Promise<{now: number, wanted: number | null, shown: string, hasFocus: boolean, isNative: boolean} | null>}
 */
export async function sliderState() {
  await nextFrame();
  if (!slider) return null;
  const { element, text } = slider;
  const [now, shown] = [numberOf(element), attribute(element, 'aria-valuetext') ?? valueOf(element)];
  const isShown = collapseWhitespace(shown).toLowerCase() === text.toLowerCase();
  const wanted = hasOwnScale() ? (isShown ? now : null) : Number(text);
  return { now, wanted, shown, hasFocus: element.matches(':focus'), isNative: element instanceof HTMLInputElement };
}

/** Sets a range input to one step from the wanted value, so that one key finishes the move. */
export function approachValue() {
  if (!(slider?.element instanceof HTMLInputElement)) return;
  const { element } = slider;
  const wanted = Number(slider.text);
  const step = element.step === 'any' ? 0 : Number(element.step) || 1;
  element.valueAsNumber = wanted - step >= limitsOf(element)[0] ? wanted - step : wanted + step;
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  if (step === 0) element.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Some pages commit a range input's value only when the button comes up, which no key makes them do. */
export function releaseSlider() {
  if (!slider) return;
  const { left, top, width, height } = boxOf(slider.element);
  const details = { bubbles: true, composed: true, clientX: left + width / 2, clientY: top + height / 2 };
  slider.element.dispatchEvent(new PointerEvent('pointerup', { ...details, isPrimary: true, pointerType: 'mouse' }));
  slider.element.dispatchEvent(new MouseEvent('mouseup', details));
}

/**
 * For a slider whose keys cannot reach the value: the places on its track of its present value and of the wanted one.
 * @returns {{points: Point[]} | null}
 */
export function sliderTravel() {
  if (!slider || hasOwnScale()) return null;
  const { element } = slider;
  const isVertical = attribute(element, 'aria-orientation') === 'vertical';
  const isTrack = (/** @type {DOMRect} */ { width, height }) =>
    (isVertical ? height > 2 * width : width > 2 * height) && Math.max(width, height) > 50;
  const track = ancestorsOf(element).slice(0, 4).map(boxOf).find(isTrack);
  if (!track) return null;
  const [[min, max], own] = [limitsOf(element), boxOf(element)];
  const middle = { x: own.left + own.width / 2, y: own.top + own.height / 2 };
  const placeOf = (/** @type {number} */ value) => {
    const share = Math.min(Math.max((value - min) / (max - min), 0.001), 0.999);
    return isVertical
      ? { x: middle.x, y: track.bottom - track.height * share }
      : { x: track.left + track.width * share, y: middle.y };
  };
  const [now, wanted, { lastDrag }] = [numberOf(element), Number(slider.text), slider];
  if (isTrack(own)) return { points: [placeOf(now), placeOf(wanted)] };
  if (lastDrag?.from === now) return null;
  // A handle's limits may be those that its neighbour leaves it, so the last drag gives a better scale than they do.
  const unit = lastDrag
    ? (lastDrag.unit * (wanted - lastDrag.from)) / (now - lastDrag.from)
    : (isVertical ? -track.height : track.width) / (max - min);
  slider.lastDrag = { from: now, unit };
  const distance = unit * (wanted - now);
  const to = isVertical ? { ...middle, y: middle.y + distance } : { ...middle, x: middle.x + distance };
  return { points: [middle, to] };
}
