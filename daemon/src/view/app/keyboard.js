// Keys, input methods, a phone's keyboard and the clipboard. All of them need a real text field, so an invisible one
// has the focus while the person uses the page.
import { byId, toast } from './dom.js';
import { ALT, CONTROL, IS_APPLE, SHIFT, modifiersOf } from './input.js';

/** The field always holds this, since a phone's keyboard reports no Backspace in an empty field. */
const PADDING = ' ';
/** The key code of every key that an input method or a phone's keyboard handles by itself. */
const COMPOSING = 229;
const KEY_V = 86;
const BACKSPACE = { key: 'Backspace', code: 'Backspace', keyCode: 8 };
const TAB = { key: 'Tab', code: 'Tab', keyCode: 9 };
const COPY = { key: 'c', code: 'KeyC', keyCode: 67, modifiers: CONTROL };
const CONTROL_KEY = { key: 'Control', code: 'ControlLeft', keyCode: 17 };
/** A Mac's Command and an arrow go to the end of the line or the text. Each entry has a key and its modifiers. */
const APPLE_JUMPS = new Map([
  ['ArrowLeft', { key: 'Home', code: 'Home', keyCode: 36, modifiers: 0 }],
  ['ArrowRight', { key: 'End', code: 'End', keyCode: 35, modifiers: 0 }],
  ['ArrowUp', { key: 'Home', code: 'Home', keyCode: 36, modifiers: CONTROL }],
  ['ArrowDown', { key: 'End', code: 'End', keyCode: 35, modifiers: CONTROL }],
]);
const WORD_KEYS = ['ArrowLeft', 'ArrowRight', 'Backspace', 'Delete'];
export const TOUCH_SCREEN = matchMedia('(pointer: coarse)');

export class Keyboard {
  #field = byId('keys', HTMLInputElement);
  #isComposing = false;
  #isOverPassword = false;
  /** @type {Map<string, Key>} The keys that the page has been told are down, by their codes. */
  #down = new Map();
  #input;

  /**
   * @param {import('./connection.js').Connection} connection
   * @param {import('./input.js').InputSender} input
   * @param {import('./prompts.js').Prompts} prompts
   */
  constructor(connection, input, prompts) {
    this.#input = input;
    const field = this.#field;
    field.addEventListener('focus', () => this.#reset());
    field.addEventListener('blur', () => this.#releaseKeys());
    field.addEventListener('keydown', (event) => this.#keyDown(event));
    field.addEventListener('keyup', (event) => this.#keyUp(event));
    field.addEventListener('input', () => this.#edited());
    field.addEventListener('compositionstart', () => (this.#isComposing = true));
    field.addEventListener('compositionupdate', ({ data }) => input.key({ name: 'compose', text: data }));
    field.addEventListener('compositionend', ({ data }) => {
      this.#isComposing = false;
      input.key({ name: 'commit', text: data });
      this.#reset();
    });
    field.addEventListener('paste', (event) => {
      event.preventDefault();
      input.paste(event.clipboardData?.getData('text/plain') ?? '');
    });
    // A password field keeps a phone's keyboard from learning the password.
    connection.on('hover', (hover) => {
      this.#isOverPassword = hover?.isPassword ?? false;
      if (TOUCH_SCREEN.matches && hover?.hasNewFocus && !this.#isComposing) this.#chooseType();
    });
    connection.on('copied', async (text) => {
      try {
        await navigator.clipboard.writeText(text);
        toast('Copied to your clipboard.');
      } catch {
        prompts.offerCopy(text);
      }
    });
    const paste = async () => {
      try {
        input.paste(await navigator.clipboard.readText());
      } catch {
        prompts.askForPaste((text) => input.paste(text));
      }
    };
    const buttons = {
      'show-keyboard': () => this.focus(true),
      'press-tab': () => input.keystroke(TAB),
      copy: () => input.keystroke(COPY),
      paste,
    };
    for (const [id, act] of Object.entries(buttons)) {
      byId(id).addEventListener('click', () => (this.finishComposing(), act()));
      // If the button took the focus, a phone's keyboard would close.
      byId(id).addEventListener('mousedown', (event) => event.preventDefault());
    }
  }

  /** @param {boolean} isEnabled */
  enable(isEnabled) {
    this.#field.hidden = byId('extra-keys').hidden = !isEnabled;
  }

  /**
   * @param {boolean} opensKeyboard Whether a phone should show its keyboard.
   * @param {Point} [point] Where the person pressed. An input method shows its choices there.
   */
  focus(opensKeyboard, point) {
    const field = this.#field;
    // Leaving the field makes an input method finish its text, and a phone show another kind of keyboard.
    if (this.#isComposing || TOUCH_SCREEN.matches) field.blur();
    field.inputMode = TOUCH_SCREEN.matches && !opensKeyboard ? 'none' : 'text';
    if (TOUCH_SCREEN.matches) this.#chooseType();
    const frame = byId('browser').getBoundingClientRect();
    if (point) [field.style.left, field.style.top] = [`${point.x - frame.x}px`, `${point.y - frame.y}px`];
    field.focus({ preventScroll: true });
  }

  /** Call this before any input that could move the page's focus. The unfinished text would otherwise follow it. */
  finishComposing() {
    if (!this.#isComposing) return;
    this.#field.blur();
    this.#field.focus({ preventScroll: true });
  }

  #chooseType() {
    this.#field.type = this.#isOverPassword ? 'password' : 'text';
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const { key, code, keyCode, location, repeat } = event;
    if (event.isComposing || keyCode === COMPOSING || ['Dead', 'Unidentified', 'Process'].includes(key)) return;
    let modifiers = modifiersOf(event);
    // The browser answers these with a paste event, which alone has the clipboard's text.
    if ((modifiers & ~SHIFT) === CONTROL && keyCode === KEY_V) return;
    if (modifiers === SHIFT && key === 'Insert') return;
    event.preventDefault();
    if (key === 'F6') return byId('zoom-out').focus();
    if (key === 'Escape' && modifiers === SHIFT) return byId('note').focus();
    const jump = IS_APPLE && event.metaKey ? APPLE_JUMPS.get(key) : undefined;
    if (jump) return this.#input.keystroke({ ...jump, modifiers: jump.modifiers | (modifiers & SHIFT) });
    // A Mac's Option moves by words, as Control does in the session's browser.
    if (IS_APPLE && modifiers & ALT && WORD_KEYS.includes(key)) modifiers = (modifiers & SHIFT) | CONTROL;
    // AltGr, and a Mac's Option, choose a character and make no shortcut.
    const isShifted = event.getModifierState('AltGraph') || (IS_APPLE && (modifiers & ~SHIFT) === ALT);
    if (isShifted && [...key].length === 1) modifiers &= SHIFT;
    const named = IS_APPLE && key === 'Meta' ? CONTROL_KEY : { key, code, keyCode };
    this.#down.set(code, { ...named, location });
    this.#input.key({ name: 'down', ...named, location, modifiers, repeat });
  }

  /** @param {KeyboardEvent} event */
  #keyUp(event) {
    const key = this.#down.get(event.code);
    this.#down.delete(event.code);
    if (key) this.#input.key({ name: 'up', ...key, modifiers: modifiersOf(event) });
    // A Mac reports no release for a key that was pressed with Command.
    if (IS_APPLE && event.key === 'Meta') this.#releaseKeys();
  }

  #releaseKeys() {
    for (const key of this.#down.values()) this.#input.key({ name: 'up', ...key });
    this.#down.clear();
  }

  /** For text that came with no keys: from a phone's keyboard, an emoji picker or a password manager. */
  #edited() {
    const { value } = this.#field;
    if (this.#isComposing || value === PADDING) return;
    if (value === '') this.#input.keystroke(BACKSPACE);
    else this.#input.key({ name: 'text', text: value.startsWith(PADDING) ? value.slice(PADDING.length) : value });
    this.#reset();
  }

  #reset() {
    this.#field.value = PADDING;
    this.#field.setSelectionRange(PADDING.length, PADDING.length);
  }
}
