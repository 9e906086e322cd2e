// Draws what the session's browser would show outside its page, where the picture does not reach: dialogs, a select's
// list, date and colour pickers, and file choosers.
import { byId, make, toast } from './dom.js';

const MAX_UPLOAD_BYTES = 20_000_000;
/** A longer list gets a field for narrowing it down. */
const MAX_UNFILTERED_OPTIONS = 12;
const PICKER_TITLES = new Map([['color', 'Choose a colour'], ['time', 'Choose a time']]);

/**
 * @typedef {object} Form
 * @property {number} [id] The daemon's id for a picker or a chooser.
 * @property {string} title
 * @property {Node[]} body
 * @property {string | null} [accept] The label of the main button, or null for none.
 * @property {boolean} [canCancel]
 * @property {(isAccepted: boolean) => boolean | Promise<boolean>} answer Returns whether the prompt is done with.
 */

export class Prompts {
  #dialog = byId('prompt', HTMLDialogElement);
  /**
   * What waits for an answer, most urgent first: the page's dialog, a picker or chooser, and a form of our own.
   * @type {Record<'dialog' | 'prompt' | 'own', Form | null>}
   */
  #waiting = { dialog: null, prompt: null, own: null };
  /** @type {Form | null} */
  #open = null;
  #dialogId = '';
  #send;

  /** @param {import('./connection.js').Connection} connection */
  constructor(connection) {
    this.#send = (/** @type {Input} */ input) => {
      const isSent = connection.send({ type: 'input', input });
      if (!isSent) this.#complain('There is no connection. Try again in a moment.');
      return isSent;
    };
    byId('prompt-form').addEventListener('submit', (event) => (event.preventDefault(), this.#answer(true)));
    byId('prompt-cancel').addEventListener('click', () => this.#answer(false));
    this.#dialog.addEventListener('cancel', (event) => (event.preventDefault(), this.#answer(false)));
    // The browser closes a dialog by itself at a second Escape.
    this.#dialog.addEventListener('close', () => this.#open && !this.#dialog.open && this.#dialog.showModal());
    // An answer that was sent just before the connection dropped may not have arrived, so the dialog is asked again.
    connection.on('connected', () => this.#waiting.dialog === null && (this.#dialogId = ''));
    connection.on('ended', () => {
      this.#waiting = { dialog: null, prompt: null, own: null };
      this.#showMostUrgent();
    });
    connection.on('prompt', (prompt) => {
      // A reconnection repeats the prompt, and the person may have chosen a file in it meanwhile.
      if (prompt && prompt.id === this.#waiting.prompt?.id) return;
      const form = prompt && (prompt.kind === 'files' ? this.#filesForm(prompt) : this.#pickerForm(prompt));
      this.#set('prompt', form);
    });
  }

  /** @param {PageDialog | null} dialog */
  showDialog(dialog) {
    if ((dialog?.id ?? '') === this.#dialogId) return;
    this.#dialogId = dialog?.id ?? '';
    if (!dialog) return this.#set('dialog', null);
    const { id, type, message } = dialog;
    const isLeaving = type === 'beforeunload';
    const field = make('input', { value: dialog.default_prompt ?? '', ariaLabel: 'Your answer' });
    field.hidden = type !== 'prompt';
    this.#set('dialog', {
      title: isLeaving ? 'Leave this page?' : 'The page says',
      body: [make('p', { dir: 'auto' }, isLeaving ? 'Changes that you made may not be saved.' : message), field],
      accept: isLeaving ? 'Leave' : 'OK',
      canCancel: type !== 'alert',
      answer: (accept) => this.#send({ kind: 'answer_dialog', id, accept, text: field.value }),
    });
  }

  /**
   * For a browser that does not let us write to the clipboard, as over plain HTTP.
   * @param {string} text
   */
  offerCopy(text) {
    const field = make('textarea', { value: text, readOnly: true, rows: 4, ariaLabel: 'The copied text' });
    const copy = () => (field.select(), document.execCommand('copy'));
    const answer = (/** @type {boolean} */ isAccepted) => !isAccepted || copy();
    this.#set('own', { title: 'Copy this text', body: [field], accept: 'Copy', answer });
  }

  /** @param {(text: string) => void} paste */
  askForPaste(paste) {
    const field = make('textarea', { rows: 4, ariaLabel: 'The text to paste' });
    const answer = (/** @type {boolean} */ isAccepted) => (isAccepted && paste(field.value), true);
    this.#set('own', { title: 'Paste your text here', body: [field], accept: 'Paste', answer });
  }

  /**
   * @param {Extract<OpenPrompt, {kind: 'picker'}>} prompt
   * @returns {Form}
   */
  #pickerForm({ id, description }) {
    const pick = (/** @type {string | null} */ value) => this.#send({ kind: 'pick', id, value });
    if ('input' in description) {
      const title = description.label || (PICKER_TITLES.get(description.input.type) ?? 'Choose a date');
      const { type, min, max, step, value } = description.input;
      const field = make('input', { type, min, max, step, value, ariaLabel: title });
      return { id, title, body: [field], answer: (isAccepted) => pick(isAccepted ? field.value : null) };
    }
    const title = description.label || 'Choose an option';
    /** @type {string | null} */
    let chosen = null;
    const body = optionList(title, description.options, (index) => {
      chosen = String(index);
      void this.#answer(true);
    });
    return { id, title, body, accept: null, answer: (isAccepted) => pick(isAccepted ? chosen : null) };
  }

  /**
   * @param {Extract<OpenPrompt, {kind: 'files'}>} prompt
   * @returns {Form}
   */
  #filesForm({ id, takesSeveral }) {
    const title = takesSeveral ? 'The page asks for files' : 'The page asks for a file';
    const field = make('input', { type: 'file', multiple: takesSeveral, required: true, ariaLabel: title });
    const answer = async (/** @type {boolean} */ isAccepted) => {
      const chosen = isAccepted ? [...(field.files ?? [])] : [];
      if (chosen.reduce((bytes, { size }) => bytes + size, 0) > MAX_UPLOAD_BYTES) {
        return this.#complain(`The limit is ${MAX_UPLOAD_BYTES / 1e6} MB. Choose less.`);
      }
      const files = await Promise.all(chosen.map(encodeFile)).catch(() => null);
      if (!files) return this.#complain('A file could not be read. Choose it again.');
      if (files.length > 0) toast('Sending to the page…');
      return this.#send({ kind: 'choose_files', id, files });
    };
    return { id, title, body: [field], accept: 'Upload', answer };
  }

  /**
   * @param {'dialog' | 'prompt' | 'own'} kind
   * @param {Form | null} form
   */
  #set(kind, form) {
    this.#waiting[kind] = form;
    this.#showMostUrgent();
  }

  #showMostUrgent() {
    const form = Object.values(this.#waiting).find(Boolean) ?? null;
    if (form === this.#open) return;
    this.#open = form;
    this.#dialog.close();
    if (!form) return;
    byId('prompt-hand-back').hidden = form !== this.#waiting.dialog;
    byId('prompt-title').textContent = form.title;
    byId('prompt-body').replaceChildren(...form.body);
    byId('prompt-accept').textContent = form.accept ?? 'OK';
    byId('prompt-accept').hidden = byId('prompt-accept', HTMLButtonElement).disabled = form.accept === null;
    byId('prompt-cancel').hidden = form.canCancel === false;
    this.#dialog.showModal();
    this.#dialog.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'center' });
  }

  /** @param {boolean} isAccepted */
  async #answer(isAccepted) {
    const form = this.#open;
    if (!form || !(await form.answer(isAccepted))) return;
    for (const kind of /** @type {const} */ (['dialog', 'prompt', 'own'])) {
      if (this.#waiting[kind] === form) this.#set(kind, null);
    }
  }

  /**
   * Keeps the prompt open, with the reason. It returns false for an `answer` to pass on.
   * @param {string} text
   */
  #complain(text) {
    byId('prompt-body').querySelector('[role=alert]')?.remove();
    byId('prompt-body').append(make('p', { role: 'alert' }, text));
    return false;
  }
}

/**
 * @param {string} title
 * @param {PickerOption[]} options
 * @param {(index: number) => void} choose
 */
function optionList(title, options, choose) {
  const list = make('div', { role: 'listbox', ariaLabel: title });
  const buttons = options.map(({ label, group, isSelected, isDisabled }, index) => {
    if (group && group !== options[index - 1]?.group) list.append(make('div', { className: 'quiet' }, group));
    const button = make('button', { type: 'button', role: 'option', dir: 'auto', disabled: isDisabled }, label);
    [button.ariaSelected, button.autofocus, button.onclick] = [String(isSelected), isSelected, () => choose(index)];
    return list.appendChild(button);
  });
  const filter = make('input', { type: 'search', placeholder: 'Filter', ariaLabel: 'Filter' });
  filter.hidden = options.length <= MAX_UNFILTERED_OPTIONS;
  filter.oninput = () => {
    const wanted = filter.value.toLowerCase();
    buttons.forEach((button, index) => (button.hidden = !options[index].label.toLowerCase().includes(wanted)));
  };
  filter.onkeydown = list.onkeydown = (event) => {
    if (event.isComposing) return;
    const usable = buttons.filter((button) => !button.hidden && !button.disabled);
    const now = usable.findIndex((button) => button === document.activeElement);
    const next = new Map([['ArrowDown', now + 1], ['ArrowUp', now - 1]]).get(event.key);
    if (next !== undefined) {
      event.preventDefault();
      usable[next]?.focus();
    } else if (event.key === 'Enter' && event.target === filter) {
      usable.at(0)?.click();
    } else if (/^\S$/u.test(event.key) && event.target !== filter) {
      const startsSo = (/** @type {HTMLElement} */ { innerText }) => innerText.toLowerCase().startsWith(event.key);
      (filter.hidden ? (usable.slice(now + 1).find(startsSo) ?? usable.find(startsSo)) : filter)?.focus();
    }
  };
  return [filter, list];
}

/** @param {File} file */
async function encodeFile(file) {
  const reader = new FileReader();
  await new Promise((resolve, reject) => {
    [reader.onload, reader.onerror] = [resolve, reject];
    reader.readAsDataURL(file);
  });
  return { name: file.name, type: file.type, base64: String(reader.result).split('base64,').at(1) ?? '' };
}
