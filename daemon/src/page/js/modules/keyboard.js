// Supports key presses: checks that a key reached this frame, and reads the selection for a copy.
import { focusedElement, matches } from './dom.js';
import { isSecret } from './states.js';
import { canRunCallbacks } from './timing.js';

let hasReceivedKey = false;

/** The element that would receive a key press, or null if the focus is in another frame. */
function keyTarget() {
  const focused = focusedElement();
  return document.hasFocus() && focused && !matches(focused, 'iframe, frame, object, embed') ? focused : null;
}

/**
 * Starts listening for key events, and returns whether the next key press must fire one in this frame. An open native
 * picker consumes keys without firing events.
 */
export function expectKey() {
  hasReceivedKey = false;
  for (const type of ['keydown', 'keyup']) addEventListener(type, onKeyEvent, true);
  const target = keyTarget();
  return canRunCallbacks && target !== null && !matches(target, ':is(select, input):is(:open, [list])');
}

export function receivedKey() {
  return hasReceivedKey;
}

function onKeyEvent() {
  hasReceivedKey = true;
}

/** The text that Control+C would copy. Empty if this frame lacks the focus or the focused field is secret. */
export function selectedText() {
  const target = keyTarget();
  return target && !isSecret(target) ? (getSelection()?.toString() ?? '') : '';
}
