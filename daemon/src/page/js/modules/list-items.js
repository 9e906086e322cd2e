// Finds the list items around an element, and describes them and their lists as they are now.
import { attribute, boxOf, matches, queryIn, tagOf, textNodesIn, unclobbered } from './dom.js';
import { oncePerTask } from './timing.js';

export const ITEMS = 'tr, li, [role=row], [role=listitem], [role=option], [role=treeitem]';
export const CELLS = 'td, th, [role$=cell], [role$=header]';
/** Elements whose own text names their item. Any other element's text may be a state, such as Play or Pause. */
export const NAMED_BY_OWN_TEXT = 'tr, [role=row], [role=option], [role=treeitem]';
/** An element with more text than this is a section of the page, not an item. */
export const MAX_ITEM_TEXT = 2000;
/** Stands between the text nodes of an item's text. It is white space that pages hardly use. */
export const NODE_BREAK = '\v';
/** Elements whose text changes as an item is used. */
const CHANGING = `button, [role=button], textarea, select, [contenteditable], [aria-live], [role=status],
  [role=alert]`;
const ID_ATTRIBUTES = ['data-id', 'data-key', 'data-row-key', 'row-id'];
const INDEX_ATTRIBUTES = ['aria-rowindex', 'aria-posinset', 'data-index', 'data-row-index', 'data-item-index'];
const MAX_DEPTH = 10;

/**
 * @typedef {object} ItemText
 * @property {string} text The item's text without that of its buttons and fields, unless it has no other.
 * @property {boolean} isButtonText Whether it has no other.
 * @property {string} content The text, with the values of the item's fields if nothing else tells it from the rest.
 *
 * @typedef {object} ItemPlace
 * @property {Element} element
 * @property {string} id
 * @property {string} index
 * @property {number} offset Its distance from the top of everything that scrolls around it.
 * @property {List} list
 *
 * @typedef {ItemText & ItemPlace} Item
 * @typedef {{items: Map<Element, ItemText>, scrolled: number}} List
 */

const wholeTextOf = oncePerTask((/** @type {Element} */ outer) => unclobbered(outer).textContent);
const isTooLong = (/** @type {Element} */ outer) => wholeTextOf(outer).length > MAX_ITEM_TEXT;

/**
 * Taking an item's text apart is slow, so the result is kept for as long as the whole text stays the same.
 * @type {WeakMap<Element, {whole: string, known: ItemText}>}
 */
const earlierTexts = new WeakMap();

/**
 * The list items that hold the element. For a menu's `li` inside a table row these are both the `li` and the row,
 * since only the row has text that says which item the menu is for.
 * @param {Element} element
 */
export function itemsAround(element) {
  /** @type {Element[]} */
  const items = [];
  if (element instanceof HTMLOptionElement) return items;
  /** @type {Node | null} */
  let outer = element;
  // From outside a shadow root, its host stands for the element.
  let inner = element;
  for (let depth = 0; depth < MAX_DEPTH; depth++, outer = unclobbered(outer).parentNode) {
    if (outer instanceof ShadowRoot) outer = inner = outer.host;
    if (!(outer instanceof Element)) break;
    if (!isItem(outer, inner)) continue;
    if (isTooLong(outer)) break;
    const isWhole = hasOtherText(outer, inner) || matches(outer, NAMED_BY_OWN_TEXT);
    if (isWhole || items.length === 0) items.push(outer);
    if (isWhole) break;
  }
  return items;
}

/**
 * Whether an element is an item by its markup, or has a neighbour that is built like it. In a striped list, that
 * neighbour is the next but one.
 * @param {Element} outer
 * @param {Element} element
 */
function isItem(outer, element) {
  if (matches(outer, ITEMS)) return true;
  const isAlike = (/** @type {Element | null | undefined} */ other) =>
    !!other && tagOf(other) === tagOf(outer) && attribute(other, 'role') === attribute(outer, 'role') &&
    unclobbered(other).classList[0] === unclobbered(outer).classList[0] &&
    (outer === element || (unclobbered(other).getElementsByTagName(tagOf(element)).length > 0 &&
      textOf(other).isButtonText === textOf(outer).isButtonText));
  const { previousElementSibling: previous, nextElementSibling: next } = unclobbered(outer);
  const hasLike = isAlike(previous) || isAlike(next) || (outer !== element &&
    (isAlike(previous && unclobbered(previous).previousElementSibling) ||
      isAlike(next && unclobbered(next).nextElementSibling)));
  return hasLike && !matches(outer, CELLS);
}

/**
 * @param {Element} item
 * @param {Element} element
 */
export function hasOtherText(item, element) {
  const { text, isButtonText } = textOf(item);
  const bare = (/** @type {string} */ words) => words.replace(/\s+/g, '');
  return !isButtonText && bare(text) !== bare(unclobbered(element).textContent);
}

/** @type {(element: Element) => Item} */
export const itemNow = oncePerTask((element) => {
  const list = listIn(unclobbered(element).parentNode ?? element)(tagOf(element));
  const [id, index] = [idAttributesOf(element), attributesOf(element, INDEX_ATTRIBUTES)];
  return { element, ...textOf(element), id, index, offset: boxOf(element).top + list.scrolled, list };
});

/** @type {(parent: ParentNode) => (tag: string) => List} */
const listIn = oncePerTask((parent) => oncePerTask((tag) => {
  const children = [...unclobbered(parent).children].filter((child) => tagOf(child) === tag);
  const items = new Map(children.map((child) => [child, textOf(child)]));
  let [scrolled, outer] = [0, parent instanceof Element ? parent : null];
  for (; outer; outer = unclobbered(outer).parentElement) scrolled += unclobbered(outer).scrollTop;
  return { items, scrolled };
}));

/** @type {(item: Element) => ItemText} */
export const textOf = oncePerTask((item) => {
  const [whole, earlier] = [wholeTextOf(item), earlierTexts.get(item)];
  if (earlier?.whole === whole) return earlier.known;
  const nodes = isTooLong(item) ? [] : textNodesIn(item);
  const parts = nodes.length === 0 ? [] : matches(item, CHANGING) ? [item] : queryIn(item, CHANGING);
  const changing = new Set(parts.flatMap(textNodesIn));
  const join = (/** @type {Text[]} */ some) => some.map(({ data }) => data).join(NODE_BREAK);
  const own = join(nodes.filter((node) => !changing.has(node)));
  if (/[\p{L}\p{N}]/u.test(own)) {
    const known = { text: own, isButtonText: false, content: own };
    earlierTexts.set(item, { whole, known });
    return known;
  }
  const fields = isTooLong(item) ? [] : queryIn(item, 'input:not([type=password]), textarea, select');
  const text = join(nodes);
  return { text, isButtonText: true, content: [text, ...fields.map((field) => Reflect.get(field, 'value'))].join() };
});

/** @param {Element} item */
export function idAttributesOf(item) {
  return attributesOf(item, ID_ATTRIBUTES);
}

/**
 * @param {Element} element
 * @param {string[]} names
 */
function attributesOf(element, names) {
  return names.map((name) => attribute(element, name) ?? '').join('');
}
