// File fields.
import { elementEvenIfDetached, elementOf } from './registry.js';
import { isDisabled } from './states.js';
import { adoptedId } from './unseen.js';

/**
 * The field that is about to get files, and those that it had when it told the page, which may then empty it.
 * @type {{field: HTMLInputElement, taken: File[] | null} | null}
 */
let upload = null;

/**
 * Picks the field that an element is or labels, or else the one that has opened a chooser.
 * @param {number} id
 * @param {number | null} chooser The key under which that field was adopted.
 * @returns {boolean | null} Whether it takes several files; null if there is no such field.
 */
export function pickFileField(id, chooser) {
  const element = chooser === null ? elementOf(id) : elementEvenIfDetached(adoptedId(chooser));
  const field = element instanceof HTMLLabelElement ? element.control : element;
  if (!(field instanceof HTMLInputElement) || field.type !== 'file' || isDisabled(field)) return null;
  const current = { field, taken: /** @type {File[] | null} */ (null) };
  // The window hears of it first, unless the field is detached or in a shadow root.
  for (const listener of [window, field]) {
    listener.addEventListener('input', () => (current.taken ??= field.files?.length ? [...field.files] : null), { capture: true, once: true });
  }
  upload = current;
  return field.multiple;
}

export function fileField() {
  return upload?.field;
}

export function filesTaken() {
  const held = [...(upload?.field.files ?? [])];
  const taken = upload?.taken ?? held;
  const kinds = upload?.field.accept.toLowerCase().split(',').map((kind) => kind.trim()).filter(Boolean) ?? [];
  const isAccepted = (/** @type {File} */ { name, type }) =>
    kinds.some((kind) => (kind.startsWith('.') ? name.toLowerCase().endsWith(kind) : type.startsWith(kind.split('*')[0])));
  return { taken: taken.length, isEmptied: held.length === 0, wanted: taken.every(isAccepted) ? '' : kinds.join(', ') };
}
