// An element's states and value.
import { internals } from './devtools.js';
import { ancestorsOf, attribute, clip, collapseWhitespace, focusedElement, matches, tagOf } from './dom.js';
import { drawnText, editorKind } from './editors.js';
import { isEditingHost, setOf } from './roles.js';

const MAX_VALUE = 200;
/** Well past where any name is clipped, so that a secret at that point is still whole. */
const MAX_VALUE_IN_NAME = 1500;
const MAX_SEARCHED_VALUE = 100_000;
const MASK = '••••••';
const CHECKABLE = setOf('checkbox radio switch menuitemcheckbox menuitemradio option treeitem');
/** Input types that need a particular kind of value. The role does not reveal the type, so we show it as a state. */
const SPECIAL_TYPES = setOf('color date datetime-local file month password time week');
const VALUELESS_TYPES = setOf('button checkbox image radio reset submit');

/**
 * @param {Element} element
 * @param {string} role
 */
export function statesOf(element, role) {
  const aria = (/** @type {string} */ name) => attribute(element, `aria-${name}`)?.toLowerCase();
  const checked = CHECKABLE.has(role) ? checkedState(element) : null;
  const expanded = tagOf(element) === 'summary' ? String(matches(element, '[open] > *')) : aria('expanded');
  const states = [];
  if (element instanceof HTMLInputElement && SPECIAL_TYPES.has(element.type)) states.push(`type=${element.type}`);
  if (role === 'textbox' && isMultiline(element)) {
    states.push(editorKind(element) === 'terminal' ? 'terminal' : 'multiline');
  }
  if (checked) states.push(checked === 'mixed' ? 'checked=mixed' : 'checked');
  if (aria('pressed') === 'true') states.push('pressed');
  if (element instanceof HTMLOptionElement ? element.selected : aria('selected') === 'true') states.push('selected');
  if (expanded === 'true' || expanded === 'false') states.push(expanded === 'true' ? 'expanded' : 'collapsed');
  if (isDisabled(element)) states.push('disabled');
  if (role !== 'link') {
    if (isReadOnly(element)) states.push('readonly');
    if (matches(element, ':required') || aria('required') === 'true') states.push('required');
    if (matches(element, ':user-invalid') || (aria('invalid') ?? 'false') !== 'false') states.push('invalid');
  }
  if (matches(element, ':focus') && focusedElement() === element) states.push('focused');
  const declared = internals.get(element)?.states;
  return declared ? [...new Set([...declared, ...states])] : states;
}

/** @param {Element} field */
function isMultiline(field) {
  if (field instanceof HTMLInputElement) return false;
  const declared = attribute(field, 'aria-multiline');
  return declared ? declared === 'true' : field instanceof HTMLTextAreaElement || matches(field, ':read-write');
}

/**
 * @param {Element} element
 * @returns {boolean | 'mixed' | null} Null if the element is not checkable.
 */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio')) {
    return element.type === 'checkbox' && element.indeterminate ? 'mixed' : element.checked;
  }
  const declared = attribute(element, 'aria-checked');
  return declared === null ? null : declared === 'mixed' ? declared : declared === 'true';
}

/** @param {Element} element */
export function isDisabled(element) {
  return matches(element, ':disabled, [aria-disabled=true i], [aria-disabled=true i] *');
}

/** @param {Element} element */
export function isReadOnly(element) {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return (isField && element.readOnly) || attribute(element, 'aria-readonly') === 'true';
}

/** @param {Element} element */
export function isInert(element) {
  const modal = topModal();
  const ancestors = ancestorsOf(element);
  return (
    ancestors.some((outer) => attribute(outer, 'inert') !== null) || (modal !== null && !ancestors.includes(modal))
  );
}

/** The modal dialog on top, which makes everything outside it inert. */
export function topModal() {
  const inFront = [focusedElement(), document.elementFromPoint(0, 0)].flatMap(ancestorsOf);
  const modal = inFront.find((element) => element instanceof HTMLDialogElement && element.matches(':modal'));
  return modal ?? [...document.getElementsByTagName('dialog')].findLast((dialog) => dialog.matches(':modal')) ?? null;
}

/** @type {WeakSet<Element>} */
const secretFields = new WeakSet();

/**
 * Keeps a field's value out of snapshots and screenshots, and from being restored by the Back button.
 * @param {HTMLInputElement} field
 */
export function markSecret(field) {
  secretFields.add(field);
  field.style.setProperty('-webkit-text-security', 'disc', 'important');
  field.autocomplete = 'off';
}

/** @param {Element} element */
export function isSecret(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return false;
  if (secretFields.has(element)) return true;
  // The `autocomplete` test catches a password field that a "show password" button has switched to plain text.
  // Comboboxes use that value too, but only to keep the browser's own suggestions away.
  const isPassword =
    element.type === 'password' || (/-password\b/.test(element.autocomplete) && element.role !== 'combobox');
  return (
    isPassword || /^(?:disc|circle|square)$/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'))
  );
}

/**
 * The value as it may be shown: masked if secret, clipped if long.
 * @param {Element} element
 */
export function displayValue(element) {
  const value = valueOf(element);
  if (value && isSecret(element)) return MASK;
  // A terminal's latest output is at its end.
  if (value.length > MAX_VALUE && editorKind(element) === 'terminal') return `…${lastLines(value)}`;
  return value.length > MAX_VALUE ? `${clip(value, MAX_VALUE)} (${[...value].length} characters)` : value;
}

/**
 * The value as a part of another element's name. The name is clipped later, and a text may be clipped only once.
 * @param {Element} element
 */
export function valueInName(element) {
  return isSecret(element) ? displayValue(element) : valueOf(element).slice(0, MAX_VALUE_IN_NAME);
}

/**
 * As many whole lines from the end as fit in a value. Half a line could hold half a secret, which would not be masked.
 * @param {string} text
 */
function lastLines(text) {
  const tail = text.slice(-MAX_VALUE - 1);
  return tail.includes('\n') ? tail.slice(tail.indexOf('\n')) : ` (${[...text].length} characters)`;
}

/**
 * The full value if `displayValue` clipped it, otherwise ''. The daemon needs it to mask secrets and to search.
 * @param {TreeNode} node
 */
export function unclippedValue({ value, element }) {
  return value.length > MAX_VALUE ? valueOf(element).slice(0, MAX_SEARCHED_VALUE) : '';
}

/** @param {Element} element */
export function valueOf(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return [...(element.files ?? [])].map((file) => file.name).join(', ');
    if (element.type === 'range') return attribute(element, 'aria-valuetext') ?? element.value;
    return VALUELESS_TYPES.has(element.type) ? '' : element.value;
  }
  if (element instanceof HTMLAnchorElement || element instanceof HTMLButtonElement) return ariaValueOf(element);
  const drawn = drawnText(element);
  if (drawn !== null) return drawn;
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map(({ label }) => collapseWhitespace(label)).join(', ');
  }
  if (element instanceof HTMLProgressElement) {
    return element.position < 0 ? '' : `${Math.round(element.position * 100)}%`;
  }
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLElement && isEditingHost(element)) return element.innerText.trim();
  return ariaValueOf(element);
}

/** @param {Element} element */
function ariaValueOf(element) {
  return attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow') ?? '';
}
