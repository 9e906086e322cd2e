// Sends the person's input in order, without letting pointer moves pile up on a slow link.

/** With more moves than this under way, further ones are merged until the daemon has caught up. */
const MAX_UNACKNOWLEDGED = 4;
const DOUBLE_CLICK_MS = 450;
const DOUBLE_CLICK_PX = 6;
export const [ALT, CONTROL, META, SHIFT] = [1, 2, 4, 8];
export const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);

/**
 * The session's browser takes Control where a Mac's takes Command.
 * @param {MouseEvent | KeyboardEvent} event
 */
export function modifiersOf({ altKey, ctrlKey, metaKey, shiftKey }) {
  const meta = IS_APPLE ? CONTROL : META;
  return (altKey ? ALT : 0) | (ctrlKey ? CONTROL : 0) | (metaKey ? meta : 0) | (shiftKey ? SHIFT : 0);
}

export class InputSender {
  hasControl = false;
  #unacknowledged = 0;
  /** @type {Extract<Input, {kind: 'pointer'}> | null} */
  #heldBack = null;
  #lastPress = { at: { x: 0, y: 0 }, time: -Infinity, count: 0 };
  #connection;
  #screen;

  /**
   * @param {import('./connection.js').Connection} connection
   * @param {import('./screen.js').Screen} screen
   */
  constructor(connection, screen) {
    this.#connection = connection;
    this.#screen = screen;
    connection.on('connected', () => ([this.#unacknowledged, this.#heldBack] = [0, null]));
    connection.on('arrived', () => {
      this.#unacknowledged -= 1;
      this.#flush();
    });
    addEventListener('blur', () => this.release());
  }

  /**
   * @param {Point} point In the viewer's window, as for the methods below.
   * @param {number} modifiers
   */
  move(point, modifiers = 0) {
    this.#merge({ name: 'move' }, point, modifiers);
  }

  /**
   * @param {Point} point
   * @param {Point} distance In the page's pixels.
   * @param {number} modifiers
   */
  wheel(point, { x, y }, modifiers = 0) {
    this.#merge({ name: 'wheel', dx: x, dy: y }, point, modifiers);
  }

  /**
   * @param {Point} point
   * @param {number} now When it happened, which on a busy device is well before we hear of it.
   * @param {boolean} right
   * @param {number} modifiers
   */
  press(point, now, right = false, modifiers = 0) {
    const { at, time, count } = this.#lastPress;
    const isNear = Math.hypot(point.x - at.x, point.y - at.y) < DOUBLE_CLICK_PX;
    const isRepeat = isNear && now - time < DOUBLE_CLICK_MS;
    this.#lastPress = { at: point, time: now, count: isRepeat ? (count % 3) + 1 : 1 };
    this.#send(this.#pointer({ name: 'down', right, count: this.#lastPress.count }, point, modifiers));
  }

  /**
   * @param {Point} point
   * @param {number} modifiers
   */
  lift(point, modifiers = 0) {
    this.#send(this.#pointer({ name: 'up', count: this.#lastPress.count }, point, modifiers));
  }

  /** @param {KeyAction} event */
  key(event) {
    this.#send({ kind: 'keyboard', tab: this.#screen.shown.tab, event });
  }

  /** @param {Key} key */
  keystroke(key) {
    this.key({ name: 'down', ...key });
    this.key({ name: 'up', ...key });
  }

  /** @param {string} text */
  paste(text) {
    if (text) this.#send({ kind: 'paste', tab: this.#screen.shown.tab, text });
  }

  /** Lets go of every key and button. */
  release() {
    this.#send({ kind: 'release' });
  }

  /**
   * @param {PointerAction} action
   * @param {Point} point
   * @param {number} modifiers
   * @returns {Extract<Input, {kind: 'pointer'}>}
   */
  #pointer(action, point, modifiers) {
    const event = { action, at: this.#screen.toPage(point), modifiers };
    return { kind: 'pointer', tab: this.#screen.shown.tab, event };
  }

  /**
   * @param {PointerAction} action
   * @param {Point} point
   * @param {number} modifiers
   */
  #merge(action, point, modifiers) {
    if (!this.hasControl || this.#screen.canvas.hidden) return;
    const earlier = this.#heldBack?.event.action;
    if (earlier?.name === 'wheel' && action.name === 'wheel') {
      [action.dx, action.dy] = [action.dx + earlier.dx, action.dy + earlier.dy];
    } else if (earlier?.name === 'wheel') {
      // The wheel's turns would be lost, whereas the next move makes up for this one.
      return;
    }
    this.#heldBack = this.#pointer(action, point, modifiers);
    if (this.#unacknowledged < MAX_UNACKNOWLEDGED) this.#flush();
  }

  #flush() {
    if (this.#heldBack && this.#connection.send({ type: 'input', input: this.#heldBack, acknowledge: true })) {
      this.#unacknowledged += 1;
    }
    this.#heldBack = null;
  }

  /** @param {Input} input */
  #send(input) {
    // A picture that is not shown has no size, and so no place on it means anything.
    if (!this.hasControl || (input.kind === 'pointer' && this.#screen.canvas.hidden)) return;
    this.#flush();
    this.#connection.send({ type: 'input', input });
  }
}
