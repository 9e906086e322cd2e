// Which elements that are not controls deserve a ref, because a click on them does something.
import { attribute, boxOf, childrenOf, isWholePage, matches, parentOf, rootOf, tagOf, unshadowed } from './dom.js';
import { controlsIn } from './outline.js';
import { isListening } from './unseen.js';

const FIELDS = ':is(input, select, textarea, [role=combobox], [role=checkbox], [role=radio], [role=switch], [role=textbox])';
// An element with more than this in it and no pointer cursor listens for its descendants.
const MAX_CLICKABLE_TEXT = 300;
const MAX_INNER_CONTROLS = 2;
const MAX_SEGMENT_TEXT = 20;

/**
 * Whether clicks on this are meant for its items: it is a list, or a strip such as Day, Week, Month.
 * @param {Element} element
 */
export function delegatesClicks(element) {
  if (matches(element, 'ul, ol, menu, table, thead, tbody')) return true;
  const children = childrenOf(element).filter((child) => child instanceof Element || child.textContent?.trim());
  const [first] = children;
  if (children.length < 3 || !(first instanceof Element)) return false;
  const isSegment = (/** @type {Node} */ child) => {
    const { length } = textIn(child);
    return child instanceof Element && tagOf(child) === tagOf(first) && length > 0 && length <= MAX_SEGMENT_TEXT &&
      boxOf(child).top === boxOf(first).top;
  };
  // A row that listens itself is one item, but the cells of a table that listens may be days of a month.
  return !(tagOf(element) === 'tr' && isListening(element)) && children.every(isSegment);
}

/**
 * Whether a click on this could mean something other than a click on the control that it belongs to.
 * @param {Element} element
 * @param {string} control The role of the control that it is in.
 */
export function canStandAlone(element, control) {
  if (isWholePage(element)) return false;
  if (element instanceof HTMLLabelElement && element.control) return attribute(element.control, 'aria-hidden') === 'true';
  const id = attribute(element, 'id');
  if (id && labelIdsIn(rootOf(element)).has(id)) return false;
  return control === '' || (isListening(element) && textIn(element) !== textIn(parentOf(element)));
}

/**
 * Each walk clears it.
 * @type {Map<Node, Set<string>>}
 */
export const labelIds = new Map();

/** @param {Document | ShadowRoot} root */
function labelIdsIn(root) {
  const idsOf = (/** @type {Element} */ field) => (matches(field, FIELDS) && attribute(field, 'aria-labelledby')?.split(/\s+/)) || [];
  const ids = labelIds.get(root) ?? new Set([...root.querySelectorAll('[aria-labelledby]')].flatMap(idsOf));
  labelIds.set(root, ids);
  return ids;
}

/**
 * A wrapper that only passes clicks to the controls inside it needs no ref of its own.
 * @param {TreeNode} node
 * @param {boolean} pointer
 */
export function isClickable(node, pointer) {
  let [textLength, controls] = [0, 0];
  for (const pending = [...node.children]; pending.length > 0; ) {
    const child = /** @type {TreeNode | string} */ (pending.pop());
    if (typeof child === 'string') textLength += child.trim().length;
    else if (child.actionable) controls++;
    else for (const inner of child.element instanceof HTMLLabelElement ? controlsIn(child) : child.children) pending.push(inner);
  }
  const { width, height } = boxOf(node.element);
  if (node.role === 'iframe' || (textLength === 0 && (controls > 0 || width * height === 0))) return false;
  const isItem = controls <= MAX_INNER_CONTROLS || node.role === 'row' || node.role === 'listitem';
  return pointer || (textLength <= MAX_CLICKABLE_TEXT && isItem);
}

/** @param {Node | null} node */
function textIn(node) {
  return (node && unshadowed(node).textContent?.trim()) ?? '';
}
