// Letting the page take a turn, and telling whether it is still moving.
import { animationsOf, lineOf } from './dom.js';

/** Properties whose animation moves an element. */
const MOVES = /^(?:transform|translate|scale|rotate|top|left|right|bottom|inset|margin|offsetDistance)|(?:^|min|max)(?:width|height)$/i;
/** Properties whose animation changes what a snapshot holds. */
const REVEALS = /^(?:opacity|visibility|display|contentVisibility|gridTemplate)/;
const LONGEST_AWAITED_MS = 500;

/** A sandboxed frame without `allow-scripts` runs no callbacks, not even ours. */
export const callbacksRun = (() => {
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
export function nextTurn() {
  if (callbacksRun) return new Promise((resolve) => setTimeout(resolve));
}

/**
 * Resolves after the next frame, in which scroll events and observers fire. Frames that are out of
 * sight are not drawn, hence the timer.
 * @returns {Promise<unknown> | void}
 */
export function nextFrame() {
  if (!callbacksRun) return;
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

let wasRevealing = false;

/** Takes a turn, and says whether a short animation is still showing or hiding something. */
export async function isRevealing() {
  await nextTurn();
  const isAwaited = (/** @type {Animation} */ animation) => {
    const left = timeLeft(animation);
    const matters = () => (animates(animation, REVEALS) || animates(animation, MOVES)) && !isOrnament(animation);
    return left > 0 && left <= LONGEST_AWAITED_MS && matters();
  };
  const wasBefore = wasRevealing;
  wasRevealing = document.getAnimations().some(isAwaited);
  // The event that an animation has ended comes with the next frame.
  if (wasBefore && !wasRevealing) await nextFrame();
  return wasRevealing;
}

/**
 * Whether an element is on its way somewhere. One that moves forever will never be stiller.
 * @param {Element} element
 */
export function isMoving(element) {
  const isUnderWay = (/** @type {Animation} */ animation) =>
    timeLeft(animation) > 0 && timeLeft(animation) < Infinity && animates(animation, MOVES);
  return lineOf(element).some((outer) => animationsOf(outer).some(isUnderWay));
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
 * Ripples, underlines and the like hold nothing that a snapshot shows.
 * @param {Animation} animation
 */
function isOrnament({ effect }) {
  const target = effect instanceof KeyframeEffect && !effect.pseudoElement ? effect.target : null;
  return !target || (!target.firstElementChild && !target.textContent?.trim()) || target instanceof SVGElement;
}

/**
 * Tells the work tracker that whatever is under way belongs to an earlier call.
 * @param {string} channel
 */
export function forgetWork(channel) {
  dispatchEvent(new Event(channel));
}
