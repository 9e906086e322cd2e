// Waiting for the page's next task or frame, and detecting animations that are still running.
import { askHooks, tellHooks } from './channel.js';
import { ancestorsOf, animationsOf } from './dom.js';

/** Properties whose animation moves an element. */
const MOTION_PROPERTIES = new RegExp(
  '^(?:transform|translate|scale|rotate|top|left|right|bottom|inset|margin|offsetDistance)' +
    '|(?:^|min|max)(?:width|height)$',
  'i',
);
/** Properties whose animation changes what a snapshot holds. */
const VISIBILITY_PROPERTIES = /^(?:opacity|visibility|display|contentVisibility|gridTemplate)/;
const MAX_AWAITED_ANIMATION_MS = 500;

/** Whether callbacks run in this frame. A sandboxed frame without `allow-scripts` runs none, not even ours. */
export const canRunCallbacks = (() => {
  let ran = false;
  const probe = new EventTarget();
  probe.addEventListener('probe', () => (ran = true));
  probe.dispatchEvent(new Event('probe'));
  return ran && matchMedia('(scripting: enabled)').matches;
})();

/**
 * Resolves after the tasks that are already queued, such as a form's submission.
 * @returns {Promise<void> | void}
 */
export function nextTask() {
  if (canRunCallbacks) return new Promise((resolve) => setTimeout(resolve));
}

/**
 * Resolves after the next animation frame, in which scroll events and observers fire. Off-screen iframes get no
 * animation frames, so a timer is the fallback.
 * @param {number} limitMs
 * @returns {Promise<boolean> | void} Whether the frame came.
 */
export function nextFrame(limitMs = 100) {
  if (!canRunCallbacks) return;
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve, 0, true));
    setTimeout(resolve, limitMs, false);
  });
}

/** Whether the page has timers or requests under way that a call would wait for. */
export function hasPendingWork() {
  let isBusy = false;
  askHooks('work', () => (isBusy = true));
  return isBusy;
}

let hadPendingAnimation = false;

/** Lets queued tasks run, then returns whether a short animation is still showing, hiding or moving content. */
export async function hasPendingAnimation() {
  await nextTask();
  const isAwaited = (/** @type {Animation} */ animation) => {
    const left = timeLeft(animation);
    const matters = () =>
      (animates(animation, VISIBILITY_PROPERTIES) || animates(animation, MOTION_PROPERTIES)) &&
      !isDecorative(animation);
    return left > 0 && left <= MAX_AWAITED_ANIMATION_MS && matters();
  };
  const wasBefore = hadPendingAnimation;
  hadPendingAnimation = document.getAnimations().some(isAwaited);
  // `animationend` and `transitionend` fire with the next frame, so wait for that frame.
  if (wasBefore && !hadPendingAnimation) await nextFrame();
  return hadPendingAnimation;
}

/**
 * Whether an animation is moving the element or an ancestor. Infinite animations are ignored, as waiting cannot help.
 * @param {Element} element
 */
export function isMoving(element) {
  const isRunningMotion = (/** @type {Animation} */ animation) =>
    timeLeft(animation) > 0 && timeLeft(animation) < Infinity && animates(animation, MOTION_PROPERTIES);
  return ancestorsOf(element).some((outer) => animationsOf(outer).some(isRunningMotion));
}

/** @param {Animation} animation */
function timeLeft({ effect, playState, timeline }) {
  const timing = playState === 'running' && timeline === document.timeline ? effect?.getComputedTiming() : undefined;
  return timing ? Number(timing.endTime) - Number(timing.localTime) : 0;
}

/**
 * @param {Animation} animation
 * @param {RegExp} properties
 */
function animates({ effect }, properties) {
  const frames = effect instanceof KeyframeEffect ? effect.getKeyframes() : [];
  return frames.some((frame) => Object.keys(frame).some((property) => properties.test(property)));
}

/**
 * Whether an animation affects only decoration that snapshots do not show, such as a ripple or an underline.
 * @param {Animation} animation
 */
function isDecorative({ effect }) {
  const target = effect instanceof KeyframeEffect && !effect.pseudoElement ? effect.target : null;
  return !target || (!target.firstElementChild && !target.textContent?.trim()) || target instanceof SVGElement;
}

/** Tells the work tracker to stop waiting for pending timers and requests, which belong to an earlier call. */
export function ignorePendingWork() {
  tellHooks('ignore-work');
}

/**
 * Resolves when `target` gets the event, or after the time limit.
 * @param {EventTarget} target
 * @param {string} type
 * @param {number} limitMs
 * @returns {Promise<unknown> | void}
 */
export function nextEvent(target, type, limitMs) {
  if (!canRunCallbacks) return;
  return new Promise((resolve) => {
    target.addEventListener(type, resolve, { capture: true, once: true, signal: AbortSignal.timeout(limitMs) });
    setTimeout(resolve, limitMs);
  });
}

/**
 * Makes a function remember its results until our task ends. The page cannot change before then.
 * @template K, V
 * @param {(key: K) => V} compute
 * @returns {(key: K) => V}
 */
export function oncePerTask(compute) {
  /** @type {Map<K, V>} */
  const results = new Map();
  return (key) => {
    if (results.has(key)) return /** @type {V} */ (results.get(key));
    // A promise's callback runs even in a frame whose scripts are off, where `queueMicrotask` does nothing.
    if (results.size === 0) Promise.resolve().then(() => results.clear());
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}
