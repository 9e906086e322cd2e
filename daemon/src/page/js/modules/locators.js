// Finds the elements that a locator such as `text=Ann >> button "Delete"` names in this frame.
import { frameIds } from './devtools.js';
import {
  allRoots, ancestorsOf, attribute, boxOf, childrenOf, clip, clipPlainly, closest, collapseWhitespace, contains,
  isRendered, isVisible, matches, parentOf, shownText, tagOf, textNodesIn, unclobbered,
} from './dom.js';
import { renderedBoxes } from './geometry.js';
import { labelBeside } from './hints.js';
import { CELLS, ITEMS, hasOtherText } from './list-items.js';
import { NEVER_RENDERED, describe } from './names.js';
import { elementOf, idOf } from './registry.js';
import { CONTROL_ROLES, roleOf } from './roles.js';
import { hasOwnRow, textOf } from './rows.js';
import { checkedState, displayValue, isDisabled, isSecret, topModal, valueOf } from './states.js';
import { oncePerTask } from './timing.js';
import { buildTree } from './tree.js';

export const ROWS_AND_CARDS = `${ITEMS}, article, [role=article]`;
const TITLES = 'h1, h2, h3, h4, h5, h6, [role=heading], legend, caption, summary';
/** The lengths at which snapshots clip a name. */
const CLIPPED_AT = [60, 120, 300];
const MAX_LISTED = 10;
const MAX_SORTED = 2000;
const MAX_TEXT = 10_000;
/** How well an element fits. Only the best of the elements that are found count as matches. */
const [EXACT, RESPELLED, LOOSE] = [0, 1, 2];

/**
 * @typedef {{role: string, name: string | null} | {text: string, exact: boolean} | {css: string} |
 *   {element: number}} Step
 * @typedef {Map<Element, number>} Ranked Elements with how well each fits.
 */

/**
 * An outer frame may have matched the first steps, so this returns an outcome for each step to start from.
 * Null means that a CSS selector is invalid.
 * @param {Step[]} steps
 * @param {boolean} asData Whether to give all the shown matches with their content, and not only a few to choose from.
 */
export function locate(steps, asData = false) {
  if (steps.some((step) => 'css' in step && !isSelector(step.css))) return null;
  const nodes = allNodes();
  const frames = new Map(nodes.flatMap(({ role, element }) => (role === 'iframe' ? [[element, EXACT]] : [])));
  const found = steps.map((step) => matchesOf(step, nodes));
  const nodesByElement = new Map(nodes.map((node) => [node.element, node]));
  return steps.map((_, first) => {
    let current = best(found[first]);
    const entered = [...frames.keys()].map((frame) => ({ frame, step: first }));
    let reached = first + Number(current.size > 0);
    const wholeSteps = sharedRank(current) < LOOSE ? [first] : [];
    for (let step = first + 1; step < steps.length && current.size > 0; step++) {
      const scopes = current;
      current = best(near(scopes, found[step]));
      const within = [...frames.keys()].filter((frame) => [...scopes.keys()].some((each) => contains(each, frame)));
      const beside = current.size + within.length > 0 ? [] : near(scopes, frames).keys();
      for (const frame of [...within, ...beside]) entered.push({ frame, step });
      reached += Number(current.size > 0);
      if (sharedRank(current) < LOOSE) wholeSteps.push(step);
    }
    if (asData) current = new Map([...current].filter(([element]) => isShown(element)));
    const ordered = [...current.keys()].slice(0, MAX_SORTED).sort(byDocumentOrder);
    const listed = ordered.slice(0, asData ? MAX_SORTED : MAX_LISTED);
    return {
      count: current.size,
      rank: sharedRank(current),
      wholeSteps,
      reached,
      matches: listed.map((element) => (asData ? withContent : candidate)(element, nodesByElement.get(element))),
      similar: reached < steps.length ? similarTo(steps[reached], nodes) : [],
      frames: entered.map(({ frame, step }) => [frameIds.get(frame) ?? '', step]),
    };
  });
}

export function allNodes() {
  const nodes = [buildTree()];
  for (const node of nodes) for (const child of node.children) if (typeof child !== 'string') nodes.push(child);
  return nodes;
}

/**
 * Whether the steps name this element of this frame, and no other.
 * @param {Step[]} steps
 * @param {Element} element
 * @param {TreeNode[]} nodes
 */
export function namesOnly(steps, element, nodes) {
  const found = steps.map((step) => matchesOf(step, nodes));
  const last = found.slice(1).reduce((scopes, candidates) => best(near(scopes, candidates)), best(found[0]));
  return last.size === 1 && last.has(element);
}

/**
 * Whether a step that matches `scope` can lead on to the element.
 * @param {Element} scope
 * @param {Element} element
 */
export function leadsTo(scope, element) {
  return isShown(scope) && near(new Map([[scope, EXACT]]), new Map([[element, EXACT]])).size > 0;
}

/**
 * @param {Step} step
 * @param {TreeNode[]} nodes
 * @returns {Ranked}
 */
function matchesOf(step, nodes) {
  if ('css' in step) return byCss(step.css);
  if ('role' in step) return byRole(step, nodes);
  if ('text' in step) return byText(step, nodes);
  const element = elementOf(step.element);
  return new Map(element ? [[element, EXACT]] : []);
}

/**
 * For a step that matched nothing, the roles and names of controls whose names hold its words.
 * @param {Step} step
 * @param {TreeNode[]} nodes
 */
function similarTo(step, nodes) {
  const name = 'role' in step ? step.name : null;
  const controls = name ? nodes.filter((node) => node.actionable && hasPhrase(spelledName(node), name)) : [];
  const others = controls.map((node) => [node.role, spelledName(node)])
    .filter(([role, spelled]) => spelled.length <= 120 && !('role' in step && role === step.role && spelled === name));
  return others.slice(0, MAX_LISTED);
}

/**
 * @param {Element} element
 * @param {TreeNode | undefined} node
 */
function candidate(element, node) {
  const name = (node && spelledName(node)) || shownText(element);
  const row = ancestorsOf(element).slice(1, 8).find((outer) => shownText(outer) !== shownText(element));
  return {
    element: idOf(element),
    role: node?.role || roleOf(element) || describe(element).split(' ')[0].replace(/[<>]/g, ''),
    name: name.slice(0, 1000),
    context: row && row !== document.body ? shownText(row).slice(0, 1000) : '',
  };
}

/**
 * @param {Element} element
 * @param {TreeNode | undefined} node
 */
function withContent(element, node) {
  const link = closest(element, 'a[href], area[href]');
  const content = {
    text: clip(shownText(element), MAX_TEXT),
    value: node?.value || element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement
      ? (isSecret(element) ? displayValue(element) : clip(valueOf(element), MAX_TEXT))
      : undefined,
    href: link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement ? link.href : undefined,
    checked: checkedState(element) ?? undefined,
    disabled: isDisabled(element) || undefined,
  };
  const name = node?.role ? clip(spelledName(node), MAX_TEXT) : '';
  return { element: idOf(element), role: node?.role || roleOf(element), name, context: '', content };
}

/** @param {Ranked} ranked All of one rank. */
function sharedRank(ranked) {
  return ranked.values().next().value ?? LOOSE;
}

/** @param {Ranked} ranked */
function best(ranked) {
  const top = [EXACT, RESPELLED, LOOSE].find((rank) => [...ranked.values()].includes(rank));
  return new Map([...ranked].filter(([, rank]) => rank === top));
}

/**
 * For each scope, the candidates inside it. If it has none, those in the smallest element around it that has some,
 * as long as they belong to the same row or card.
 * @param {Ranked} scopes
 * @param {Ranked} candidates
 */
function near(scopes, candidates) {
  /** @type {Map<Element, Element[]>} */
  const under = new Map();
  const paths = new Map([...candidates.keys()].map((element) => [element, ancestorsOf(element)]));
  for (const [element, outers] of paths) {
    for (const outer of outers) under.get(outer)?.push(element) ?? under.set(outer, [element]);
  }
  /** @type {Ranked} */
  const found = new Map();
  for (const [scope, rank] of scopes) {
    const path = ancestorsOf(scope);
    const edge = path.findIndex((outer) => matches(outer, ROWS_AND_CARDS) || frameIds.has(outer));
    const levelOf = (/** @type {number} */ rank) => path.findIndex((outer, index) => (edge < 0 || index <= edge) &&
      under.get(outer)?.some((element) => Number(candidates.get(element)) <= rank));
    // In `text=Item 2 >> cell "2"`, the row's cell with that whole text beats the cell that holds the scope.
    const level = edge >= 0 && levelOf(RESPELLED) >= 0 ? levelOf(RESPELLED) : levelOf(LOOSE);
    if (level < 0) continue;
    // A heading is the title of the rows below it. Other text outside a row says nothing about that row.
    const title = closest(scope, TITLES);
    const isTitle = rank !== LOOSE && title !== null && shownText(title) === shownText(scope);
    for (const element of under.get(path[level]) ?? []) {
      const outers = paths.get(element) ?? [];
      const branch = outers.slice(0, outers.indexOf(path[level]));
      // The scope's own row may hold a list of its parts, but an item like that row is a reply or a branch.
      const isOtherItem = (/** @type {Element} */ outer) => matches(outer, ROWS_AND_CARDS) &&
        (edge < 0 || tagOf(outer) === tagOf(path[edge])) && hasOtherText(outer, element);
      const isInOtherItem = () =>
        areSeparateItems(path[level - 1], branch[branch.length - 1]) || (!isTitle && branch.slice(1).some(isOtherItem));
      if (level === 0 || branch.length === 0 || !isInOtherItem()) found.set(element, candidates.get(element) ?? LOOSE);
    }
  }
  return found;
}

/**
 * Whether two siblings are two cards of a list, and not two parts of one card.
 * @param {Element} own
 * @param {Element} other
 */
function areSeparateItems(own, other) {
  if (tagOf(own) !== tagOf(other) || matches(own, CELLS)) return false;
  const classOf = (/** @type {Element} */ element) => unclobbered(element).classList[0];
  if (classOf(own) !== classOf(other) && !isStriped(parentOf(own) ?? own)) return false;
  const [a, b] = [knownBoxOf(own), knownBoxOf(other)];
  const areColumns = a.top < b.bottom && b.top < a.bottom && Math.max(a.height, b.height) < 80;
  const hasOwnText = hasTextOutsideControls(other);
  const hasSameShape = unclobbered(own).firstElementChild !== null &&
    unclobbered(own).firstElementChild?.tagName === unclobbered(other).firstElementChild?.tagName;
  return hasSameShape ? !areColumns || hasOwnText : hasOwnText && !areColumns;
}

const knownBoxOf = oncePerTask(boxOf);

const hasTextOutsideControls = oncePerTask((/** @type {Element} */ element) =>
  textNodesIn(element).some(({ data, parentElement }) =>
    /[\p{L}\p{N}]/u.test(data) && !(parentElement && closest(parentElement, 'button, a, select, [role=button]'))));

/** Whether an element's children alternate between two classes, as the odd and even rows of a list do. */
const isStriped = oncePerTask((/** @type {Element} */ list) => {
  const classes = [...unclobbered(list).children].map((child) => unclobbered(child).classList[0]);
  return classes.length > 2 && classes.every((name, index) => name === classes[index % 2]);
});

/** @param {string} selector */
function isSelector(selector) {
  try {
    return !document.createDocumentFragment().querySelector(selector);
  } catch {
    return false;
  }
}

/**
 * Hidden elements count only if no visible one matches, since a file input is often hidden.
 * @param {string} selector
 * @returns {Ranked}
 */
function byCss(selector) {
  const elements = allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
  return new Map(elements.map((element) => [element, isShown(element) ? EXACT : LOOSE]));
}

/**
 * @param {{role: string, name: string | null}} step
 * @param {TreeNode[]} nodes
 * @returns {Ranked}
 */
function byRole({ role, name }, nodes) {
  const rankOf = (/** @type {TreeNode} */ node) => {
    if (name === null) return EXACT;
    const spelled = spelledName(node);
    const rank = rankOfWhole(spelled, name);
    if (rank !== null) return rank;
    if (CLIPPED_AT.some((limit) => clipPlainly(spelled, limit) === name)) return EXACT;
    // A field with no name is known by its hint, and a row or dialog by the text in it.
    if (CONTROL_ROLES.has(role)) return !node.name && rankOfWhole(labelBeside(node), name) !== null ? LOOSE : null;
    return !node.name && hasPhrase(textOf(node, () => false, 2000), name) ? LOOSE : null;
  };
  return new Map(nodes.flatMap((node) => {
    const rank = node.role === role ? rankOf(node) : null;
    return rank === null ? [] : [[node.element, rank]];
  }));
}

/**
 * The name on a node's snapshot line.
 * @param {TreeNode} node
 */
export function spelledName(node) {
  if (node.name || node.role === 'combobox') return node.name;
  return textOf(node, node.role === 'heading' ? () => false : hasOwnRow, 2000);
}

/**
 * An element's text as `text=` reads it.
 * @param {Element} element
 */
export function textToMatch(element) {
  return collapseWhitespace(searchText(element, () => false) ?? '');
}

/**
 * Offers each element with its text to `isMatch`, the innermost first. An element's text leaves out its matches.
 * @param {Element} element
 * @param {(element: Element, text: string) => boolean} isMatch
 * @returns {string | null} The element's text, or null if there is a match in it.
 */
function searchText(element, isMatch) {
  if (NEVER_RENDERED.has(tagOf(element)) || element instanceof HTMLTextAreaElement) return '';
  const { display } = getComputedStyle(element);
  if (display === 'none' || attribute(element, 'inert') !== null) return '';
  let [own, hasMatch] = ['', false];
  for (const child of childrenOf(element)) {
    const inner = child instanceof Element ? searchText(child, isMatch) : child instanceof Text ? child.data : '';
    hasMatch ||= inner === null;
    own += inner ?? ' ';
  }
  if (isMatch(element, collapseWhitespace(own)) || hasMatch) return null;
  return display === 'inline' && tagOf(element) !== 'br' ? own : ` ${own} `;
}

/**
 * The smallest elements that show the text, and the controls that have it as their name.
 * @param {{text: string, exact: boolean}} step
 * @param {TreeNode[]} nodes
 */
function byText({ text, exact }, nodes) {
  /** @type {Ranked} */
  const found = new Map();
  const add = (/** @type {Element} */ element, /** @type {number | null} */ rank) =>
    rank !== null && found.set(element, Math.min(rank, found.get(element) ?? LOOSE));
  const controls = new Set(
    nodes.flatMap((node) => (node.actionable && CONTROL_ROLES.has(node.role) ? node.element : [])));
  const wanted = text.toLowerCase();
  searchText(topModal() ?? document.documentElement, (element, shown) => {
    if (!shown.toLowerCase().includes(wanted) || !isShown(element)) return false;
    const rank = rankOfWhole(shown, text) ?? (!exact && hasPhrase(shown, text) ? LOOSE : null);
    add(controlFor(element, controls), rank);
    return rank !== null;
  });
  const rankOfShownText = Math.min(...new Set(found.values()), LOOSE);
  for (const { element, name } of nodes) {
    // A name may be hidden from view, as an icon's is, so it counts only where no shown text fits as well.
    const rank = controls.has(element) ? rankOfWhole(name, text) : null;
    if (rank !== null && (rank < rankOfShownText || matches(element, 'input[type=submit], input[type=button]'))) {
      add(element, rank);
    }
  }
  return found;
}

/**
 * The control that an element is the text or the label of, or else the element itself.
 * @param {Element} element
 * @param {Set<Element>} controls
 */
function controlFor(element, controls) {
  for (const outer of ancestorsOf(element)) {
    const control = outer instanceof HTMLLabelElement ? outer.control : outer;
    if (control && controls.has(control)) return /^(?:listbox|textbox)$/.test(roleOf(outer)) ? element : control;
  }
  return element;
}

/**
 * @param {string} shown
 * @param {string} wanted
 */
function rankOfWhole(shown, wanted) {
  if (shown === wanted) return EXACT;
  // Forms put a star before or after a label, and a colon after it.
  const spellings = [shown, shown.replace(/^\* ?/, '').replace(/[*: ]{1,4}$/, '')];
  return spellings.some((spelling) => spelling.toLowerCase() === wanted.toLowerCase()) ? RESPELLED : null;
}

/**
 * Whether the text holds the phrase as whole words, so that "Ann" is found in "Ann Lee" but not in "Joanna".
 * @param {string} text
 * @param {string} phrase
 */
function hasPhrase(text, phrase) {
  const [whole, part] = [text.toLowerCase(), phrase.toLowerCase()];
  // These scripts put no spaces between words.
  const isJoined = (/** @type {string} */ pair) =>
    /^[\p{L}\p{N}]{2}$/u.test(pair) && !/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(pair);
  for (let at = whole.indexOf(part); at >= 0; at = whole.indexOf(part, at + 1)) {
    const end = at + part.length;
    if (!isJoined(whole.slice(Math.max(at - 1, 0), at + 1)) && !isJoined(whole.slice(end - 1, end + 1))) return true;
  }
  return false;
}

/** @param {Element} element */
function isShown(element) {
  if (element instanceof HTMLOptionElement) return isRendered(element.closest('select') ?? element);
  const isThere = isVisible(element) || getComputedStyle(element).display === 'contents';
  const isLarge = (/** @type {DOMRect} */ box) => box.width > 1 && box.height > 1 && box.right + scrollX > -999;
  return isThere && renderedBoxes(element).some(isLarge);
}

/**
 * @param {Element} a
 * @param {Element} b
 */
function byDocumentOrder(a, b) {
  return unclobbered(a).compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}
