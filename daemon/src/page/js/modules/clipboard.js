// Copying and pasting with clipboard events. An editor answers them from its own model, so they move its text exactly.
import { tellHooks } from './channel.js';
import { focusedElement, matches } from './dom.js';
import { isSecret } from './states.js';

/** @typedef {Record<string, string>} Formats A clipboard's content by media type. */

/** @type {Event | null} */
let pasteEvent = null;
let hasInserted = false;

/** The element that would receive a key press, or null if the focus is in another frame. */
export function keyTarget() {
  const focused = focusedElement();
  return document.hasFocus() && focused && !matches(focused, 'iframe, frame, object, embed') ? focused : null;
}

/**
 * Returns the event's data if the page handled it, otherwise null.
 * @param {'copy' | 'paste'} type
 * @param {Element} target
 * @param {Formats} formats
 */
export function sendClipboardEvent(type, target, formats = {}) {
  const clipboardData = transferOf(formats);
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return target.dispatchEvent(event) ? null : clipboardData;
}

/** @param {Formats} formats */
function transferOf(formats) {
  const transfer = new DataTransfer();
  for (const [format, data] of Object.entries(formats)) transfer.setData(format, data);
  return transfer;
}

/** The text that Control+C would copy. Empty if this frame lacks the focus or the focused field is secret. */
export function selectedText() {
  const target = keyTarget();
  return target && !isSecret(target) ? (getSelection()?.toString() ?? '') : '';
}

/** What the focused editor has selected, by its own account. Null if it does not say. */
export function copyFromEditor() {
  const target = focusedElement();
  if (!target) return null;
  const answer = sendClipboardEvent('copy', target);
  // A simple editor has no model, and leaves the browser to copy what is selected in the page.
  const isInPage = !answer && target instanceof HTMLElement && target.isContentEditable;
  const given = isInPage ? String(getSelection()) : answer?.getData('text/plain');
  // Some editors put the selection in their textarea instead, for the browser to copy.
  const inField = target instanceof HTMLTextAreaElement && target.selectionStart < target.selectionEnd
    ? target.value.slice(target.selectionStart, target.selectionEnd)
    : null;
  return (given || inField)?.replaceAll('\r\n', '\n') ?? null;
}

/**
 * Sends a paste event of our own to the focused element. Returns whether the page handled it, or null if the focus is
 * in another frame.
 * @param {Formats} formats
 */
export function pasteByEvent(formats) {
  const target = keyTarget();
  return target && sendClipboardEvent('paste', target, formats) !== null;
}

/**
 * As `pasteByEvent`, and then inserts the text as the browser would. Pages read the field in a timer that their paste
 * handler starts, so this must happen in the same task. False means that the caller has to insert the text.
 * @param {Formats} formats
 */
export function pasteAndInsert(formats) {
  const isHandled = pasteByEvent(formats);
  const [target, data] = [focusedElement(), formats['text/plain']?.replaceAll('\r\n', '\n')];
  if (isHandled !== false || !data || !target?.matches(':read-write')) return isHandled;
  // A terminal has taken the text from the paste event, and would take it again from an input event of another type.
  const dataTransfer = transferOf(formats);
  const input = { inputType: 'insertFromPaste', data, dataTransfer, bubbles: true, composed: true };
  if (!target.dispatchEvent(new InputEvent('beforeinput', { ...input, cancelable: true }))) return true;
  const withhold = (/** @type {Event} */ event) => event.stopImmediatePropagation();
  addEventListener('input', withhold, true);
  const isInserted = document.execCommand('insertText', false, data);
  removeEventListener('input', withhold, true);
  if (isInserted) target.dispatchEvent(new InputEvent('input', input));
  return isInserted;
}

/**
 * Puts the session's content on the browser's clipboard, so that Control+V can paste it with a trusted event. Returns
 * whether that worked, or null if the focus is in another frame. It must be called as a user gesture.
 * @param {Formats} formats
 */
export function stageClipboard(formats) {
  if (!keyTarget()) return null;
  let isStaged = false;
  const write = (/** @type {ClipboardEvent} */ event) => {
    event.stopImmediatePropagation();
    event.preventDefault();
    event.clipboardData?.clearData();
    for (const [format, data] of Object.entries(formats)) event.clipboardData?.setData(format, data);
    isStaged = true;
  };
  if (!tellHooks('expect-paste', formats['text/plain'] ?? '')) return false;
  addEventListener('copy', write, true);
  document.execCommand('copy');
  removeEventListener('copy', write, true);
  [pasteEvent, hasInserted] = [null, false];
  for (const type of ['paste', 'beforeinput']) addEventListener(type, onPasteEvent, true);
  return isStaged;
}

/** @param {Event} event */
function onPasteEvent(event) {
  if (event.type === 'paste') pasteEvent = event;
  else hasInserted = true;
}

/** Returns whether the browser gave up inserting, as it does if its clipboard changes while the page has the event. */
export function endPaste() {
  tellHooks('paste-done');
  const isEditable = focusedElement()?.matches(':read-write') ?? false;
  return pasteEvent !== null && !pasteEvent.defaultPrevented && !hasInserted && isEditable;
}
