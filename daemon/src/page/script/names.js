// Accessible names, by the W3C's rules as Chromium applies them.
import { attribute, childrenOf, clip, isRendered, rootOf, soleText, squash, tagOf } from './dom.js';
import { mayGenerateText } from './generated.js';
import { CONTROLS, roleOf, setOf } from './roles.js';
import { shownValue } from './states.js';
import { internals } from './unseen.js';

const NAMED_BY_CONTENT = setOf(`button checkbox link menuitem menuitemcheckbox menuitemradio option radio switch tab
  treeitem`);
const NAMED_BY_VALUE = setOf('combobox listbox searchbox slider spinbutton textbox');
/** A nested list of choices is no part of the name of the item that holds it. */
const NOT_PART_OF_A_NAME = setOf('group menu menubar tree dialog iframe');
const CAPTION_TAGS = new Map(Object.entries({ fieldset: 'legend', table: 'caption', svg: 'title' }));
export const NEVER_DRAWN = setOf('script style template head title desc defs metadata symbol clipPath mask');

/**
 * @typedef {object} Trail
 * @property {Set<Element>} seen What is already part of this name.
 * @property {boolean} referenced We are following `aria-labelledby`, which is followed only once.
 * @property {boolean} hiddenCounts The reference was to a hidden element, so hidden text counts.
 */

/**
 * @param {Element} element
 * @param {string} role
 */
export function nameOf(element, role) {
  /** @type {Trail} */
  const trail = { seen: new Set([element]), referenced: false, hiddenCounts: false };
  return (
    squash(givenName(element, trail)) ||
    (NAMED_BY_CONTENT.has(role) ? squash(contentText(element, getComputedStyle(element), trail)) : '') ||
    squash(attribute(element, 'title') ?? '') ||
    placeholderOf(element)
  );
}

/** @param {Element} element */
export function placeholderOf(element) {
  return squash(attribute(element, 'placeholder') ?? attribute(element, 'aria-placeholder') ?? '');
}

/**
 * Words for an element in an error message.
 * @param {Element} element
 */
export function describe(element) {
  const role = roleOf(element);
  const id = attribute(element, 'id');
  const trail = { seen: new Set([element]), referenced: false, hiddenCounts: false };
  const text = nameOf(element, role) || squash(contentText(element, getComputedStyle(element), trail));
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
 * @param {Trail} trail
 * @returns {string}
 */
function givenName(element, trail) {
  const ids = trail.referenced ? null : attribute(element, 'aria-labelledby');
  return (
    (ids && referencedName(element, ids)) ||
    attribute(element, 'aria-label')?.trim() ||
    internals.get(element)?.name ||
    nativeName(element, trail)
  );
}

/**
 * @param {Element} element
 * @param {string} ids
 */
function referencedName(element, ids) {
  const labellers = ids.split(/\s+/).flatMap((id) => rootOf(element).getElementById(id) ?? []);
  const parts = labellers.map((labeller) => {
    const hiddenCounts = !isRendered(labeller, { visibilityProperty: true }) || attribute(labeller, 'aria-hidden') === 'true';
    return partOfName(labeller, { seen: new Set(labeller === element ? [] : [element]), referenced: true, hiddenCounts });
  });
  return parts.join(' ').trim();
}

/**
 * @param {Element} element
 * @param {Trail} trail
 * @returns {string}
 */
function nativeName(element, trail) {
  const labels = labelsOf(element);
  const labelled = labels.length > 0 && labels.map((label) => partOfName(label, trail)).join(' ').trim();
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
  const caption = captionTag && childrenOf(element).find((child) => child instanceof Element && tagOf(child) === captionTag);
  if (!(caption instanceof Element)) return '';
  return captionTag === 'title' ? caption.textContent : partOfName(caption, trail);
}

/**
 * What an element adds to the name of another.
 * @param {Element} element
 * @param {Trail} trail
 * @returns {string}
 */
function partOfName(element, trail) {
  if (trail.seen.has(element) || NEVER_DRAWN.has(tagOf(element))) return '';
  trail.seen.add(element);
  const style = getComputedStyle(element);
  const { display } = style;
  if (!trail.hiddenCounts && (display === 'none' || attribute(element, 'aria-hidden') === 'true')) return '';
  if (tagOf(element) === 'br') return ' ';
  const role = roleOf(element);
  if (!trail.hiddenCounts && style.visibility !== 'visible') return contentText(element, style, trail);
  const given = (NAMED_BY_VALUE.has(role) && shownValue(element)) || givenName(element, trail);
  if (given) return ` ${given} `;
  const isOpaque = element instanceof HTMLTextAreaElement || (NOT_PART_OF_A_NAME.has(role) && !trail.referenced);
  const content = isOpaque ? '' : contentText(element, style, trail);
  const title = role && !content.trim() && attribute(element, 'alt') !== '' ? attribute(element, 'title') : null;
  const flows = display === 'contents' || (display === 'inline' && (!trail.hiddenCounts || isRendered(element)));
  const standsApart = title || !flows || (CONTROLS.has(role) && role !== 'link');
  return standsApart ? ` ${title ?? content} ` : content;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {Trail} trail
 * @returns {string}
 */
function contentText(element, style, trail) {
  const showsText = trail.hiddenCounts || style.visibility === 'visible';
  const generates = showsText && mayGenerateText(element);
  let text = generates ? generatedText(element, '::before') : '';
  const sole = soleText(element);
  if (sole && showsText) text += transformed(sole, style.textTransform);
  for (const child of sole === null ? childrenOf(element) : []) {
    if (child instanceof Element) text += partOfName(child, trail);
    else if (showsText && child instanceof Text) text += transformed(child.data, style.textTransform);
  }
  return generates ? text + generatedText(element, '::after') : text;
}

/**
 * @param {string} text
 * @param {string} transform
 */
function transformed(text, transform) {
  if (transform === 'capitalize') return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase());
  return transform === 'uppercase' ? text.toUpperCase() : transform === 'lowercase' ? text.toLowerCase() : text;
}

/**
 * The text that a style sheet adds, without icon fonts' private characters.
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
