// Serialises the rendered page as HTML for the extractor, with shadow roots flattened and hidden parts left out.
import { attribute, childrenOf, isRendered, matches, tagOf } from './dom.js';

const MARKUP_ATTRIBUTES = [
  'id', 'class', 'role', 'href', 'src', 'data-src', 'alt', 'width', 'height', 'colspan', 'rowspan', 'start', 'type',
  'name', 'property', 'content', 'itemprop', 'itemtype', 'encoding', 'alttext', 'aria-hidden', 'aria-label',
  'aria-expanded', 'aria-haspopup',
];
const VOID_ELEMENTS = new Set([
  'area', 'base', 'br', 'col', 'embed', 'hr', 'img', 'input', 'link', 'meta', 'source', 'wbr',
]);

/** @param {string} text */
function escapeMarkup(text) {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
}

/** @param {Element} element */
function belongsInMarkup(element) {
  const tag = tagOf(element);
  if (['head', 'title', 'meta', 'base', 'body', 'br', 'annotation', 'option', 'script'].includes(tag)) return true;
  // Keep hidden tab panels and closed `<details>`, since a reader can open them with one click.
  if (matches(element, '[role=tabpanel], details *, [role=tabpanel] *')) return tag !== 'style';
  return isRendered(element) || getComputedStyle(element).display === 'contents';
}

/**
 * @param {number} limit The most characters to return.
 * @returns {{html: string, isCut: boolean}}
 */
export function renderedHtml(limit) {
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
    } else if (next instanceof Element && belongsInMarkup(next)) {
      const [element, tag] = [next, tagOf(next)];
      const given = MARKUP_ATTRIBUTES.map((name) => [name, attribute(element, name)?.slice(0, 4096)]);
      html += `<${tag}${given.map(([name, value]) => (value ? ` ${name}="${escapeMarkup(value)}"` : '')).join('')}>`;
      if (!VOID_ELEMENTS.has(tag)) pending.push(`</${tag}>`);
      for (const child of childrenOf(element).reverse()) pending.push(child);
    }
  }
  return { html: html.slice(0, limit), isCut: html.length > limit };
}
