// Finds the file input for an upload, and reports which files it received.
import { tellHooks } from './channel.js';
import { registeredEvenIfDetached } from './devtools.js';
import { elementOf } from './registry.js';
import { isDisabled } from './states.js';
import { nextEvent } from './timing.js';

const FOLDER_TIMEOUT_MS = 5000;

/**
 * The file input being filled, and the files that it held when `input` fired. We keep a copy because the page's handler
 * may clear the input.
 * @type {{field: HTMLInputElement, taken: File[] | null} | null}
 */
let upload = null;

/**
 * Chooses the file input for the upload: the given element, the input that it labels, or the input that opened a file
 * chooser.
 * @param {number} id
 * @param {number | null} chooser The node id of the input that opened a file chooser, as passed to `registerNodes`.
 * @returns {{takesSeveral: boolean, takesFolder: boolean} | null} Null if there is no usable file input.
 */
export function pickFileField(id, chooser) {
  const element = chooser === null ? elementOf(id) : registeredEvenIfDetached(chooser);
  const field = element instanceof HTMLLabelElement ? element.control : element;
  if (!(field instanceof HTMLInputElement) || field.type !== 'file' || isDisabled(field)) return null;
  const current = { field, taken: /** @type {File[] | null} */ (null) };
  // A capturing listener on the window runs first, but misses an input that is detached or in a shadow root.
  for (const listener of [window, field]) {
    listener.addEventListener('input', () => (current.taken ??= field.files?.length ? [...field.files] : null), {
      capture: true,
      once: true,
    });
  }
  upload = current;
  return { takesSeveral: field.multiple, takesFolder: field.webkitdirectory };
}

export function fileField() {
  return upload?.field;
}

/** The browser lists a folder's files after the command that gave it the folder has returned. */
export async function awaitFolder() {
  if (upload && !upload.taken) await nextEvent(upload.field, 'input', FOLDER_TIMEOUT_MS);
}

/** @param {boolean} isUploading */
export function setUploading(isUploading) {
  tellHooks('uploading', String(isUploading));
}

export function uploadResult() {
  const held = [...(upload?.field.files ?? [])];
  const taken = upload?.taken ?? held;
  const kinds = upload?.field.accept.toLowerCase().split(',').map((kind) => kind.trim()).filter(Boolean) ?? [];
  const isAccepted = (/** @type {File} */ { name, type }) =>
    kinds.some((kind) =>
      kind.startsWith('.') ? name.toLowerCase().endsWith(kind) : type.startsWith(kind.split('*')[0]),
    );
  return { taken: taken.length, isEmptied: held.length === 0, wanted: taken.every(isAccepted) ? '' : kinds.join(', ') };
}
