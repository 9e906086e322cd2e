// What a key press needs to know of the frame.
import { focusedElement, matches } from './dom.js';
import { callbacksRun } from './motion.js';
import { isSecret } from './states.js';

let hasHeardKey = false;

/** The element that would get a key, unless that is in another frame. */
function keyTarget() {
  const focused = focusedElement();
  return document.hasFocus() && focused && !matches(focused, 'iframe, frame, object, embed') ? focused : null;
}

/** Starts listening, and says whether the next key must show up here. An open picker takes keys itself. */
export function expectKey() {
  hasHeardKey = false;
  for (const type of ['keydown', 'keyup']) addEventListener(type, hearKey, true);
  const target = keyTarget();
  return callbacksRun && target !== null && !matches(target, ':is(select, input):is(:open, [list])');
}

export function heardKey() {
  return hasHeardKey;
}

function hearKey() {
  hasHeardKey = true;
}

/** What a copy would take, if this frame has the focus. */
export function selectedText() {
  const target = keyTarget();
  return target && !isSecret(target) ? (getSelection()?.toString() ?? '') : '';
}
