// Serialises the rendered page as HTML for the extractor, with shadow roots flattened and hidden parts left out.
import { attribute, childrenOf, isRendered, matches, tagOf, unclobbered } from './dom.js';
import { drawnText, findEditors } from './editors.js';
import { checkedState, displayValue, isSecret, valueOf } from './states.js';

const MARKUP_ATTRIBUTES = [
  'id', 'class', 'role', 'href', 'src', 'data-src', 'alt', 'width', 'height', 'colspan', 'rowspan', 'start', 'type',
  'name', 'property', 'content', 'itemprop', 'itemtype', 'encoding', 'alttext', 'aria-hidden', 'aria-label',
  'aria-expanded', 'aria-haspopup',
];
const CONTENT_TAGS = new Map([['form', 'div'], ['fieldset', 'div'], ['legend', 'p'], ['label', 'span']]);
const VOID_ELEMENTS = new Set([
  'area', 'base', 'br', 'col', 'embed', 'hr', 'img', 'input', 'link', 'meta', 'source', 'wbr',
]);

/** @param {string} text */
function escapeMarkup(text) {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
}

/**
 * @param {Element} element
 * @param {boolean} asShown
 */
function belongsInMarkup(element, asShown) {
  const tag = tagOf(element);
  if (['head', 'title', 'meta', 'base', 'body', 'br', 'annotation', 'option', 'script'].includes(tag)) return true;
  // Keep hidden tab panels and closed `<details>`, since a reader can open them with one click.
  const oneClickAway = asShown ? 'details *' : '[role=tabpanel], details *, [role=tabpanel] *';
  if (matches(element, oneClickAway)) return tag !== 'style';
  const isTabPanel = asShown && matches(element, '[role=tabpanel]');
  if (isTabPanel && getComputedStyle(element).visibility !== 'visible') return false;
  return isRendered(element) || getComputedStyle(element).display === 'contents';
}

/**
 * Markup for what the page shows but its HTML does not say: a field's value, or indented text. Null for anything else.
 * @param {Element} element
 * @param {Element | undefined} editorInput
 */
function shownMarkup(element, editorInput) {
  const block = (/** @type {string} */ text) => `<pre>\n${escapeMarkup(text)}</pre>`;
  if (editorInput || element instanceof HTMLTextAreaElement) {
    const field = editorInput ?? element;
    return `<div data-shown-field>${block(isSecret(field) ? displayValue(field) : valueOf(field))}</div>`;
  }
  if (element instanceof HTMLInputElement && element.type === 'hidden') return '';
  if (element instanceof HTMLInputElement || element instanceof HTMLSelectElement) {
    const checked = checkedState(element);
    const value = isSecret(element) ? displayValue(element) : valueOf(element);
    return `<span data-shown-field> ${checked === null ? escapeMarkup(value) : checked ? '☑' : '☐'} </span>`;
  }
  if (!(element instanceof HTMLElement) || matches(element, 'pre, pre *, script, head *')) return null;
  if (getComputedStyle(element).whiteSpaceCollapse === 'collapse') return null;
  const text = drawnText(element) ?? unclobbered(element).innerText;
  // Chat messages keep their spacing too, but only text with indented lines needs it.
  const isIndented = /\n[ \t\u00a0]+\S/.test(text) && !unclobbered(element).querySelector('a[href], p, ul, ol, table');
  return isIndented ? block(text) : null;
}

/**
 * @param {number} limit The most characters to return.
 * @param {boolean} asShown Whether to give the page as an agent has left it: with its fields' values, and without the
 * tabs that are not open.
 * @returns {{html: string, isCut: boolean}}
 */
export function renderedHtml(limit, asShown) {
  const editors = asShown ? findEditors() : new Map();
  let html = '<!doctype html>';
  /** @type {(Node | string)[]} */
  const pending = [document.documentElement];
  for (let next; html.length <= limit && (next = pending.pop()); ) {
    if (typeof next === 'string') {
      html += next;
    } else if (next instanceof Text) {
      const script = next.parentNode instanceof HTMLScriptElement ? next.parentNode : null;
      if (!script) html += escapeMarkup(next.data);
      else if (script.type === 'application/ld+json') html += next.data.replaceAll('<', '\\u003c');
    } else if (next instanceof Element && belongsInMarkup(next, asShown)) {
      const element = next;
      const shown = asShown ? shownMarkup(element, editors.get(element)) : null;
      html += shown ?? '';
      if (shown !== null) continue;
      // The extractor takes forms and their labels for boilerplate.
      const tag = (asShown && CONTENT_TAGS.get(tagOf(element))) || tagOf(element);
      const given = MARKUP_ATTRIBUTES.map((name) => [name, attribute(element, name)?.slice(0, 4096)]);
      html += `<${tag}${given.map(([name, value]) => (value ? ` ${name}="${escapeMarkup(value)}"` : '')).join('')}>`;
      if (!VOID_ELEMENTS.has(tag)) pending.push(`</${tag}>`);
      for (const child of childrenOf(element).reverse()) pending.push(child);
    }
  }
  return { html: html.slice(0, limit), isCut: html.length > limit };
}
