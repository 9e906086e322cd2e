// Runs while a person controls the page through the live view. It reports what the screencast cannot show.
import { ancestorsOf, clipPlainly, collapseWhitespace, matches, queryAll } from './dom.js';
import { editContextOf } from './editors.js';
import { endBurst } from './key-burst.js';
import { labelsOf } from './names.js';
import { hideTypedText, isTextField, send, watchTyping } from './person-text.js';
import { hasNativePicker } from './pickers.js';
import { setUploading } from './uploads.js';

/** @typedef {HTMLInputElement | HTMLSelectElement} PickedField */

const MAX_OPTIONS = 5000;
const MAX_LABEL_CHARS = 200;
/** A move after such a pause may be a new touch, which waits for a report even if nothing has changed. */
const POINTER_PAUSE_MS = 60;
const DRAG_CURSORS = /grab|move|resize|all-scroll|crosshair/;
const DRAGGED = 'input[type=range], [role=slider], [draggable=true]';

/** @type {AbortController | null} */
let listening = null;
let frameId = '';
let lastHover = { text: '', at: -Infinity };
/** @type {{field: PickedField, options: HTMLOptionElement[]} | null} */
let picking = null;

/** @param {string} frame The daemon's id for this frame. */
export function beginPerson(frame) {
  endBurst();
  listening?.abort();
  [listening, frameId] = [new AbortController(), frame];
  const options = { capture: true, signal: listening.signal };
  for (const type of ['mousedown', 'click', 'keydown']) addEventListener(type, replaceNativePicker, options);
  for (const type of ['pointermove', 'focusin']) addEventListener(type, reportHover, options);
  watchTyping(options);
  setUploading(true);
}

export function endPerson() {
  listening?.abort();
  [listening, picking] = [null, null];
  setUploading(false);
  hideTypedText();
}

/**
 * The viewer shows the page's cursor. On a phone it must also know whether a finger should drag or scroll, and whether
 * a tap should open the keyboard, and of which kind.
 * @param {Event} event
 */
function reportHover(event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element) || (event instanceof PointerEvent && event.buttons)) return;
  const field = target instanceof HTMLLabelElement ? target.control : target;
  const isEditor = (target instanceof HTMLElement && target.isContentEditable) || editContextOf(target) !== null;
  const takesText = isTextField(field) || isEditor;
  const cursor = getComputedStyle(target).cursor.split(/[\s,]/).at(-1) ?? 'auto';
  const takesDrags = (/** @type {Element} */ each) =>
    matches(each, DRAGGED) || getComputedStyle(each).touchAction === 'none';
  const hover = {
    cursor: cursor === 'auto' && takesText ? 'text' : cursor,
    takesText,
    isPassword: field instanceof HTMLInputElement && field.type === 'password',
    takesDrags: DRAG_CURSORS.test(cursor) || ancestorsOf(target).some(takesDrags),
    hasNewFocus: event.type === 'focusin',
  };
  const now = { text: JSON.stringify(hover), at: event.timeStamp };
  const isNews = now.text !== lastHover.text || now.at - lastHover.at > POINTER_PAUSE_MS;
  if (isNews) send({ hover: { ...hover, at: now.at } });
  lastHover = now;
}

/**
 * @param {unknown} target
 * @returns {target is PickedField}
 */
function hasPopup(target) {
  if (target instanceof HTMLSelectElement) {
    // A list box, and a select that the page has styled itself, are drawn in the page.
    return !target.multiple && target.size <= 1 && getComputedStyle(target).appearance !== 'base-select';
  }
  return target instanceof HTMLInputElement && target.type !== 'range' && hasNativePicker(target) && !target.readOnly;
}

/**
 * @param {Event} event
 * @param {PickedField} field
 */
function opensPopup(event, field) {
  const isSelect = field instanceof HTMLSelectElement;
  if (!(event instanceof KeyboardEvent)) {
    return event.type === (isSelect ? 'mousedown' : 'click') && /** @type {MouseEvent} */ (event).button === 0;
  }
  const isEnter = event.key === 'Enter' && (isSelect || field.type === 'color');
  return isEnter || event.key === ' ' || event.key === 'F4' || (event.altKey && /^Arrow(?:Up|Down)$/.test(event.key));
}

/**
 * The browser's own popup would be invisible, and would take the keys.
 * @param {Event} event
 */
function replaceNativePicker(event) {
  const [field] = event.composedPath();
  if (hasPopup(field) && !field.matches(':disabled') && opensPopup(event, field)) {
    event.preventDefault();
    field.focus();
    // The page's listeners have run by then, and may have filled the list.
    setTimeout(() => reportPicker(field));
  } else if (event.type === 'click' && CSS.supports('selector(:open)')) {
    // A page can also open a picker itself, with `showPicker`.
    setTimeout(() => queryAll('select:open, input:open').filter(hasPopup).slice(0, 1).forEach(reportPicker));
  }
}

/** @param {PickedField} field */
function reportPicker(field) {
  const shorten = (/** @type {string} */ text) => clipPlainly(collapseWhitespace(text), MAX_LABEL_CHARS);
  const ownText = (/** @type {Element} */ label) =>
    [...label.childNodes].filter((node) => !node.contains(field)).map((node) => node.textContent).join('');
  const label = shorten(field.ariaLabel ?? [...labelsOf(field)].map(ownText).join(' '));
  const listed = field instanceof HTMLSelectElement ? [...field.options] : [];
  const options = listed.filter((option) => getComputedStyle(option).display !== 'none').slice(0, MAX_OPTIONS);
  picking = { field, options };
  const description = field instanceof HTMLInputElement
    ? { label, input: { type: field.type, value: field.value, min: field.min, max: field.max, step: field.step } }
    : {
      label,
      options: options.map((option) => ({
        label: shorten(option.label),
        group: shorten(option.closest('optgroup')?.label ?? ''),
        isSelected: option.selected,
        isDisabled: option.matches(':disabled'),
      })),
    };
  send({ picker: { frame: frameId, description } });
}

/**
 * Returns false if the field or the option has gone.
 * @param {string} value An input's value, or the index of one of the reported options.
 */
export function pickForPerson(value) {
  if (!picking?.field.isConnected) return false;
  const { field, options } = picking;
  const option = options.at(Number(value));
  if (field instanceof HTMLSelectElement) {
    if (!option || !field.contains(option)) return false;
    if (option.selected) return true;
    option.selected = true;
  } else {
    field.value = value;
  }
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
  return true;
}
