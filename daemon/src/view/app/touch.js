// Fingers on the picture. The session's pages are laid out for a mouse, so a finger is turned into one: a tap clicks, a
// swipe scrolls, and two fingers zoom. A finger presses the button if it rests, goes sideways, or begins on something
// that looks made for dragging.
import { pointOf } from './mouse.js';

const TAP_PX = 8;
const HOLD_MS = 350;
/** How long a swipe waits to hear from the page what is under the finger. */
const HOVER_WAIT_MS = 200;
/** A tap still opens the keyboard if the page says this much later that it hit a text field. */
const LATE_HOVER_MS = 1500;

/**
 * @typedef {object} Gesture
 * @property {'undecided' | 'drag' | 'scroll' | 'pinch'} kind
 * @property {Point} start
 * @property {Point} last Where the finger was when the gesture last had an effect.
 * @property {number} began
 * @property {boolean} hasMoved
 */

/**
 * @param {import('./connection.js').Connection} connection
 * @param {import('./screen.js').Screen} screen
 * @param {import('./input.js').InputSender} input
 * @param {import('./keyboard.js').Keyboard} keyboard
 */
export function followTouch(connection, screen, input, keyboard) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  /** @type {Gesture | null} */
  let gesture = null;
  /** @type {Hover | null} */
  let hover = null;
  let lastTap = { point: { x: -Infinity, y: 0 }, time: -Infinity };
  let holdTimer = 0;

  connection.on('hover', (reported) => {
    // A code editor gives the focus to a hidden field, so only that report tells that it takes text.
    const isNews = !hover || (reported?.hasNewFocus && !hover.takesText);
    const isLate = isNews && !gesture && performance.now() - lastTap.time < LATE_HOVER_MS;
    if (isLate && reported?.takesText) keyboard.focus(true);
    if (reported?.hasNewFocus && hover) return;
    hover = reported;
    // Only a keyword is taken, since a cursor can also be an image's URL.
    screen.canvas.style.cursor = /^[a-z-]+$/.test(hover?.cursor ?? '') ? (hover?.cursor ?? '') : '';
  });

  /**
   * @param {'pointerdown' | 'pointermove' | 'pointerup' | 'pointercancel'} type
   * @param {(id: number, point: Point, time: number) => void} listener
   */
  const on = (type, listener) =>
    screen.canvas.addEventListener(type, (event) => {
      if (event.pointerType === 'touch') listener(event.pointerId, pointOf(event), event.timeStamp);
    });

  on('pointerdown', (id, point, time) => {
    if (!input.hasControl) return;
    fingers.set(id, point);
    if (gesture) {
      if (gesture.kind === 'drag') input.release();
      gesture.kind = 'pinch';
      return;
    }
    // An iPhone opens its keyboard only during the tap, when a slow link has brought no report yet. A second tap on the
    // same place can use the report that came for the first.
    if (distance(point, lastTap.point) > 2 * TAP_PX) hover = null;
    /** @type {Gesture} */
    const begun = { kind: 'undecided', start: point, last: point, began: time, hasMoved: false };
    gesture = begun;
    keyboard.finishComposing();
    input.move(point);
    clearTimeout(holdTimer);
    holdTimer = setTimeout(() => {
      if (gesture === begun && begun.kind === 'undecided' && !begun.hasMoved) grab(begun);
    }, HOLD_MS);
  });

  on('pointermove', (id, point, time) => {
    const before = fingers.get(id);
    if (!gesture || !before) return;
    fingers.set(id, point);
    if (gesture.kind === 'pinch') return pinch(before, point, [...fingers.values()].find((other) => other !== point));
    gesture.hasMoved ||= distance(gesture.start, point) > TAP_PX;
    advance(gesture, point, hover !== null || time - gesture.began > HOVER_WAIT_MS);
  });

  on('pointerup', (id, point) => {
    if (!gesture || !fingers.delete(id)) return;
    advance(gesture, point, true);
    if (gesture.kind === 'undecided') grab(gesture);
    if (gesture.kind === 'drag') letGo(gesture, point);
    if (fingers.size === 0) gesture = null;
  });

  on('pointercancel', (id) => {
    fingers.delete(id);
    if (gesture?.kind === 'drag') input.release();
    if (fingers.size === 0) gesture = null;
  });

  /** @param {Gesture} current */
  function grab(current) {
    current.kind = 'drag';
    input.press(current.start, current.began);
  }

  /**
   * @param {Gesture} current
   * @param {Point} point
   */
  function letGo({ start, hasMoved }, point) {
    input.lift(hasMoved ? point : start);
    if (hasMoved) return;
    keyboard.focus(hover?.takesText ?? false, start);
    lastTap = { point: start, time: performance.now() };
  }

  /**
   * @param {Gesture} current
   * @param {Point} point
   * @param {boolean} mustDecide
   */
  function advance(current, point, mustDecide) {
    const { start, last, hasMoved } = current;
    if (current.kind === 'undecided' && hasMoved) {
      const isSideways = Math.abs(point.x - start.x) > Math.abs(point.y - start.y);
      // In a zoomed picture, a sideways swipe is more likely meant to move the picture.
      const isSlide = isSideways && (!screen.isZoomed || hover?.cursor === 'pointer');
      if (isSlide || hover?.takesDrags) {
        grab(current);
      } else if (mustDecide) {
        current.kind = 'scroll';
      }
    }
    if (current.kind === 'drag' && hasMoved) input.move(point);
    if (current.kind === 'scroll') {
      const rest = screen.panBy({ x: last.x - point.x, y: last.y - point.y });
      if (rest.x || rest.y) input.wheel(start, { x: rest.x * screen.scale, y: rest.y * screen.scale });
    }
    if (current.kind !== 'undecided') current.last = point;
  }

  /**
   * @param {Point} before Where the finger that moved was.
   * @param {Point} now
   * @param {Point | undefined} other
   */
  function pinch(before, now, other) {
    if (!other) return;
    screen.panBy({ x: (before.x - now.x) / 2, y: (before.y - now.y) / 2 });
    const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
    screen.zoomBy(distance(now, other) / Math.max(distance(before, other), 1), middle);
  }
}

/**
 * @param {Point} one
 * @param {Point} other
 */
function distance(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y);
}
