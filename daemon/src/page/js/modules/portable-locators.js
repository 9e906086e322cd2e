// Writes a locator for an element, with which a recorded script finds it again in a later session.
import {
  ancestorsOf, attribute, closest, collapseWhitespace, contains, parentOf, queryIn, shownText, tagOf, textNodesIn,
} from './dom.js';
import { labelBeside } from './hints.js';
import { ROWS_AND_CARDS, allNodes, leadsTo, namesOnly, spelledName, textToMatch } from './locators.js';
import { elementOf } from './registry.js';

const CONTAINERS = /^(?:dialog|alertdialog|table|grid|list|form|navigation|menu|toolbar|main)$/;
const MAX_NAME = 120;
const MAX_SCOPE_LEVELS = 6;
const MAX_ROW_TEXTS = 20;
/** A row's first text may be only a status, or a number that every list begins with. */
const MAX_SCOPE_TEXTS = 3;
/** Each try may search the whole page. */
const MAX_SCOPES = 6;

/** @typedef {import('./locators.js').Step} Step */

/**
 * The first locator that names only this element, from the most lasting kind to the least. Null if there is none.
 * @param {number} id
 * @returns {Step[] | null}
 */
export function portableLocator(id) {
  const element = elementOf(id);
  if (!element) return null;
  const nodes = allNodes();
  for (const steps of candidates(element, nodes.find((node) => node.element === element && node.role))) {
    if (namesOnly(steps, element, nodes)) return steps;
  }
  return null;
}

/**
 * The first texts of the element's row, unless the element's own name tells the row. A Delete button that is the only
 * one today would otherwise be replayed on whichever row is the only one then.
 * @param {Element} element
 * @param {string} description Its role and name.
 */
export function rowTexts(element, description) {
  const row = closest(element, ROWS_AND_CARDS);
  if (!row || row === element) return [];
  const holders = new Set(textNodesIn(row).slice(0, MAX_ROW_TEXTS).filter(({ data }) => /[\p{L}\p{N}]/u.test(data))
    .flatMap(({ parentElement }) => parentElement ?? []));
  const others = [...holders].filter((each) => !contains(element, each) && leadsTo(each, element));
  // A row's first link is most often the record's own, if it comes before any other words or other rows have links too.
  const hasOtherRows = [row.previousElementSibling, row.nextElementSibling].some((other) => other?.querySelector('a'));
  const comesFirst = contains(element, [...holders].find((each) => hasWords(textToMatch(each))) ?? null);
  if (queryIn(row, 'a[href]')[0] === element && (hasOtherRows || comesFirst)) return [];
  /** @type {Element[]} */
  const scopes = [];
  for (const each of others.filter((other) => !closest(other, 'button') && textToMatch(other).length <= MAX_NAME)) {
    const last = scopes.at(-1);
    if (scopes.length < MAX_SCOPE_TEXTS && (!last || leadsTo(last, each))) scopes.push(each);
  }
  const texts = scopes.map(textToMatch);
  return texts.some((text) => hasWords(text) && description.includes(text)) ? [] : texts;
}

/** @param {string} text */
function hasWords(text) {
  return /\p{L}{2}/u.test(text);
}

/**
 * @param {Element} element
 * @param {TreeNode | undefined} node
 * @returns {Generator<Step[]>}
 */
function* candidates(element, node) {
  const fits = (/** @type {string} */ text) => text.length > 0 && text.length <= MAX_NAME;
  const [name, text] = [node ? spelledName(node) || labelBeside(node) : '', shownText(element)];
  /** @type {Step} */
  const own = node ? { role: node.role, name: fits(name) ? name : null }
    : fits(text) ? { text, exact: true } : { css: CSS.escape(tagOf(element)) };
  if (fits(name) || (!node && fits(text))) yield [own];
  for (let outer = node?.parent; outer && fits(name); outer = outer.parent) {
    if (CONTAINERS.test(outer.role)) yield [{ role: outer.role, name: null }, own];
  }
  for (const scope of textsAround(element).filter(fits).slice(0, MAX_SCOPES)) yield [{ text: scope, exact: true }, own];
  for (const key of ['data-testid', 'name', 'id']) {
    const value = attribute(element, key);
    // A number in it suggests that it is generated, or counts the items of a list.
    if (value && /^[a-z_ :.-]+$/i.test(value)) yield [{ css: `${CSS.escape(tagOf(element))}[${key}="${value}"]` }];
  }
  yield [own];
  yield [{ css: positionOf(element) }, own];
}

/**
 * The texts of the element's row or card that no neighbouring one has, the nearest first.
 * @param {Element} element
 */
function textsAround(element) {
  // React puts each part of a text such as `Order {id}` into a node of its own.
  const textsIn = (/** @type {Element} */ outer) =>
    textNodesIn(outer).filter(({ previousSibling }) => !(previousSibling instanceof Text));
  const keyOf = (/** @type {Text} */ { wholeText }) => collapseWhitespace(wholeText);
  const around = ancestorsOf(element).slice(1, MAX_SCOPE_LEVELS + 1)
    .flatMap((outer) => textsIn(outer).slice(0, MAX_ROW_TEXTS));
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const text of textsIn(document.documentElement).map(keyOf)) counts.set(text, (counts.get(text) ?? 0) + 1);
  const holders = around.flatMap((node) => (keyOf(node) && counts.get(keyOf(node)) === 1 && node.parentElement) || []);
  const unique = [...new Set(holders)].map(textToMatch);
  // Words last longer than numbers, such as a row's position or a price.
  return [...unique.filter(hasWords), ...unique.filter((text) => !hasWords(text))];
}

/** @param {Element} element */
function positionOf(element) {
  const stepTo = (/** @type {Element} */ each) => {
    const twins = [...(parentOf(each)?.children ?? [])].filter((other) => tagOf(other) === tagOf(each));
    return `${CSS.escape(tagOf(each))}:nth-of-type(${twins.indexOf(each) + 1 || 1})`;
  };
  const inSameRoot = ancestorsOf(element).filter((each) => each.getRootNode() === element.getRootNode());
  return inSameRoot.reverse().map(stepTo).join(' > ');
}
