// Prepares a field for typing, follows the focus while the daemon types, and reads the value back.
import {
  ancestorsOf, attribute, childrenOf, clip, collapseWhitespace, focusedElement, isConnected, isRendered, rootOf,
  scrollIntoView,
} from './dom.js';
import { blockingOverlay } from './geometry.js';
import { describe } from './names.js';
import { hasNativePicker, pickOptions, pickValue } from './pickers.js';
import { STALE_REF, elementOf, obstacle } from './registry.js';
import { isEditingHost, roleOf } from './roles.js';
import { displayValue, isDisabled, isReadOnly, isSecret, markSecret, valueOf } from './states.js';
import { nextTask } from './timing.js';

const TEXT_TYPES = /^(?:email|number|password|search|tel|text|url)$/;
const NUMBER = /^\s*(?:-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)?\s*$/i;

/**
 * The fields that have received the current text. There are several for a code that has one box per digit.
 * @type {HTMLElement[]}
 */
let fields = [];
/**
 * Finds the field again if the page re-renders it as a new element.
 * @type {() => Element | undefined}
 */
let findReplacement = () => undefined;

/**
 * The number of `keyup` events since the field was prepared. `onKeystroke` wakes an `afterKey` call waiting for one.
 */
let keystrokes = 0;
let onKeystroke = () => {};

/** @param {KeyboardEvent} event */
function countKeystroke({ isTrusted, shiftKey, ctrlKey }) {
  if (!isTrusted || shiftKey || ctrlKey) return;
  keystrokes++;
  onKeystroke();
}

/** @param {HTMLElement} field */
function trackField(field) {
  const root = rootOf(field);
  const keyOf = (/** @type {Element} */ each) =>
    ['id', 'name', 'type', 'aria-label'].map((name) => attribute(each, name)).join();
  const key = keyOf(field);
  const similar = () => [...root.querySelectorAll(CSS.escape(field.localName))].filter((each) => keyOf(each) === key);
  const before = similar();
  findReplacement = () => {
    const now = similar();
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
 * Focuses the field and selects its contents. A field that cannot take the text is left untouched.
 * @param {number} id
 * @param {string} text
 * @param {string[] | null} options The options to choose in a select, used instead of `text`.
 * @returns {Promise<Prepared | Obstacle>}
 */
export async function prepareField(id, text, options) {
  const target = elementOf(id);
  if (!target) return STALE_REF;
  const field = fieldIn(target);
  const refusal = typingObstacle(field ?? target, text);
  if (refusal) return refusal;
  if (!field) return obstacle('not_editable', `is ${describe(target)}, which takes no text`);
  if (options && !(field instanceof HTMLSelectElement)) {
    return obstacle('invalid_value', 'is no select, so click its options one by one');
  }

  const blocker = blockingOverlay(field);
  if (blocker) return blocker;
  const before = valueOf(field);
  trackField(field);
  if (field instanceof HTMLSelectElement || (field instanceof HTMLInputElement && hasNativePicker(field))) {
    const picked = field instanceof HTMLSelectElement ? pickOptions(field, options ?? [text]) : pickValue(field, text);
    return typeof picked === 'string' ? { kind: 'picked', before, expected: picked, secret: false } : picked;
  }
  scrollIntoView(field, { block: 'nearest', inline: 'nearest', behavior: 'instant' });
  field.focus();
  // Just after a field gets the focus, input masks move the caret and some pages replace the field.
  await nextTask();
  const lostFocusTo = followFocus();
  if (lostFocusTo) return obstacle('rejected', `does not keep the focus, which went to ${lostFocusTo}`);
  const focused = fields[fields.length - 1];
  trackField(focused);
  selectContents(focused);
  keystrokes = 0;
  addEventListener('keyup', countKeystroke, true);
  const kind =
    focused instanceof HTMLInputElement ? 'line' : focused instanceof HTMLTextAreaElement ? 'lines' : 'editor';
  return { kind, before, secret: isSecret(focused) };
}

/**
 * Lets the page react to a key. If the focus has left the field, describes where it went so that the daemon stops
 * typing; otherwise returns null.
 * @param {number} awaited The keystroke count to wait for, since this call can arrive before the key that it follows.
 */
export async function afterKey(awaited = 0) {
  // Our listener runs before the page's, so one task wait finishes the event and a second lets the page's timers run.
  while (keystrokes < awaited) await new Promise((resolve) => (onKeystroke = () => resolve(nextTask())));
  await nextTask();
  const count = fields.length;
  const lostFocusTo = followFocus();
  if (fields.length > count) selectContents(fields[count]);
  return lostFocusTo;
}

/**
 * Replaces the field's contents with text of many lines, which the browser's own insertion handles in quadratic time.
 * The daemon then types the last character, which fires the page's `input` event.
 * @param {string} text
 */
export function insertLines(text) {
  const field = fields[fields.length - 1];
  if (field instanceof HTMLTextAreaElement) {
    field.value = field.maxLength < 0 ? text : text.slice(0, field.maxLength);
    return field.setSelectionRange(text.length, text.length);
  }
  // An editor that keeps its own document model handles a paste event. For any other editor, we set the text directly.
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const paste = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (!field.dispatchEvent(paste)) return;
  field.innerText = text;
  getSelection()?.collapse(field, field.childNodes.length);
}

/**
 * Inserts a secret into the prepared field in one step. Separate key presses would follow the focus, which the page
 * could move even to another site's frame.
 * @param {string} secret
 * @returns {boolean | Obstacle}
 */
export function insertSecret(secret) {
  const field = fields[fields.length - 1];
  if (!(field instanceof HTMLInputElement) || !TEXT_TYPES.test(field.type)) {
    return obstacle('not_editable', 'is not a one-line field, where alone a secret may go');
  }
  if (focusedElement() !== field) return obstacle('rejected', 'does not keep the focus');
  markSecret(field);
  field.select();
  return document.execCommand('insertText', false, secret);
}

/** Reads back the field's value after typing. Returns null if the page has removed the field. */
export function readField() {
  followFocus();
  /** @type {Element[]} */
  const present = fields.filter(isConnected);
  const replacement = present.length === 0 && findReplacement();
  if (replacement) present.push(replacement);
  if (present.length === 0) return null;
  return { value: present.map(valueOf).join(''), shown: present.map(displayValue).join('') };
}

/**
 * Follows the focus to a field that replaces or continues the current one.
 * @returns {string | null} A description of the focused element if the focus went anywhere else, otherwise null.
 */
function followFocus() {
  const [current, focused] = [fields[fields.length - 1], focusedElement()];
  if (focused === current || (isEditingHost(current) && ancestorsOf(focused).includes(current))) return null;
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
 * Selects the text of an input or textarea. Editors manage their own selection, so the daemon presses Control+A in
 * them.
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
  if (element instanceof HTMLSelectElement || (element instanceof HTMLInputElement && hasNativePicker(element))) {
    return element;
  }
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
function typingObstacle(field, text) {
  if (isDisabled(field)) return obstacle('disabled', 'is disabled');
  if (isReadOnly(field)) return obstacle('read_only', 'is read-only');
  if (!isRendered(field, { visibilityProperty: true })) return obstacle('not_visible', 'is hidden');
  if (field instanceof HTMLInputElement && field.type === 'number' && !NUMBER.test(text)) {
    return obstacle(
      'invalid_value',
      `takes a number such as 12.5, not ${JSON.stringify(clip(collapseWhitespace(text), 40))}`,
    );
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
  if (!(option instanceof HTMLOptionElement) || !select) return STALE_REF;
  trackField(select);
  return typingObstacle(select, '') ?? blockingOverlay(select) ?? pickOptions(select, [option]);
}
