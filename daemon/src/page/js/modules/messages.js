// Collects the alerts, status lines and validation messages that an action causes.
import {
  ancestorsOf, attribute, clip, closest, focusedElement, isConnected, isVisible, matches, queryAll, queryIn,
  referencedBy, shownText, unclobbered,
} from './dom.js';
import { describe } from './names.js';
import { oncePerTask } from './timing.js';

const ALERTS = '[role=alert], [role=status], [role=alertdialog]';
const LIVE_REGIONS = `${ALERTS}, output, [aria-live=polite], [aria-live=assertive]`;
const INVALID_FIELDS = '[aria-invalid=true]';
/** Many pages use no ARIA for their messages, but nearly all of those name them in one of these ways. */
const MESSAGE_NAME = /error|invalid|flash|toast|snackbar|alert|success|warning/i;
const HIDING_CLASS = /hid(?:e|den)|d-none|invisible|opacity-0/i;
const SHOWING_CLASS = /\b(?:show|shown|visible|open)\b/i;
const NOT_A_MESSAGE = `a, button, [role=button], label:not(.error), pre, code, [contenteditable], [role=code],
  [role=grid], nav`;
/** Forms also give a class such as `has-error` to the wrapper of a field and its label. */
const FIELD_PARTS = 'input, textarea, select, label:not(.error), [role=combobox], [role=slider], [role=switch]';
const MAX_MESSAGES = 5;
const MAX_MESSAGE_CHARS = 300;
const MAX_CHANGED_ELEMENTS = 300;
const MAX_SCANNED_ELEMENTS = 1000;

/**
 * @typedef {object} Watch
 * @property {Map<Element, string>} before The messages that showed when the action began.
 * @property {Set<Element>} changed The elements that have been added, revealed or given new text since then.
 * @property {Element | null} form The form or dialog in which the action takes place.
 * @property {boolean} isSubmission
 * @property {Element | null} invalid The first field that failed the browser's own validation.
 */

/** @type {Watch | null} */
let watch = null;
const observer = new MutationObserver(noteChanges);

/** @param {Element | null} target The element that is acted on, if it is in this frame. */
export function watchMessages(target = focusedElement()) {
  const form = ancestorsOf(target).find((outer) => matches(outer, 'form, dialog, [role=dialog]')) ?? null;
  const before = messagesOf([...queryAll(`${LIVE_REGIONS}, ${INVALID_FIELDS}`), ...unmarkedMessagesIn(form)]);
  watch = { before, changed: new Set(), form, isSubmission: false, invalid: null };
  observer.disconnect();
  const attributes = { attributeFilter: ['class', 'style', 'hidden'], attributeOldValue: true };
  observer.observe(document, { subtree: true, childList: true, characterData: true, ...attributes });
  for (const type of ['click', 'keydown', 'invalid']) addEventListener(type, noteSubmission, true);
}

/** @param {Event} event */
function noteSubmission(event) {
  const [target] = event.composedPath();
  if (!watch || !(target instanceof Element)) return;
  if (event.type === 'invalid') watch.invalid ??= target;
  else if (event instanceof KeyboardEvent) watch.isSubmission ||= event.key === 'Enter' && matches(target, 'input');
  else watch.isSubmission ||= closest(target, 'button:not([type=button], [type=reset]), [type=submit]') !== null;
}

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  for (const { target, addedNodes, type } of records.filter((each) => !each.attributeName || mayReveal(each))) {
    for (const node of type === 'childList' ? addedNodes : [target]) {
      const element = node instanceof Element ? node : node.parentElement;
      if (!watch || watch.changed.size >= MAX_CHANGED_ELEMENTS) return observer.disconnect();
      if (element) watch.changed.add(element);
    }
  }
}

/**
 * Whether a change of an attribute may have brought a message into view.
 * @param {MutationRecord} record
 */
function mayReveal({ target, attributeName, oldValue }) {
  if (!(target instanceof Element) || attribute(target, String(attributeName)) === oldValue) return false;
  const old = oldValue ?? '';
  if (attributeName === 'class') {
    const isShownNow = SHOWING_CLASS.test(attribute(target, 'class') ?? '') && !SHOWING_CLASS.test(old);
    return isNamedAsMessage(target) && (isShownNow || HIDING_CLASS.test(old) || !MESSAGE_NAME.test(old));
  }
  const wasHidden = attributeName === 'hidden' ? oldValue !== null : /display: ?none|visibility: ?hidden/.test(old);
  // A panel that is opened may hold red text that is only content.
  return wasHidden && (watch?.isSubmission || isNamedAsMessage(target) || isRedText(target));
}

export function takeMessages() {
  const said = messagesSoFar();
  stopWatchingMessages();
  return said;
}

export function stopWatchingMessages() {
  observer.disconnect();
  watch = null;
}

/**
 * The messages since `watchMessages`, and the reason if the browser's own validation kept a form from being sent. The
 * browser shows that reason in a bubble outside the page.
 */
export function messagesSoFar() {
  noteChanges(observer.takeRecords());
  if (!watch) return { messages: [], refusal: '' };
  const { before, form, isSubmission, invalid } = watch;
  const changed = [...watch.changed].filter(isConnected);
  const now = messagesOf([
    ...queryAll(`${LIVE_REGIONS}, ${INVALID_FIELDS}`),
    ...unmarkedMessagesIn(form),
    ...changed.flatMap((element) => (isShort(element) ? unmarkedMessagesIn(element) : [])),
  ]);
  const isCaused = (/** @type {[Element, string]} */ [element, text]) =>
    before.get(element) !== text ||
    // A form that is refused twice for one reason may write the same text again, or just leave it there.
    (isSubmission && changed.some((inner) => unclobbered(element).contains(inner))) ||
    (isSubmission && form !== null && unclobbered(form).contains(element) && isComplaint(element));
  // A page that draws itself anew gives its old messages new elements.
  const isOld = (/** @type {string} */ text) =>
    !isSubmission && [...before].some(([element, old]) => old === text && !isConnected(element));
  const messages = shortList([...now].filter(isCaused).map(([, text]) => text).filter((text) => !isOld(text)));
  const isRefused = isSubmission && invalid !== null && invalid === focusedElement();
  return { messages, refusal: isRefused ? `${describe(invalid)}: ${Reflect.get(invalid, 'validationMessage')}` : '' };
}

/**
 * The messages of a document that the action led to.
 * @param {boolean} answersForm Whether a form was sent. Otherwise an element named "warning" is probably just content.
 */
export function messagesOfNewPage(answersForm) {
  const named = answersForm ? queryAll('[class]').filter(isNamedAsMessage).filter(isPlainText) : [];
  return { messages: shortList([...messagesOf([...queryAll(`${ALERTS}, ${INVALID_FIELDS}`), ...named]).values()]) };
}

/** @param {Element[]} elements */
function messagesOf(elements) {
  /** @type {Map<Element, string>} */
  const messages = new Map();
  for (const element of elements.slice(0, MAX_SCANNED_ELEMENTS).filter(isVisible)) {
    // A status bar that changes with every key says that it is not to be announced.
    if (attribute(element, 'aria-live') === 'off') continue;
    const text = matches(element, INVALID_FIELDS) ? complaintAbout(element) : shownText(element);
    if (/[\p{L}\p{N}]/u.test(text)) messages.set(element, text);
  }
  return messages;
}

/** @param {Element} field */
function complaintAbout(field) {
  const reasons = ['aria-errormessage', 'aria-describedby'].map((name) =>
    referencedBy(field, name).filter(isVisible).map(shownText).join(' '));
  const reason = reasons.find(Boolean);
  return reason ? `${describe(field)}: ${reason}` : `${describe(field)} is marked as invalid`;
}

/**
 * The elements in `root` that have no role, but are named or coloured as messages are.
 * @param {Element | null} root
 */
function unmarkedMessagesIn(root) {
  const elements = root ? [root, ...queryIn(root, ':not(option, svg *)')] : [];
  if (elements.length > MAX_SCANNED_ELEMENTS) return [];
  return elements.filter((element) => (isNamedAsMessage(element) || isRedText(element)) && isPlainText(element));
}

/** @param {Element} element */
function isComplaint(element) {
  return matches(element, `[role=alert], ${INVALID_FIELDS}, [class*=error i], [class*=invalid i]`) ||
    isRedText(element);
}

/** @param {Element} element */
function isNamedAsMessage(element) {
  return MESSAGE_NAME.test(unclobbered(element).getAttribute('class') ?? '');
}

/** @param {Element} element */
function isRedText(element) {
  const hasWords = [...unclobbered(element).childNodes]
    .some((node) => node instanceof Text && /\p{L}/u.test(node.data));
  if (!hasWords) return false;
  const { color, fontFamily } = getComputedStyle(element);
  return isRed(color) && !fontFamily.includes('mono');
}

/** A colour may be given in any colour space, so it is painted and read back. */
const isRed = oncePerTask((/** @type {string} */ color) => {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return false;
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue] = canvas.getImageData(0, 0, 1, 1).data;
  return red > 150 && green < red * 0.45 && blue < red * 0.55;
});

/** @param {Element} element */
function isPlainText(element) {
  return isShort(element) && !closest(element, NOT_A_MESSAGE) && !matches(element, FIELD_PARTS) &&
    queryIn(element, FIELD_PARTS).length === 0;
}

/** @param {Element} element */
function isShort(element) {
  return unclobbered(element).textContent.replace(/\s+/g, ' ').length <= 2 * MAX_MESSAGE_CHARS;
}

/**
 * Drops each text that another one includes.
 * @param {string[]} texts
 */
function shortList(texts) {
  const distinct = [...new Set(texts)].slice(0, 10 * MAX_MESSAGES);
  const whole = distinct.filter((text) => !distinct.some((other) => other !== text && other.includes(text)));
  // The daemon masks secrets and then clips, since half of a secret could not be recognised.
  return whole.slice(0, MAX_MESSAGES).map((text) => clip(text, 10 * MAX_MESSAGE_CHARS));
}
