// Getting a field ready for typing, and following the text to where it ends up.
import { attribute, childrenOf, clip, focusedElement, isConnected, isRendered, lineOf, rootOf, scrollIntoView, squash } from './dom.js';
import { wallBefore } from './geometry.js';
import { nextTurn } from './motion.js';
import { describe } from './names.js';
import { pickOptions, pickValue, takesWholeValue } from './pickers.js';
import { GONE, elementOf, obstacle } from './registry.js';
import { isEditingHost, roleOf } from './roles.js';
import { isDisabled, isReadOnly, isSecret, markSecret, shownValue, valueOf } from './states.js';

const TEXT_TYPES = /^(?:email|number|password|search|tel|text|url)$/;
const NUMBER = /^\s*(?:-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)?\s*$/i;

/**
 * The fields that have taken the current text: more than one for a code that has a box per digit.
 * @type {HTMLElement[]}
 */
let fields = [];
/**
 * Finds the field again if the page draws a new one in its place.
 * @type {() => Element | undefined}
 */
let findSuccessor = () => undefined;

/** How many keystrokes have ended since the field was prepared, and who waits for the next. */
let keystrokes = 0;
let onKeystroke = () => {};

/** @param {KeyboardEvent} event */
function countKeystroke({ isTrusted, shiftKey, ctrlKey }) {
  if (!isTrusted || shiftKey || ctrlKey) return;
  keystrokes++;
  onKeystroke();
}

/** @param {HTMLElement} field */
function remember(field) {
  const root = rootOf(field);
  const keyOf = (/** @type {Element} */ each) => ['id', 'name', 'type', 'aria-label'].map((name) => attribute(each, name)).join();
  const key = keyOf(field);
  const alike = () => [...root.querySelectorAll(CSS.escape(field.localName))].filter((each) => keyOf(each) === key);
  const before = alike();
  findSuccessor = () => {
    const now = alike();
    return now.length === before.length ? now[before.indexOf(field)] : undefined;
  };
  fields = [field];
}

/**
 * @typedef {object} Prepared
 * @property {'line' | 'lines' | 'editor' | 'picked'} kind A picked value is set by `applyPick`.
 * @property {string} before
 * @property {string} [expected] What a picked field should now hold.
 * @property {boolean} secret
 */

/**
 * Focuses the field and selects what it holds. A field that cannot take the text is left untouched.
 * @param {number} id
 * @param {string} text
 * @param {string[] | null} options Instead of the text.
 * @returns {Promise<Prepared | Obstacle>}
 */
export async function prepareField(id, text, options) {
  const target = elementOf(id);
  if (!target) return GONE;
  const field = fieldIn(target);
  const refusal = refusalOf(field ?? target, text);
  if (refusal) return refusal;
  if (!field) return obstacle('not_editable', `is ${describe(target)}, which takes no text`);
  if (options && !(field instanceof HTMLSelectElement)) return obstacle('invalid_value', 'is no select, so click its options one by one');

  const wall = wallBefore(field);
  if (wall) return wall;
  const before = valueOf(field);
  remember(field);
  if (field instanceof HTMLSelectElement || (field instanceof HTMLInputElement && takesWholeValue(field))) {
    const picked = field instanceof HTMLSelectElement ? pickOptions(field, options ?? [text]) : pickValue(field, text);
    return typeof picked === 'string' ? { kind: 'picked', before, expected: picked, secret: false } : picked;
  }
  scrollIntoView(field, { block: 'nearest', inline: 'nearest', behavior: 'instant' });
  field.focus();
  // Masks move the caret, and some pages swap the field, just after it gets the focus.
  await nextTurn();
  const stray = followFocus();
  if (stray) return obstacle('rejected', `does not keep the focus, which went to ${stray}`);
  const focused = fields[fields.length - 1];
  remember(focused);
  selectContents(focused);
  keystrokes = 0;
  addEventListener('keyup', countKeystroke, true);
  const kind = focused instanceof HTMLInputElement ? 'line' : focused instanceof HTMLTextAreaElement ? 'lines' : 'editor';
  return { kind, before, secret: isSecret(focused) };
}

/**
 * Lets the page react to a key. Returns where the focus went, if it must not get the next one.
 * @param {number} awaited How many keystrokes to wait for, since this call may overtake the last.
 */
export async function afterKey(awaited = 0) {
  // We hear the key before the page does, so the first turn is only the rest of that event.
  while (keystrokes < awaited) await new Promise((resolve) => (onKeystroke = () => resolve(nextTurn())));
  await nextTurn();
  const count = fields.length;
  const stray = followFocus();
  if (fields.length > count) selectContents(fields[count]);
  return stray;
}

/**
 * Replaces the selection with text of many lines, over which the browser's own insertion would take
 * quadratic time. The key that follows gives the page its `input` event.
 * @param {string} text
 */
export function insertLines(text) {
  const field = fields[fields.length - 1];
  if (field instanceof HTMLTextAreaElement) {
    field.value = field.maxLength < 0 ? text : text.slice(0, field.maxLength);
    return field.setSelectionRange(text.length, text.length);
  }
  // An editor with a model of its own takes a paste.
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  if (!field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }))) return;
  field.innerText = text;
  getSelection()?.collapse(field, field.childNodes.length);
}

/**
 * Puts a secret in the prepared field in one step. Keys would go wherever the focus is by then, even to another site's frame.
 * @param {string} secret
 * @returns {boolean | Obstacle}
 */
export function insertSecret(secret) {
  const field = fields[fields.length - 1];
  if (!(field instanceof HTMLInputElement) || !TEXT_TYPES.test(field.type)) return obstacle('not_editable', 'is not a one-line field, where alone a secret may go');
  if (focusedElement() !== field) return obstacle('rejected', 'does not keep the focus');
  markSecret(field);
  field.select();
  return document.execCommand('insertText', false, secret);
}

/** What the text became; null if the page has removed the field. */
export function readField() {
  followFocus();
  /** @type {Element[]} */
  const present = fields.filter(isConnected);
  const successor = present.length === 0 && findSuccessor();
  if (successor) present.push(successor);
  if (present.length === 0) return null;
  return { value: present.map(valueOf).join(''), shown: present.map(shownValue).join('') };
}

/**
 * Follows the focus to a field that replaces or continues the current one.
 * @returns {string | null} Where the focus is, if it went anywhere else.
 */
function followFocus() {
  const [current, focused] = [fields[fields.length - 1], focusedElement()];
  if (focused === current || (isEditingHost(current) && lineOf(focused).includes(current))) return null;
  if (focused && isTextField(focused) && !isReadOnly(focused)) {
    if (!isRendered(current)) {
      fields[fields.length - 1] = focused;
      return null;
    }
    if (continuesIn(current, focused)) {
      fields.push(focused);
      return null;
    }
  }
  return focused && focused !== document.body ? describe(focused) : 'the page';
}

/**
 * Whether these are neighbouring boxes of one code or number, and the first is full.
 * @param {Element} field
 * @param {Element} next
 */
function continuesIn(field, next) {
  if (!(field instanceof HTMLInputElement && next instanceof HTMLInputElement)) return false;
  if (field.maxLength > 0) return field.value.length >= field.maxLength && next.maxLength > 0;
  const boxes = field.parentElement?.querySelectorAll(':scope > input') ?? [];
  return field.value.length === 1 && next.value.length <= 1 && field.nextElementSibling === next && boxes.length >= 4;
}

/**
 * An editor keeps a selection of its own, so the daemon presses Control+A there too.
 * @param {HTMLElement} field
 */
function selectContents(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
}

/**
 * @param {Element} element
 * @returns {element is HTMLElement}
 */
function isTextField(element) {
  if (element instanceof HTMLInputElement) return TEXT_TYPES.test(element.type);
  return element instanceof HTMLTextAreaElement || isEditingHost(element);
}

/**
 * The element itself, or the field inside a widget such as a code editor.
 * @param {Element} element
 * @returns {HTMLElement | null}
 */
function fieldIn(element, mayDescend = /^(?:combobox|searchbox|spinbutton|textbox|)$/.test(roleOf(element))) {
  if (element instanceof HTMLSelectElement || (element instanceof HTMLInputElement && takesWholeValue(element))) return element;
  if (isTextField(element)) return element;
  for (const child of mayDescend ? childrenOf(element) : []) {
    const inner = child instanceof Element ? fieldIn(child, true) : null;
    if (inner && isRendered(inner)) return inner;
  }
  return null;
}

/**
 * @param {Element} field
 * @param {string} text
 */
function refusalOf(field, text) {
  if (isDisabled(field)) return obstacle('disabled', 'is disabled');
  if (isReadOnly(field)) return obstacle('read_only', 'is read-only');
  if (!isRendered(field, { visibilityProperty: true })) return obstacle('not_visible', 'is hidden');
  if (field instanceof HTMLInputElement && field.type === 'number' && !NUMBER.test(text)) {
    return obstacle('invalid_value', `takes a number such as 12.5, not ${JSON.stringify(clip(squash(text), 40))}`);
  }
  return null;
}

/**
 * Chooses an option of a native select, whose list is drawn outside the page.
 * @param {number} id
 */
export function chooseOption(id) {
  const option = elementOf(id);
  const select = option instanceof HTMLOptionElement ? option.closest('select') : null;
  if (!(option instanceof HTMLOptionElement) || !select) return GONE;
  remember(select);
  return refusalOf(select, '') ?? wallBefore(select) ?? pickOptions(select, [option]);
}
