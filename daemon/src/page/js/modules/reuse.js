// Detects that a list has reused an element for another item, as virtual lists do when they scroll and as some
// frameworks do when an item is removed. A control that only changes its own label is not reused.
import { boxOf, closest, contains, isRendered, matches, unclobbered } from './dom.js';
import {
  ITEMS, MAX_ITEM_TEXT, NAMED_BY_OWN_TEXT, NODE_BREAK, hasOtherText, idAttributesOf, itemNow, itemsAround, textOf,
} from './list-items.js';
import { oncePerTask } from './timing.js';

/**
 * @typedef {import('./list-items.js').Item} Item
 *
 * @typedef {object} ListChange How a list differs from what it was.
 * @property {Set<string>} left The former content of the items that have changed.
 * @property {Set<string>} came Their content now, and that of new items.
 * @property {Map<string, number>} contents How many items had each content.
 * @property {Map<string, number>} words How many items had each word.
 * @property {number} size How many items there were.
 * @property {number} rewritten How many of them have another text now, or are gone.
 */

/** @type {WeakMap<Element, {href: string, ownText: string, items: Item[]}>} */
const remembered = new WeakMap();

/** @type {(href: string) => Element[]} */
const linksRememberedWith = oncePerTask(() => []);

const isPlaceInPage = oncePerTask((/** @type {string} */ href) => {
  const place = document.getElementById(href.slice(1));
  return place !== null && isRendered(place);
});

/** @param {Element} element */
export function rememberItem(element) {
  const href = destinationOf(element);
  if (!href) return rememberWithItems(element);
  // A link's address says what it stands for, which saves looking at its list on pages with thousands of links.
  remembered.set(element, { href, ownText: ownTextOf(element), items: [] });
  // That is not so if each row links to the same hidden dialog, as with `#confirm`.
  if (href.startsWith('#') && !isPlaceInPage(href) && closest(element, ITEMS)) {
    const same = linksRememberedWith(href);
    if (same.push(element) > 1) same.slice(same.length === 2 ? 0 : -1).forEach(rememberWithItems);
  }
}

/** @param {Element} element */
function rememberWithItems(element) {
  const items = itemsAround(element).map(itemNow);
  remembered.set(element, { href: destinationOf(element), ownText: ownTextOf(element), items });
}

/** @param {Element} element */
export function isReused(element) {
  const was = remembered.get(element);
  if (!was) return false;
  if (was.items.some((item) => showsAnotherItem(item, element, was.ownText))) return true;
  if (!was.href || destinationOf(element) === was.href) return false;
  // A link such as Next gets a new address without being reused. It keeps its text, and has no row of other text.
  const hasNewText = ownTextOf(element) !== was.ownText;
  return itemsAround(element).some((item) => hasNewText || (matches(item, ITEMS) && hasOtherText(item, element)));
}

/**
 * @param {Item} was
 * @param {Element} element
 * @param {string} ownText
 */
function showsAnotherItem(was, element, ownText) {
  const hasNewId = was.id !== '' && idAttributesOf(was.element) !== was.id;
  if ((!hasNewId && textOf(was.element).content === was.content) || !contains(was.element, element)) return false;
  // New content alone may be an update of the same item, so we look for a second sign.
  const now = itemNow(was.element);
  const change = changeOf(was.list)(now.list);
  return hasNewId || now.index !== was.index || hasMovedWithScroll(was, now) || hasShifted(was, now, change) ||
    hasLostItsName(was, now, change, element, ownText);
}

/**
 * A virtual list moves a row that has left the view to where the list has scrolled to.
 * @param {Item} was
 * @param {Item} now
 */
function hasMovedWithScroll(was, now) {
  const [scrolled, moved] = [Math.abs(now.list.scrolled - was.list.scrolled), Math.abs(now.offset - was.offset)];
  return scrolled > 0 && moved >= Math.max(2 * boxOf(was.element).height, 1) && scrolled >= moved / 2 - innerHeight;
}

/**
 * Whether content has passed from one row to another, as when the first of a list is deleted. Among several Play
 * buttons, "Pause" passes from row to row too, so text that rows share counts only if it is not a button's.
 * @param {Item} was
 * @param {Item} now
 * @param {ListChange} change
 */
function hasShifted(was, now, { left, came, contents, size }) {
  // Typing can give a field the value that another had, so values count only if a row came or went, or they swapped.
  const isSwap = [...left].every((content) => came.has(content));
  if (was.text === now.text && size === now.list.items.size && !isSwap) return false;
  const isShared = [was, now].some(({ content }) => Number(contents.get(content)) > 1);
  return (left.has(now.content) || came.has(was.content)) && !(isShared && was.isButtonText);
}

/**
 * Whether the word that named the item has gone, as when a list shows its next page.
 * @param {Item} was
 * @param {Item} now
 * @param {ListChange} change
 * @param {Element} element
 * @param {string} ownText
 */
function hasLostItsName(was, now, { words, size, rewritten }, element, ownText) {
  const kept = new Set(wordsIn(now.text));
  const distinct = wordsIn(was.text).filter((word) => words.get(word) === 1);
  const names = [distinct.find(hasLetter) ?? distinct.at(0) ?? []].flat();
  // If no row has stayed, the whole title counts, so that "Ann Lee" differs from "Ann Kim". In a list of one, so does a
  // long number, as in "Invoice 1001". Other numbers are more likely counts or prices.
  const isName = (/** @type {string} */ word) => hasLetter(word) || (size === 1 && word.length > 3);
  if (rewritten === size) names.push(...titleWordsIn(was.text).filter(isName));
  const lost = names.filter((word) => !kept.has(word));
  if (lost.length === 0) return false;
  // A control may change its own label, and the text around a combobox is often its own value.
  const isOwnLabel = was.isButtonText || matches(element, '[role=combobox]') ||
    lost.every((word) => wordsIn(ownText).includes(word));
  return !isOwnLabel || matches(element, NAMED_BY_OWN_TEXT) || (size >= 3 && rewritten === size);
}

/** @type {(before: Item['list']) => (after: Item['list']) => ListChange} */
const changeOf = oncePerTask((before) => oncePerTask((after) => {
  /** @type {ListChange} */
  const change = { left: new Set(), came: new Set(), contents: new Map(), words: new Map(), size: 0, rewritten: 0 };
  const count = (/** @type {Map<string, number>} */ counts, /** @type {string} */ key) =>
    counts.set(key, (counts.get(key) ?? 0) + 1);
  for (const [item, { text, content }] of before.items) {
    change.size++;
    count(change.contents, content);
    for (const word of new Set(wordsIn(text))) count(change.words, word);
    if (after.items.get(item)?.content !== content) change.left.add(content);
    if (after.items.get(item)?.text !== text) change.rewritten++;
  }
  for (const [item, { content }] of after.items) {
    if (before.items.get(item)?.content !== content) change.came.add(content);
  }
  return change;
}));

/**
 * The first two words of the item's title. A word after a colon or in a later text node is more likely a status, but
 * frameworks give a number its own node.
 * @param {string} text
 */
function titleWordsIn(text) {
  const nodes = text.split(NODE_BREAK);
  const [title = '', next = ''] = nodes.slice(Math.max(nodes.findIndex(hasLetter), 0));
  const whole = /^\d+$/.test(next) && /[ #]$/.test(title) ? title + next : title;
  return wordsIn(whole.split(':')[0]).slice(0, 2);
}

/** @param {string} text */
function hasLetter(text) {
  return /\p{L}/u.test(text);
}

/** @param {string} text */
function wordsIn(text) {
  return [...(text.match(/[\p{L}\p{N}]+/gu) ?? [])];
}

/** @param {Element} element */
function ownTextOf(element) {
  return unclobbered(element).textContent.slice(0, MAX_ITEM_TEXT);
}

/** @param {Element} element */
function destinationOf(element) {
  const href = element instanceof HTMLAnchorElement ? (element.getAttribute('href') ?? '') : '';
  return /^(?:#!?$|javascript:)/.test(href) ? '' : href;
}
