// Decides which non-control elements get a ref because clicking them does something.
import { hasClickListener } from './devtools.js';
import { attribute, boxOf, childrenOf, isRootOrBody, matches, parentOf, rootOf, tagOf, unclobbered } from './dom.js';
import { controlsIn } from './rows.js';

const FIELDS =
  ':is(input, select, textarea, [role=combobox], [role=checkbox], [role=radio], [role=switch], [role=textbox])';
// An element over these limits with no pointer cursor is assumed to use its listener for event delegation.
const MAX_CLICKABLE_TEXT = 300;
const MAX_INNER_CONTROLS = 2;
const MAX_SEGMENT_TEXT = 20;

/**
 * Whether the element handles clicks on behalf of its items, as a list or a segmented control (Day, Week, Month) does.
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
  // A table row with its own listener is a single item. If the listener is on the table instead, each cell may be an
  // item, as in a calendar.
  return !(tagOf(element) === 'tr' && hasClickListener(element)) && children.every(isSegment);
}

/**
 * Whether clicking the element could do something other than activate the control that it labels or is inside.
 * @param {Element} element
 * @param {string} control The role of the enclosing control, or '' if there is none.
 */
export function isSeparateClickTarget(element, control) {
  if (isRootOrBody(element)) return false;
  if (element instanceof HTMLLabelElement && element.control) {
    return attribute(element.control, 'aria-hidden') === 'true';
  }
  const id = attribute(element, 'id');
  if (id && labelIdsIn(rootOf(element)).has(id)) return false;
  return control === '' || (hasClickListener(element) && textIn(element) !== textIn(parentOf(element)));
}

/**
 * For each root, the ids that its fields name in `aria-labelledby`. `buildTree` clears this cache before each walk.
 * @type {Map<Node, Set<string>>}
 */
export const labelIds = new Map();

/** @param {Document | ShadowRoot} root */
function labelIdsIn(root) {
  const idsOf = (/** @type {Element} */ field) =>
    (matches(field, FIELDS) && attribute(field, 'aria-labelledby')?.split(/\s+/)) || [];
  const ids = labelIds.get(root) ?? new Set([...root.querySelectorAll('[aria-labelledby]')].flatMap(idsOf));
  labelIds.set(root, ids);
  return ids;
}

/**
 * Whether a candidate gets its own ref. A wrapper that only passes clicks to the controls inside it does not.
 * @param {TreeNode} node
 * @param {boolean} pointer
 */
export function isClickable(node, pointer) {
  let [textLength, controls] = [0, 0];
  for (const pending = [...node.children]; pending.length > 0; ) {
    const child = /** @type {TreeNode | string} */ (pending.pop());
    if (typeof child === 'string') textLength += child.trim().length;
    else if (child.actionable) controls++;
    else for (const inner of child.element instanceof HTMLLabelElement ? controlsIn(child) : child.children) {
      pending.push(inner);
    }
  }
  const { width, height } = boxOf(node.element);
  if (node.role === 'iframe' || (textLength === 0 && (controls > 0 || width * height === 0))) return false;
  // Some grids put a column's resize handle in every row. The one in the header is enough.
  const isHandle = textLength === 0 && width <= 10 && height >= 2 * width;
  if (isHandle && node.parent?.children.some((child) => Object(child).role === 'gridcell')) return false;
  const isItem = controls <= MAX_INNER_CONTROLS || node.role === 'row' || node.role === 'listitem';
  return pointer || (textLength <= MAX_CLICKABLE_TEXT && isItem);
}

/** @param {Node | null} node */
function textIn(node) {
  return (node && unclobbered(node).textContent?.trim()) ?? '';
}
