// Guards a burst: keystrokes that the daemon sends all at once to a distant browser. Before each stroke we make the
// checks that the daemon would make between keys. The first stroke that fails them is cancelled, with all that follow.
import { listenToHooks, reportToDaemon, tellHooks } from './channel.js';
import { isReadyForNextKey } from './fields.js';

/** A guard expires, so that it cannot cancel later keys if some of its own never arrive. */
const LIFETIME_MS = 10_000;

/**
 * @typedef {object} Burst
 * @property {number} length
 * @property {number} seen The strokes that have ended, cancelled ones included.
 * @property {number} typed
 * @property {number} keysDown A stroke may have Shift around its key.
 * @property {boolean} isHalted
 * @property {number} expiresAt
 */

/** @type {Burst | null} */
let burst = null;
/** @type {AbortController | null} */
let listening = null;

/**
 * Returns false if keys cannot be guarded here, so that they must be sent one by one.
 * @param {number} length
 */
export function beginBurst(length) {
  endBurst();
  if (!tellHooks('guard-keys', 'on')) return false;
  burst = { length, seen: 0, typed: 0, keysDown: 0, isHalted: false, expiresAt: performance.now() + LIFETIME_MS };
  listening = new AbortController();
  listenToHooks('key-ready', (key) => admit(key, false), listening.signal);
  listenToHooks('key-busy', (key) => admit(key, true), listening.signal);
  return true;
}

/**
 * @param {string} key The event's type and its time, which is when it was sent even if a dialog has held it up.
 * @param {boolean} isPageBusy The page has yet to finish with the last key, or has opened a dialog or begun to leave.
 */
function admit(key, isPageBusy) {
  const [type, time] = key.split(' ');
  if (!burst || Number(time) > burst.expiresAt) return true;
  if (type === 'keydown' && burst.keysDown++ === 0) {
    burst.isHalted ||= (isPageBusy && burst.seen > 0) || !isReadyForNextKey();
    // The last stroke may open a dialog or leave the page, after which the daemon could not ask how far we got.
    if (!burst.isHalted && ++burst.typed === burst.length) reportToDaemon('last-stroke');
  }
  if (type === 'keyup' && --burst.keysDown === 0 && ++burst.seen === burst.length) endBurst();
  return !burst.isHalted;
}

/**
 * Stops guarding, and returns how many strokes must not be sent again. That is all of them if some went unseen, since
 * those may have been typed. Reading the field back will tell.
 */
export function endBurst() {
  if (listening) tellHooks('guard-keys', 'off');
  listening?.abort();
  listening = null;
  return (hasBurstArrived() ? burst?.typed : burst?.length) ?? 0;
}

export function hasBurstArrived() {
  return burst !== null && burst.seen === burst.length;
}

export function wasBurstTyped() {
  return hasBurstArrived() && !burst?.isHalted;
}
