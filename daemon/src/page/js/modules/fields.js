// Prepares a field for typing, follows the focus while the daemon types, and reads the value back.
import { sendClipboardEvent } from './clipboard.js';
import { isClosedCombobox, offersChoices } from './comboboxes.js';
import {
  ancestorsOf, attribute, childrenOf, clip, collapseWhitespace, focusedElement, isConnected, isRendered, isVisible,
  matches, queryIn, rootOf, scrollIntoView, shownText, unclobbered,
} from './dom.js';
import { editContextOf, editorKind, surfaceOf } from './editors.js';
import { blockingOverlay } from './geometry.js';
import { describe } from './names.js';
import { hasNativePicker, pickOptions, pickValue } from './pickers.js';
import { STALE_REF, elementOf, obstacle } from './registry.js';
import { isEditingHost, roleOf } from './roles.js';
import { placeCaret, selectPhraseIn } from './selection.js';
import { prepareSlider } from './sliders.js';
import { displayValue, isDisabled, isReadOnly, isSecret, markSecret, valueOf } from './states.js';
import { nextEvent, nextTask } from './timing.js';

/** How long a full box of a code may take to pass the focus on. */
const NEXT_BOX_TIMEOUT_MS = 500;
const TEXT_TYPES = /^(?:email|number|password|search|tel|text|url)$/;
const FIELD_WIDGET = /^(?:application|combobox|gridcell|searchbox|slider|spinbutton|textbox|)$/;
/** A scripted combobox may keep a select for its form. It writes to that select, but does not read from it. */
const MANAGED_SELECT = 'select:is([hidden], [tabindex="-1"], [aria-hidden=true])';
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

/** The text around the field before the typing. */
let textAround = '';
/** Looking for a phrase would let an agent guess a password piece by piece. */
const SECRET_PHRASE = obstacle('blocked', 'holds a password, which can only be replaced whole');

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
 * @property {'line' | 'lines' | 'editor' | 'code' | 'terminal' | 'picked' | 'slider' | 'list'} kind A picked value is
 * set by `applyPick`. A list is a scripted combobox that must be opened with a click.
 * @property {string} [before]
 * @property {string} [expected] What a picked field should now hold.
 * @property {[string, string]} [kept] What should stay before the new text, and after it.
 * @property {boolean} [secret]
 * @property {boolean} [offersChoices]
 * @property {boolean} [onlyFilters] The text of a combobox's tiny input only narrows its list, and is never its value.
 */

/**
 * Focuses the field and selects the part to be replaced. A field that cannot take the text is left untouched.
 * @param {number} id
 * @param {string} text
 * @param {string[] | null} options The options to choose in a select, used instead of `text`.
 * @param {Edit} edit
 * @returns {Promise<Prepared | Obstacle>}
 */
export async function prepareField(id, text, options, edit) {
  const target = elementOf(id);
  if (!target) return STALE_REF;
  const field = fieldIn(target);
  const isList = isClosedCombobox(target, field);
  const refusal = typingObstacle(isList ? target : (field ?? target), text, isList);
  if (refusal) return refusal;
  const isPicked = field instanceof HTMLSelectElement || (field instanceof HTMLInputElement && hasNativePicker(field));
  const isSlider = !isList && /^(?:slider|spinbutton)$/.test(roleOf(field ?? target)) && (!field || isPicked);
  if (!field && !isList && !isSlider) {
    const until = roleOf(target) === 'gridcell' ? ' until its editor is opened, usually by a double click' : '';
    return obstacle('not_editable', `is ${describe(target)}, which takes no text${until}`);
  }
  if (edit !== 'replace' && (isPicked || isList || isSlider)) {
    return obstacle('invalid_value', 'takes only a whole value, so leave out mode and replace');
  }
  if (isList) return { kind: 'list' };
  if (options && !(field instanceof HTMLSelectElement) && !(field && offersChoices(field))) {
    return obstacle('invalid_value', 'offers no list to choose from, so pass text or click its options one by one');
  }
  const blocker = blockingOverlay(field ?? target);
  if (blocker) return blocker;
  if (isSlider || !field) return prepareSlider(field ?? target, text);

  const before = valueOf(field);
  trackField(field);
  if (!isPicked) return prepareTextField(field, before, edit);
  const picked = field instanceof HTMLSelectElement ? pickOptions(field, options ?? [text]) : pickValue(field, text);
  return typeof picked === 'string' ? { kind: 'picked', before, expected: picked } : picked;
}

/**
 * @param {HTMLElement} field
 * @param {string} before
 * @param {Edit} edit
 * @returns {Promise<Prepared | Obstacle>}
 */
async function prepareTextField(field, before, edit) {
  const lostFocus = await focusField(field);
  if (lostFocus) return lostFocus;
  const focused = fields[0];
  keystrokes = 0;
  addEventListener('keyup', countKeystroke, true);
  const editor = editorKind(focused);
  if (editor) return { kind: editor, before };
  if (isSecret(focused) && typeof edit === 'object') return SECRET_PHRASE;
  if (edit === 'replace') selectContents(focused);
  const kept = edit === 'replace' ? ['', ''] : await placeCaret(focused, edit);
  if ('obstacle' in kept) return kept;
  textAround = textNear(focused);
  const kind =
    focused instanceof HTMLInputElement ? 'line' : focused instanceof HTMLTextAreaElement ? 'lines' : 'editor';
  const choices = { offersChoices: offersChoices(focused), onlyFilters: !before && focused.offsetWidth <= 30 };
  return { kind, before, kept: [kept[0], kept[1]], secret: isSecret(focused), ...choices };
}

/** @param {HTMLElement} field */
async function focusField(field) {
  scrollIntoView(surfaceOf(field) ?? field, { block: 'nearest', inline: 'nearest', behavior: 'instant' });
  field.focus();
  // Just after a field gets the focus, input masks move the caret and some pages replace the field.
  await nextTask();
  const lostFocusTo = followFocus();
  if (lostFocusTo) return obstacle('rejected', `does not keep the focus, which went to ${lostFocusTo}`);
  trackField(fields[fields.length - 1]);
  return null;
}

/**
 * Focuses a code editor or terminal so that the daemon can read it with keys. It may be read-only.
 * @param {number} id
 * @returns {Promise<true | Obstacle>}
 */
export async function focusEditor(id) {
  const target = elementOf(id);
  const field = target && fieldIn(target);
  if (!field) return STALE_REF;
  trackField(field);
  return blockingOverlay(field) ?? (await focusField(field)) ?? true;
}

/**
 * Selects a phrase in a field or in any other element. Returns false for a code editor, where only keys can select.
 * @param {number} id
 * @param {string} phrase
 * @returns {Promise<boolean | Obstacle>}
 */
export async function selectPhrase(id, phrase) {
  const target = elementOf(id);
  if (!target) return STALE_REF;
  const field = fieldIn(target);
  if (field && isSecret(field)) return SECRET_PHRASE;
  if (field && editorKind(field) === 'terminal') return obstacle('unsupported', 'is a terminal, which has no caret');
  const refusal = field ? await focusEditor(id) : blockingOverlay(target);
  if (refusal && refusal !== true) return refusal;
  if (field && editorKind(field)) return false;
  const selected = await selectPhraseIn(field ? fields[0] : target, phrase);
  return 'obstacle' in selected ? selected : true;
}

/**
 * The text in which a phrase would be looked for. A password field has none, since it refuses the search itself.
 * @param {number} id
 */
export function textToSearch(id) {
  const target = elementOf(id);
  if (!target) return STALE_REF;
  const field = fieldIn(target);
  return field ? (isSecret(field) ? '' : valueOf(field)) : unclobbered(target).textContent;
}

/** An `EditContext` ignores Control+A unless its page handles that key. */
export function selectAllInEditContext() {
  const context = editContextOf(fields[0]);
  context?.updateSelection(0, context.text.length);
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
  const box = fields[count - 1];
  if (focusedElement() === box && hasNextBox(box)) await nextEvent(window, 'focusin', NEXT_BOX_TIMEOUT_MS);
  const lostFocusTo = followFocus();
  if (fields.length > count) selectContents(fields[count]);
  return lostFocusTo;
}

/** Whether `afterKey` would have nothing to wait for, follow or report. */
export function isReadyForNextKey() {
  const field = fields[fields.length - 1];
  return focusedElement() === field && !hasNextBox(field);
}

/**
 * Replaces the selection with text of many lines, which the browser's own insertion handles in quadratic time.
 * The daemon then types the last character, which fires the page's `input` event.
 * @param {string} text
 */
export function insertLines(text) {
  const field = fields[fields.length - 1];
  if (field instanceof HTMLTextAreaElement) {
    const { maxLength, value, selectionStart, selectionEnd } = field;
    const room = maxLength < 0 ? Infinity : maxLength - value.length + selectionEnd - selectionStart;
    return field.setRangeText(text.slice(0, Math.max(room, 0)), selectionStart, selectionEnd, 'end');
  }
  // An editor that keeps its own document model handles a paste event. For any other editor, we set the text directly.
  if (sendClipboardEvent('paste', field, { 'text/plain': text })) return;
  const lines = document.createElement('span');
  lines.innerText = text;
  const [range, fragment] = [getSelection()?.getRangeAt(0), document.createDocumentFragment()];
  fragment.append(...lines.childNodes);
  range?.deleteContents();
  range?.insertNode(fragment);
  getSelection()?.collapseToEnd();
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
    return obstacle('not_editable', 'is not a one-line field, and only those can take a secret');
  }
  if (focusedElement() !== field) return obstacle('rejected', 'does not keep the focus');
  markSecret(field);
  field.select();
  return document.execCommand('insertText', false, secret);
}

/** Treats the prepared field as holding a secret, and so too the boxes that the typing goes on into. */
export function hideWhatIsTyped() {
  const [field] = fields;
  if (!(field instanceof HTMLInputElement)) return obstacle('not_editable', 'is not a one-line field');
  markSecret(field);
  return true;
}

/** Reads back the field's value after typing. Returns null if the page has removed the field. */
export function readField() {
  followFocus();
  /** @type {Element[]} */
  const present = fields.filter(isConnected);
  const replacement = present.length === 0 && findReplacement();
  if (replacement) present.push(replacement);
  if (present.length === 0) return null;
  const [value, shown] = [present.map(valueOf).join(''), present.map(displayValue).join('')];
  return { value, shown, aroundBefore: textAround, around: textNear(present[0]) };
}

/**
 * The text of the widget around a field. A tag input moves what was typed there.
 * @param {Element} field
 */
function textNear(field) {
  const isWidget = (/** @type {Element} */ outer) => outer.getElementsByTagName('*').length < 200;
  const widget = ancestorsOf(field).slice(1, 4).filter((outer) => !(outer instanceof HTMLFormElement))
    .findLast(isWidget);
  return widget && field instanceof HTMLInputElement ? shownText(widget) : '';
}

/**
 * Follows the focus to a field that replaces or continues the current one.
 * @returns {string | null} A description of the focused element if the focus went anywhere else, otherwise null.
 */
function followFocus() {
  const [current, focused] = [fields[fields.length - 1], focusedElement()];
  if (focused === current || (isEditingHost(current) && ancestorsOf(focused).includes(current))) return null;
  if (focused && isTextField(focused) && !isReadOnly(focused)) {
    const takesOver = !isRendered(current) || continuesIn(current, focused);
    if (takesOver && isSecret(current) && focused instanceof HTMLInputElement) markSecret(focused);
    if (!isRendered(current)) {
      fields[fields.length - 1] = focused;
      return null;
    }
    if (takesOver) {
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
  const boxes = boxesAround(field);
  return field.value.length === 1 && next.value.length <= 1 && boxes[boxes.indexOf(field) + 1] === next;
}

/**
 * Whether a box is full and has a neighbour that the page is likely to give the focus to.
 * @param {Element} field
 */
function hasNextBox(field) {
  if (!(field instanceof HTMLInputElement) || field.value.length < Math.max(field.maxLength, 1)) return false;
  const boxes = boxesAround(field);
  const next = boxes[boxes.indexOf(field) + 1];
  return next !== undefined && continuesIn(field, next);
}

/**
 * The row of narrow inputs that this one is part of, or nothing.
 * @param {HTMLInputElement} field
 */
function boxesAround(field) {
  const fewest = field.maxLength > 0 ? 2 : 4;
  for (const outer of ancestorsOf(field).slice(1, 4)) {
    const boxes = queryIn(outer, 'input').filter((box) => box instanceof HTMLInputElement).filter(isVisible);
    if (boxes.length < fewest) continue;
    const isNarrow = (/** @type {HTMLInputElement} */ box) => box.maxLength > 0 || box.offsetWidth <= 80;
    const areSiblings = outer === field.parentElement && boxes.every((box) => box.offsetTop === field.offsetTop);
    return boxes.every(isNarrow) || (areSiblings && boxes.every((box) => !box.labels?.length)) ? boxes : [];
  }
  return [];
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
  return element instanceof HTMLTextAreaElement || isEditingHost(element) || editContextOf(element) !== null;
}

/**
 * The element itself, or the field inside a widget such as a code editor.
 * @param {Element} element
 * @returns {HTMLElement | null}
 */
export function fieldIn(element, mayDescend = FIELD_WIDGET.test(roleOf(element))) {
  if (element instanceof HTMLSelectElement || (element instanceof HTMLInputElement && hasNativePicker(element))) {
    return element;
  }
  if (isTextField(element)) return element;
  if (!mayDescend) return null;
  const inner = childrenOf(element)
    .flatMap((child) => (child instanceof Element && fieldIn(child, true)) || [])
    .filter((field) => isVisible(field) && !matches(field, MANAGED_SELECT));
  return inner.find((field) => editorKind(field)) ?? inner.at(0) ?? null;
}

/**
 * @param {Element} field
 * @param {string} text
 * @param {boolean} isList The input of a combobox may be read-only although its value can be chosen.
 */
function typingObstacle(field, text, isList = false) {
  if (isDisabled(field)) return obstacle('disabled', 'is disabled');
  if (isReadOnly(field) && !isList) return obstacle('read_only', 'is read-only');
  if (!isVisible(field)) return obstacle('not_visible', 'is hidden');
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
