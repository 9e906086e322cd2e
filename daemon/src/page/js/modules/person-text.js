// Hides what a person types in the live view from the agent, and reports it so that the daemon can mask it elsewhere.
import { reportToDaemon } from './channel.js';
import { allRoots, contains, focusedElement, queryAll, queryIn, shadowOf } from './dom.js';
import { isSecret } from './states.js';

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */

/** One over the longest value that the daemon remembers. */
const MAX_REPORTED_CHARS = 201;
const HIDING_STYLE = '-webkit-text-security';
const TEXT_TYPES = /^(?:email|number|password|search|tel|text|textarea|url)$/;
const FIELDS = 'input, textarea';
/** A shorter value, such as a quantity, may be in another field by chance. */
const MIN_COPIED_CHARS = 3;
const CODE_ID = String(Math.random());

/**
 * The fields that hold the person's text, each with the id under which it is reported.
 * @type {Map<TextField, string>}
 */
const typedFields = new Map();
/** @type {Set<TextField>} */
const hiddenFields = new Set();
/**
 * The hosts of closed shadow roots in which the person has typed, until the daemon has handed us those roots.
 * @type {Set<Element>}
 */
const closedHosts = new Set();
/**
 * The page's fields with the values that they had before the latest key or paste, until they have been compared.
 * @type {{field: TextField, value: string}[] | null}
 */
let before = null;
/** A page that draws a form again puts the person's text into new fields. */
const copies = new MutationObserver((changes) => {
  const added = changes.flatMap(({ addedNodes }) => [...addedNodes]).filter((node) => node instanceof Element);
  hideCopies(added.flatMap((element) => [element, ...queryIn(element, FIELDS)]));
});

/** @param {AddEventListenerOptions} options */
export function watchTyping(options) {
  addEventListener('input', reportInput, options);
  for (const type of ['keydown', 'beforeinput', 'paste']) addEventListener(type, noteValues, options);
  addEventListener('pagehide', keepFromHistory, true);
  copies.disconnect();
  hiddenFields.forEach(reveal);
}

export function hideTypedText() {
  reportChangedValues();
  for (const field of typedFields.keys()) if (field.value) hide(field);
  if (hiddenFields.size === 0) return;
  hideCopies(queryAll(FIELDS));
  for (const root of allRoots()) copies.observe(root, { childList: true, subtree: true });
}

/** @param {Element[]} elements */
function hideCopies(elements) {
  for (const field of elements.filter(isTextField).filter(({ value }) => value.length >= MIN_COPIED_CHARS)) {
    const original = [...hiddenFields].find((each) => each !== field && each.value === field.value);
    if (!original) continue;
    typedFields.set(field, typedFields.get(field) ?? String(Math.random()));
    hide(field);
    // A page that draws its form again and again must not make these lists grow.
    if (!original.isConnected) [typedFields, hiddenFields].forEach((fields) => fields.delete(original));
  }
}

/** @param {TextField} field */
function hide(field) {
  // Snapshots and `browser_read` mask a field with this style, and a screenshot shows dots.
  field.style.setProperty(HIDING_STYLE, 'disc', 'important');
  hiddenFields.add(field);
  field.addEventListener('input', revealIfReplaced);
}

/** The daemon calls this once it has looked for closed shadow roots. Any of their fields may have been typed in. */
export function reportClosedFields() {
  const roots = allRoots().filter((root) => root instanceof ShadowRoot);
  const typedIn = roots.filter((root) => [...closedHosts].some((host) => contains(host, root.host)));
  const fields = typedIn.flatMap((root) => [...root.querySelectorAll(FIELDS)]).filter(isTextField);
  fields.filter((field) => field.value !== field.defaultValue).forEach(reportTyped);
  closedHosts.clear();
}

/** @param {object | string} report One of the reports that `events/takeover.rs` reads. */
export function send(report) {
  reportToDaemon(`person ${JSON.stringify(report)}`);
}

/**
 * @param {unknown} target
 * @returns {target is TextField}
 */
export function isTextField(target) {
  return (target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement) && TEXT_TYPES.test(target.type);
}

/**
 * An event from inside a closed shadow root names only the root's host.
 * @param {Event} event
 */
function targetOf(event) {
  const [target] = event.composedPath();
  return target instanceof Element && shadowOf(target)?.activeElement ? focusedElement() : target;
}

/** @param {Event} event */
function reportInput(event) {
  const target = targetOf(event);
  if (isTextField(target)) return reportTyped(target);
  const isTyping = event.isTrusted && event instanceof InputEvent && target instanceof HTMLElement;
  if (!isTyping || target.isContentEditable || target instanceof HTMLInputElement) return;
  closedHosts.add(target);
  send('typedInClosedRoot');
}

/**
 * A page may cancel a key or a paste and set values itself, as masked fields and rows of boxes for a code do. No `input`
 * event follows then.
 * @param {Event} event
 */
function noteValues(event) {
  const writesNothing = event instanceof KeyboardEvent && event.key.length > 1;
  if (before || writesNothing || !isTextField(targetOf(event))) return;
  before = queryAll(FIELDS).filter(isTextField).map((field) => ({ field, value: field.value }));
  setTimeout(reportChangedValues);
}

function reportChangedValues() {
  for (const { field, value } of before ?? []) if (field.value !== value) reportTyped(field);
  before = null;
}

/** @param {TextField} field */
function reportTyped(field) {
  const id = typedFields.get(field) ?? String(Math.random());
  typedFields.set(field, id);
  const isSensitive = isSecret(field) || /one-time-code|cc-(?:number|csc)/.test(field.autocomplete);
  send({ typed: { field: id, text: field.value.slice(0, MAX_REPORTED_CHARS), isSecret: isSensitive } });
  if (field.value.length !== 1) return;
  // Fields that hold one character each are taken for the boxes of a code.
  const boxes = [...typedFields.keys()].filter((each) => each.isConnected && each.value.length === 1);
  send({ typed: { field: CODE_ID, text: boxes.map((box) => box.value).join(''), isSecret: true } });
}

/** Going back would otherwise put the person's text into the fields of a new document, where it is not hidden. */
function keepFromHistory() {
  for (const field of typedFields.keys()) field.autocomplete = 'off';
}

/** @param {TextField} field */
function reveal(field) {
  field.style.removeProperty(HIDING_STYLE);
  field.removeEventListener('input', revealIfReplaced);
  hiddenFields.delete(field);
}

/**
 * The agent may see a field again once it holds nothing of the person's. A stored secret hides the field by itself.
 * @param {Event} event
 */
function revealIfReplaced(event) {
  const field = /** @type {TextField} */ (event.currentTarget);
  if (!(event instanceof InputEvent) || field.value !== (event.data ?? '')) return;
  typedFields.delete(field);
  reveal(field);
  if (isSecret(field)) field.style.setProperty(HIDING_STYLE, 'disc', 'important');
}
