// Writes a locator for an element, with which a recorded script finds it again in a later session.
import { ancestorsOf, attribute, collapseWhitespace, parentOf, shownText, tagOf, textNodesIn } from './dom.js';
import { labelBeside } from './hints.js';
import { allNodes, namesOnly, spelledName } from './locators.js';
import { elementOf } from './registry.js';

const CONTAINERS = /^(?:dialog|alertdialog|table|grid|list|form|navigation|menu|toolbar|main)$/;
const MAX_NAME = 120;
const MAX_SCOPE_LEVELS = 6;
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
  const textsIn = (/** @type {Element} */ outer) => textNodesIn(outer).map(({ data }) => collapseWhitespace(data));
  const around = new Set(ancestorsOf(element).slice(1, MAX_SCOPE_LEVELS + 1).flatMap((outer) => textsIn(outer).slice(0, 20)));
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const text of textsIn(document.documentElement)) counts.set(text, (counts.get(text) ?? 0) + 1);
  const unique = [...around].filter((text) => counts.get(text) === 1);
  // Words last longer than numbers, such as a row's position or a price.
  return [...unique.filter((text) => /\p{L}{2}/u.test(text)), ...unique.filter((text) => !/\p{L}{2}/u.test(text))];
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
