// Reports what the page copies, and keeps it from pasting what another session copied. Runs in the page's own world.
import { apply, hook, nativeSetTimeout, stringify, then } from './hook.js';

/** This is one over the daemon's limit, so that the daemon sees a longer copy as too long. */
const MAX_REPORT_CHARS = 4_000_001;

/**
 * @param {import('./work.js').WorkTracker} tracker
 * @param {import('./hook.js').Channel} channel
 */
export function hookClipboard(tracker, channel) {
  /** @param {Record<string, string>} formats The content by media type. */
  const copied = (formats) => tracker.report(`copy ${stringify(formats)}`.slice(0, MAX_REPORT_CHARS));
  hookCopyEvents(copied);
  if (typeof Clipboard === 'function') hookAsyncClipboard(tracker, copied);

  // The browser has one clipboard. The daemon puts the session's content there just before a paste, but a page of
  // another session could overwrite it in between. This listener runs before any of the page's.
  /** @type {string | null} */
  let expected = null;
  channel.on('expect-paste', (text) => (expected = text));
  channel.on('paste-done', () => (expected = null));
  addEventListener('paste', (event) => {
    if (expected === null || !event.isTrusted || event.clipboardData?.getData('text/plain') === expected) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    tracker.report('paste-cancelled');
  }, true);
}

/**
 * Covers Control+C, Control+X and `execCommand('copy')`.
 * @param {(formats: Record<string, string>) => void} copied
 */
function hookCopyEvents(copied) {
  /** @type {WeakMap<DataTransfer, Record<string, string>>} */
  const given = new WeakMap();
  hook(DataTransfer.prototype, 'setData', (call, [type, data], transfer) => {
    const formats = given.get(transfer);
    if (formats) formats[/^text$/i.test(type) ? 'text/plain' : String(type).toLowerCase()] = String(data);
    return call();
  });
  const onCopy = (/** @type {ClipboardEvent} */ event) => {
    if (!event.isTrusted || !event.clipboardData) return;
    /** @type {Record<string, string>} */
    const formats = {};
    given.set(event.clipboardData, formats);
    // The page's listeners may change the selection, so it is read again after those of each node.
    let selected = selectedFormats();
    const reread = () => {
      if (String(getSelection()) !== selected['text/plain']) selected = selectedFormats();
    };
    const path = event.composedPath();
    for (const node of path) node.addEventListener(event.type, reread);
    nativeSetTimeout(() => {
      for (const node of path) node.removeEventListener(event.type, reread);
      const result = event.defaultPrevented ? formats : selected;
      if (Object.keys(result).length > 0) copied(result);
    });
  };
  addEventListener('copy', onCopy, true);
  addEventListener('cut', onCopy, true);
}

/** @returns {Record<string, string>} */
function selectedFormats() {
  let field = document.activeElement;
  while (field?.shadowRoot?.activeElement) field = field.shadowRoot.activeElement;
  const selection = getSelection();
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const isSecret = field instanceof HTMLInputElement && (/password/.test(field.type + field.autocomplete) ||
    getComputedStyle(field).getPropertyValue('-webkit-text-security') !== 'none');
  const text = isSecret ? '' : String(selection);
  if (!text || !selection?.rangeCount) return {};
  if (isField) return { 'text/plain': text };
  const { body } = document.implementation.createHTMLDocument();
  body.append(selection.getRangeAt(0).cloneContents());
  return body.firstElementChild ? { 'text/plain': text, 'text/html': body.innerHTML } : { 'text/plain': text };
}

/**
 * @param {import('./work.js').WorkTracker} tracker
 * @param {(formats: Record<string, string>) => void} copied
 */
function hookAsyncClipboard(tracker, copied) {
  /**
   * The browser's own call is still made, for a person who uses the same window. It may be refused, since we deny
   * permission prompts, but the copy has reached the session's clipboard by then.
   * @param {() => Promise<void>} call
   * @param {() => Promise<Record<string, string>>} read
   */
  const write = (call, read) => {
    // A page may not replace the clipboard unless the agent has just acted in it.
    if (!navigator.userActivation.isActive) return call();
    const work = tracker.start(() => 'copy', null);
    apply(then, call(), [null, () => {}]);
    return tracker.follow(apply(then, read(), [copied]), work);
  };
  hook(Clipboard.prototype, 'writeText', (call, [text]) => write(call, async () => ({ 'text/plain': String(text) })));
  hook(Clipboard.prototype, 'write', (call, [items]) =>
    write(call, async () => {
      /** @type {Record<string, string>} */
      const formats = {};
      for (const type of items[0].types) {
        if (type.startsWith('text/')) formats[type] = await (await items[0].getType(type)).text();
      }
      return formats;
    }),
  );
}
