// Accessible names, by the W3C's rules as Chromium applies them.
import { internals } from './devtools.js';
import { attribute, childrenOf, clip, collapseWhitespace, isRendered, contentsOf, rootOf, tagOf } from './dom.js';
import { mayGenerateText } from './generated.js';
import { CONTROL_ROLES, roleOf, setOf } from './roles.js';
import { valueInName } from './states.js';

const NAMED_BY_CONTENT = setOf(`button checkbox link menuitem menuitemcheckbox menuitemradio option radio switch tab
  treeitem`);
const NAMED_BY_VALUE = setOf('combobox listbox searchbox slider spinbutton textbox');
/** Containers, such as a submenu, whose content is left out of the name of the element around them. */
const NOT_PART_OF_A_NAME = setOf('group menu menubar tree dialog iframe');
const CAPTION_TAGS = new Map(Object.entries({ fieldset: 'legend', table: 'caption', svg: 'title' }));
export const NEVER_RENDERED = setOf('script style template head title desc defs metadata symbol clipPath mask');

/**
 * @typedef {object} NameContext
 * @property {Set<Element>} seen The elements that have already contributed to this name.
 * @property {boolean} referenced Whether we came through `aria-labelledby`, which is followed only one level.
 * @property {boolean} includeHidden Whether `aria-labelledby` pointed to a hidden element, whose text then counts.
 */

/**
 * @param {Element} element
 * @param {string} role
 */
export function nameOf(element, role) {
  /** @type {NameContext} */
  const context = { seen: new Set([element]), referenced: false, includeHidden: false };
  return (
    collapseWhitespace(authorName(element, context)) ||
    (NAMED_BY_CONTENT.has(role) ? collapseWhitespace(contentText(element, getComputedStyle(element), context)) : '') ||
    collapseWhitespace(attribute(element, 'title') ?? '') ||
    placeholderOf(element)
  );
}

/** @param {Element} element */
export function placeholderOf(element) {
  return collapseWhitespace(attribute(element, 'placeholder') ?? attribute(element, 'aria-placeholder') ?? '');
}

/**
 * Describes an element for an error message, such as `button "Save"`.
 * @param {Element} element
 */
export function describe(element) {
  const role = roleOf(element);
  const id = attribute(element, 'id');
  const context = { seen: new Set([element]), referenced: false, includeHidden: false };
  // The text in a field is its value, not its name.
  const isField = /^(?:combobox|listbox|textbox)$/.test(role);
  const text = nameOf(element, role) ||
    (isField ? '' : collapseWhitespace(contentText(element, getComputedStyle(element), context)));
  const kind = role || `<${tagOf(element)}${id ? ` id=${clip(id, 30)}` : ''}>`;
  return text ? `${kind} ${JSON.stringify(clip(text, 80))}` : kind;
}

/**
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
export function labelsOf(element) {
  const labels = element instanceof HTMLFormElement || !('labels' in element) ? null : element.labels;
  return labels instanceof NodeList ? [.../** @type {NodeListOf<HTMLLabelElement>} */ (labels)] : [];
}

/**
 * The name that the author gave, as opposed to the element's content.
 * @param {Element} element
 * @param {NameContext} context
 * @returns {string}
 */
function authorName(element, context) {
  const ids = context.referenced ? null : attribute(element, 'aria-labelledby');
  return (
    (ids && referencedName(element, ids)) ||
    attribute(element, 'aria-label')?.trim() ||
    internals.get(element)?.name ||
    nativeName(element, context)
  );
}

/**
 * @param {Element} element
 * @param {string} ids
 */
function referencedName(element, ids) {
  const labellers = ids.split(/\s+/).flatMap((id) => rootOf(element).getElementById(id) ?? []);
  const parts = labellers.map((labeller) => {
    // A field that lists itself adds its own label, and not its value.
    if (labeller === element && NAMED_BY_VALUE.has(roleOf(element))) return attribute(element, 'aria-label') ?? '';
    const includeHidden =
      !isRendered(labeller, { visibilityProperty: true }) || attribute(labeller, 'aria-hidden') === 'true';
    return textAlternative(labeller, {
      seen: new Set(labeller === element ? [] : [element]),
      referenced: true,
      includeHidden,
    });
  });
  // A field that lists itself beside its label would otherwise have that label twice.
  const listsItself = labellers.some((labeller) => labeller === element);
  const distinct = listsItself ? [...new Set(parts.map(collapseWhitespace))] : parts;
  return distinct.join(' ').trim();
}

/**
 * @param {Element} element
 * @param {NameContext} context
 * @returns {string}
 */
function nativeName(element, context) {
  const labels = labelsOf(element);
  const labelled = labels.length > 0 && labels.map((label) => textAlternative(label, context)).join(' ').trim();
  if (labelled) return labelled;
  if (element instanceof HTMLInputElement) {
    const value = attribute(element, 'value');
    if (element.type === 'image') return element.alt || value || element.title || 'Submit';
    if (element.type === 'file') return element.title || (element.multiple ? 'Choose Files' : 'Choose File');
    if (element.type === 'submit') return value ?? 'Submit';
    if (element.type === 'reset') return value ?? 'Reset';
    return element.type === 'button' ? (value ?? '') : '';
  }
  if (element instanceof HTMLImageElement || element instanceof HTMLAreaElement) return element.alt;
  if (element instanceof HTMLOptionElement || element instanceof HTMLOptGroupElement) return element.label;
  const captionTag = element instanceof SVGElement ? 'title' : CAPTION_TAGS.get(tagOf(element));
  const caption =
    captionTag && childrenOf(element).find((child) => child instanceof Element && tagOf(child) === captionTag);
  if (!(caption instanceof Element)) return '';
  return captionTag === 'title' ? caption.textContent : textAlternative(caption, context);
}

/**
 * The text that an element contributes to another element's name.
 * @param {Element} element
 * @param {NameContext} context
 * @returns {string}
 */
function textAlternative(element, context) {
  if (context.seen.has(element) || NEVER_RENDERED.has(tagOf(element))) return '';
  context.seen.add(element);
  const style = getComputedStyle(element);
  const { display } = style;
  if (!context.includeHidden && (display === 'none' || attribute(element, 'aria-hidden') === 'true')) return '';
  if (tagOf(element) === 'br') return ' ';
  const role = roleOf(element);
  if (!context.includeHidden && style.visibility !== 'visible') return contentText(element, style, context);
  const given = (NAMED_BY_VALUE.has(role) && valueInName(element)) || authorName(element, context);
  if (given) return ` ${given} `;
  const isOpaque = element instanceof HTMLTextAreaElement || (NOT_PART_OF_A_NAME.has(role) && !context.referenced);
  const content = isOpaque ? '' : contentText(element, style, context);
  const title = role && !content.trim() && attribute(element, 'alt') !== '' ? attribute(element, 'title') : null;
  const isInline = display === 'contents' || (display === 'inline' && (!context.includeHidden || isRendered(element)));
  const needsSpaces = title || !isInline || (CONTROL_ROLES.has(role) && role !== 'link');
  return needsSpaces ? ` ${title ?? content} ` : content;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {NameContext} context
 * @returns {string}
 */
function contentText(element, style, context) {
  const showsText = context.includeHidden || style.visibility === 'visible';
  const generates = showsText && mayGenerateText(element);
  let text = generates ? generatedText(element, '::before') : '';
  for (const child of contentsOf(element)) {
    if (child instanceof Element) text += textAlternative(child, context);
    else if (showsText && (typeof child === 'string' || child instanceof Text)) {
      text += applyTextTransform(typeof child === 'string' ? child : child.data, style.textTransform);
    }
  }
  return generates ? text + generatedText(element, '::after') : text;
}

/**
 * @param {string} text
 * @param {string} transform
 */
function applyTextTransform(text, transform) {
  if (transform === 'capitalize') return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === 'uppercase' ? text.toUpperCase() : transform === 'lowercase' ? text.toLowerCase() : text;
}

/**
 * The text of a `::before` or `::after` pseudo-element, without the private-use characters of icon fonts.
 * @param {Element} element
 * @param {'::before' | '::after'} pseudo
 */
export function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible') return '';
  /** @type {string[]} */
  let parts = [];
  for (const [token, text] of content.matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)"])*\)|"((?:\\.|[^"\\])*)"|\//gs)) {
    // What follows a slash is the alternative text.
    if (token === '/') parts = [];
    else if (text) parts.push(text.replace(/\\[\da-f]{1,6} ?/g, ' ').replace(/\\(.)/g, '$1'));
  }
  const text = parts.join('').replace(/\p{Co}/gu, '');
  return style.display === 'inline' ? text : ` ${text} `;
}
