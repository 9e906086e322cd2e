// Checks that a key reached this frame.
import { keyTarget } from './clipboard.js';
import { matches } from './dom.js';
import { canRunCallbacks } from './timing.js';

let hasReceivedKey = false;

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
