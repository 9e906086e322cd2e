// Detects that a list has reused an element for another item, as virtual lists do when they scroll and as some
// frameworks do when an item is removed. A control that only changes its own label is not reused.
import { attribute, boxOf, matches, tagOf, textNodesIn, unclobbered } from './dom.js';

const ITEMS = 'tr, li, [role=row], [role=listitem], [role=option], [role=treeitem]';
const CELLS = 'td, th, [role$=cell], [role$=header]';
/** Elements whose text changes as an item is used. */
const BUTTONS = 'button, [role=button], textarea, select, [contenteditable], [aria-live], [role=status], [role=alert]';
/** Elements whose own text names their item. Any other element's text may be a state, such as Play or Pause. */
const NAMED_BY_OWN_TEXT = 'tr, [role=row], [role=option], [role=treeitem]';
const ID_ATTRIBUTES = ['data-id', 'data-key', 'data-row-key', 'row-id'];
const INDEX_ATTRIBUTES = ['aria-rowindex', 'aria-posinset', 'data-index', 'data-row-index', 'data-item-index'];
const MAX_DEPTH = 10;
/** An element with more text than this is a section of the page, not an item. */
const MAX_ITEM_TEXT = 2000;

/**
 * @typedef {object} Item An item of a list, as it was when an element in it was given its id.
 * @property {Element} element
 * @property {string} text
 * @property {boolean} isButtonText Whether the item had no text but that of its buttons.
 * @property {string} id
 * @property {string} index
 * @property {number} offset Its distance from the top of everything that scrolls around it.
 * @property {List} list
 *
 * @typedef {object} List
 * @property {Map<Element, string>} texts
 * @property {number} scrolled
 */

/** @type {WeakMap<Element, {items: Item[], ownText: string} | {href: string, ownText: string}>} */
const remembered = new WeakMap();
/**
 * Shares the work on a list among its items. The page cannot change during our task, and this is cleared at its end.
 * @type {Map<Element, Item>}
 */
const itemsNow = new Map();
/** @type {Map<Element, List>} */
const listsNow = new Map();

/** @param {Element} element */
export function rememberItem(element) {
  const [href, ownText] = [destinationOf(element), unclobbered(element).textContent.slice(0, MAX_ITEM_TEXT)];
  // A link's address says what it stands for, which saves looking at its list on pages with thousands of links.
  remembered.set(element, href ? { href, ownText } : { items: itemsAround(element).map(itemNow), ownText });
}

/** @param {Element} element */
export function isReused(element) {
  const was = remembered.get(element);
  if (!was) return false;
  if ('items' in was) return was.items.some((item) => showsAnotherItem(item, element, was.ownText));
  if (destinationOf(element) === was.href) return false;
  // A link such as Next gets a new address without being reused. It keeps its text, and has no row of other text.
  const hasNewText = unclobbered(element).textContent.slice(0, MAX_ITEM_TEXT) !== was.ownText;
  return itemsAround(element).some((item) => hasNewText || (matches(item, ITEMS) && hasOtherText(item, element)));
}

/**
 * @param {Item} was
 * @param {Element} element
 * @param {string} ownText
 */
function showsAnotherItem(was, element, ownText) {
  if (!unclobbered(was.element).contains(element)) return false;
  if (was.id && attributesOf(was.element, ID_ATTRIBUTES) !== was.id) return true;
  if (textOf(was.element).text === was.text) return false;
  const now = itemNow(was.element);
  const kept = new Set(wordsIn(now.text));
  if (wordsIn(was.text).every((word) => kept.has(word))) return false;

  // Some of the text has gone. That may be an update of the same item, so we look for a second sign.
  const [before, after] = [was.list.texts, now.list.texts];
  const others = [...before].filter(([item]) => item !== was.element).map(([, text]) => text);
  const hasMovedWithScroll = now.list.scrolled !== was.list.scrolled &&
    Math.abs(now.offset - was.offset) >= Math.max(2 * boxOf(was.element).height, 1) &&
    Math.abs(now.list.scrolled - was.list.scrolled) >= Math.abs(now.offset - was.offset) / 2 - innerHeight;
  const areDistinct = new Set(before.values()).size === before.size;
  const hasShifted = [...new Set([...before.keys(), ...after.keys()])].some((item) =>
    before.get(item) !== after.get(item) && (before.get(item) === now.text || after.get(item) === was.text));
  if (now.index !== was.index || hasMovedWithScroll || (hasShifted && (areDistinct || !was.isButtonText))) return true;

  const label = labelOf(was.text, others);
  if (!label || kept.has(label)) return false;
  // The text around a combobox is often its own value.
  const isOwnLabel = was.isButtonText || wordsIn(ownText).includes(label) || matches(element, '[role=combobox]');
  if (!isOwnLabel || matches(element, NAMED_BY_OWN_TEXT)) return true;
  return before.size >= 3 && [...before].every(([item, text]) => after.get(item) !== text);
}

/**
 * The word that names an item: the first that no other item has, and one with letters if there is such a word.
 * @param {string} text
 * @param {string[]} others
 */
function labelOf(text, others) {
  const shared = new Set(others.flatMap(wordsIn));
  const own = wordsIn(text).filter((word) => !shared.has(word));
  return own.find((word) => /\p{L}/u.test(word)) ?? own.at(0);
}

/** @param {string} text */
function wordsIn(text) {
  return [...(text.match(/[\p{L}\p{N}]+/gu) ?? [])];
}

/**
 * The list items that hold the element: the nearest, and if that has only the element's text, the nearest with more.
 * @param {Element} element
 */
function itemsAround(element) {
  /** @type {Element[]} */
  const items = [];
  if (element instanceof HTMLOptionElement) return items;
  /** @type {Element | null} */
  let outer = element;
  for (let depth = 0; outer && depth < MAX_DEPTH; depth++, outer = unclobbered(outer).parentElement) {
    if (!itemsNow.has(outer) && !isItem(outer, element)) continue;
    if (unclobbered(outer).textContent.length > MAX_ITEM_TEXT) break;
    const isWhole = hasOtherText(outer, element) || matches(outer, NAMED_BY_OWN_TEXT);
    if (isWhole || items.length === 0) items.push(outer);
    if (isWhole) break;
  }
  return items;
}

/**
 * Whether an element is an item by its markup, or has a neighbour that is built like it.
 * @param {Element} outer
 * @param {Element} element
 */
function isItem(outer, element) {
  if (matches(outer, ITEMS)) return true;
  const isAlike = (/** @type {Element | null} */ other) =>
    other !== null && tagOf(other) === tagOf(outer) && attribute(other, 'role') === attribute(outer, 'role') &&
    unclobbered(other).classList[0] === unclobbered(outer).classList[0] &&
    (outer === element || (unclobbered(other).getElementsByTagName(tagOf(element)).length > 0 &&
      textOf(other).isButtonText === textOf(outer).isButtonText));
  const { previousElementSibling, nextElementSibling } = unclobbered(outer);
  return (isAlike(previousElementSibling) || isAlike(nextElementSibling)) && !matches(outer, CELLS);
}

/**
 * @param {Element} item
 * @param {Element} element
 */
function hasOtherText(item, element) {
  const { text, isButtonText } = itemNow(item);
  const bare = (/** @type {string} */ words) => words.replace(/\s+/g, '');
  return !isButtonText && bare(text) !== bare(unclobbered(element).textContent);
}

/**
 * @param {Element} element
 * @returns {Item}
 */
function itemNow(element) {
  const known = itemsNow.get(element);
  if (known) return known;
  const list = listAround(element);
  const [id, index] = [attributesOf(element, ID_ATTRIBUTES), attributesOf(element, INDEX_ATTRIBUTES)];
  const item = { element, ...textOf(element), id, index, offset: boxOf(element).top + list.scrolled, list };
  itemsNow.set(element, item);
  return item;
}

/** @param {Element} item */
function listAround(item) {
  const parent = unclobbered(item).parentElement ?? item;
  let list = listsNow.get(parent);
  if (list) return list;
  list = { texts: new Map(), scrolled: 0 };
  for (const sibling of unclobbered(parent).children) {
    if (tagOf(sibling) === tagOf(item)) list.texts.set(sibling, textOf(sibling).text);
  }
  for (let outer = /** @type {Element | null} */ (parent); outer; outer = unclobbered(outer).parentElement) {
    list.scrolled += unclobbered(outer).scrollTop;
  }
  listsNow.set(parent, list);
  return list;
}

/** @type {Map<Element, {text: string, isButtonText: boolean}>} */
const textsNow = new Map();

/**
 * An item's text without that of its buttons, fields and announcements, which changes as they are used, unless it has no other.
 * @param {Element} item
 */
function textOf(item) {
  let known = textsNow.get(item);
  if (known) return known;
  if (textsNow.size === 0) forgetSoon();
  const whole = unclobbered(item).textContent;
  const nodes = whole.length > MAX_ITEM_TEXT ? [] : textNodesIn(item);
  const isInButton = (/** @type {Text} */ { parentElement }) => {
    const button = parentElement && unclobbered(parentElement).closest(BUTTONS);
    return button !== null && unclobbered(item).contains(button);
  };
  const join = (/** @type {Text[]} */ some) => some.map(({ data }) => data).join(' ');
  const text = join(nodes.filter((node) => !isInButton(node)));
  known = /[\p{L}\p{N}]/u.test(text) ? { text, isButtonText: false } : { text: join(nodes), isButtonText: true };
  textsNow.set(item, known);
  return known;
}

function forgetSoon() {
  // A promise's callback runs even in a frame whose scripts are off, where `queueMicrotask` does nothing.
  Promise.resolve().then(() => [itemsNow, listsNow, textsNow].forEach((cache) => cache.clear()));
}

/**
 * @param {Element} element
 * @param {string[]} names
 */
function attributesOf(element, names) {
  return names.map((name) => attribute(element, name) ?? '').join('');
}

/** @param {Element} element */
function destinationOf(element) {
  const href = element instanceof HTMLAnchorElement ? (element.getAttribute('href') ?? '') : '';
  return /^(?:#!?$|javascript:)/.test(href) ? '' : href;
}
