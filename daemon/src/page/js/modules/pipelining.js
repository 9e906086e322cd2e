// Answers questions that the daemon sends together with its input, to save a round trip to a distant browser. Input and
// questions reach the page by different routes, so each question first waits for its input. An answer of null makes the
// daemon ask again in the ordinary way.
import { readField } from './fields.js';
import { endBurst, hasBurstArrived, wasBurstTyped } from './key-burst.js';
import { messagesSoFar } from './messages.js';
import { afterPress, clickOutcome, hasPressArrived, hasReleaseArrived } from './pointer.js';
import { canRunCallbacks, hasPendingAnimation, hasPendingWork, nextFrame, nextTask } from './timing.js';

/** The page may keep an input's event from us, or another frame may get it. */
const ARRIVAL_TIMEOUT_MS = 500;

/**
 * For each kind of action, when its last input has arrived and what is read afterwards. Reading changes nothing, since
 * the daemon may not use the answer.
 * @type {Record<string, [() => boolean, () => unknown]>}
 */
const ACTIONS = {
  click: [hasReleaseArrived, clickOutcome],
  burst: [wasBurstTyped, readField],
  typing: [() => true, readField],
  other: [() => true, () => null],
};

/** @param {() => boolean} hasArrived It is asked in a task of our own, when the page has finished with the input. */
async function arrives(hasArrived) {
  for (const giveUp = performance.now() + ARRIVAL_TIMEOUT_MS; canRunCallbacks && performance.now() < giveUp; ) {
    await nextTask();
    if (hasArrived()) return true;
  }
  return false;
}

export async function afterAwaitedPress() {
  if (!(await arrives(hasPressArrived))) return null;
  // A timer that the press has set may move the target, and may be queued behind ours.
  await nextTask();
  return afterPress();
}

export async function afterAwaitedBurst() {
  return (await arrives(hasBurstArrived)) ? endBurst() : null;
}

/**
 * Waits here for what `settle` in the daemon waits for, and then reads all that the action's result needs.
 * @param {string} action
 * @param {number} limitMs
 */
export async function awaitOutcome(action, limitMs) {
  const [hasArrived, read] = ACTIONS[action];
  if (!(await arrives(hasArrived))) return null;
  for (const giveUp = performance.now() + limitMs; performance.now() < giveUp; ) {
    if (hasPendingWork()) await nextTask();
    else if (await hasPendingAnimation()) await nextFrame();
    else if (!hasPendingWork()) return { title: document.title, said: messagesSoFar(), reading: read() };
  }
  return null;
}
