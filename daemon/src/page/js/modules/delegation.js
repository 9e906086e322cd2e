// Finds the elements that are clicked through a listener on the document, or on another element around them.
import { askHooks } from './channel.js';
import { hasClickListener } from './devtools.js';
import {
  ancestorsOf, boxOf, contains, elementAt, focusedElement, isOutOfFlow, matches, tagOf, unclobbered,
} from './dom.js';

/** A listener that tests for one of these is looking for something else, such as a click outside a menu. */
const TOO_GENERAL = /^(?:\*|html|body|div|span|p|a|form|label|svg|img|main|section|nav|ul|table|input|button)$/i;
/** Rows that carry a key are made to be clicked, whichever function ends up looking at it. */
const KEYED_ROWS = ':is(tr, li, [role=row]):is([data-id], [data-key], [data-value], [data-href], [data-action])';
const MAX_PER_SELECTOR = 2000;
const MAX_SUGGESTIONS = 200;

/** @param {boolean} rootListens Whether the document or a framework's root element has a click listener. */
export function findDelegatedTargets(rootListens) {
  /** @type {Set<Element>} */
  const targets = new Set();
  /** @type {(scope: ParentNode, selector: string) => void} */
  const addMatches = (scope, selector) => {
    const found = TOO_GENERAL.test(selector.trim()) ? [] : select(scope, selector);
    if (found.length <= MAX_PER_SELECTOR) for (const element of found) targets.add(element);
  };
  let listens = rootListens;
  askHooks('delegation', (owner, selectors) => {
    listens ||= !(owner instanceof Element);
    const scope = owner instanceof Element ? unclobbered(owner) : document;
    for (const selector of new Set(JSON.parse(selectors))) addMatches(scope, String(selector));
  });
  if (listens) addMatches(document, KEYED_ROWS);
  for (const item of suggestions()) if (listens || ancestorsOf(item).some(hasClickListener)) targets.add(item);
  return targets;
}

/**
 * @param {ParentNode} scope
 * @param {string} selector It comes from the page's source, so it may be invalid or use jQuery's extensions.
 * @returns {Element[]}
 */
function select(scope, selector) {
  try {
    return [...scope.querySelectorAll(selector.replace(/^\s*>/, ':scope >'))];
  } catch {
    return [];
  }
}

/** The items of a list that hangs just below the focused text field. */
function suggestions() {
  const field = focusedElement();
  if (!(field instanceof HTMLInputElement) || !/^(?:text|search|email|url|tel)$/.test(field.type)) return [];
  const { left, width, bottom } = boxOf(field);
  for (const gap of [8, 24]) {
    const path = ancestorsOf(elementAt({ x: left + Math.min(width / 2, 60), y: bottom + gap }));
    const below = path.filter((outer) => !contains(outer, field));
    const isList = (/** @type {Element} */ outer) => {
      const items = [...unclobbered(outer).children];
      const areAlike = items.length > 1 && items.every((item) => tagOf(item) === tagOf(items[0]));
      const isPopup = below.slice(below.indexOf(outer)).some(isOutOfFlow);
      return items.length <= MAX_SUGGESTIONS && (matches(outer, 'ul, ol') || (isPopup && areAlike));
    };
    const list = below.findLast(isList);
    if (list) return [...unclobbered(list).children];
  }
  return [];
}
