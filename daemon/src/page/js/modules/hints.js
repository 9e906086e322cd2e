// Hints for controls that have no name: the label beside them, or a clue from their markup.
import { ancestorsOf, attribute, collapseWhitespace, isRendered, shownText, unclobbered } from './dom.js';
import { oncePerTask } from './timing.js';

const FIELD_ROLE = /^(?:checkbox|combobox|listbox|radio|searchbox|slider|spinbutton|switch|textbox)$/;
const MAX_LABEL = 60;
const MAX_LEVELS = 4;

/**
 * @param {TreeNode} node
 * @param {boolean} isBlank Whether the node's line would have no name and no text.
 * @returns {string[]}
 */
export function hintsFor(node, isBlank) {
  const isIcon = isBlank && /^(?:button|clickable|link)$/.test(node.role);
  const isField = !node.name && FIELD_ROLE.test(node.role);
  const label = isField || (isIcon && node.role !== 'link') ? labelBeside(node) : '';
  const hint = [label, isIcon ? clueInMarkup(node.element) : ''].filter(Boolean).join(', ');
  return hint ? [`hint=${JSON.stringify(hint)}`] : [];
}

/**
 * The short text next to a control, with no other control between them. A box's label usually follows it.
 * @param {TreeNode} node
 */
export function labelBeside(node) {
  const directions = /^(?:checkbox|radio|switch)$/.test(node.role) ? [1, -1] : [-1];
  let inner = node;
  for (let level = 0; inner.parent && level < MAX_LEVELS; level++, inner = inner.parent) {
    const siblings = inner.parent.children;
    // A node with this many children is a long list or the page itself, and searching it for each control is slow.
    if (siblings.length > 500) break;
    const index = siblings.indexOf(inner);
    const texts = directions.map((step) => nearestText(siblings, index + step, step));
    const text = texts.find(Boolean);
    if (text) return text.length <= MAX_LABEL ? text : '';
    if (texts.includes(null) || inner.parent.role === 'row' || inner.parent.role === 'listitem') break;
  }
  return FIELD_ROLE.test(node.role) ? labelOfReplacedField(node.element) : '';
}

const labelsIn = oncePerTask((/** @type {Element} */ outer) => unclobbered(outer).querySelectorAll('label'));

/**
 * A scripted widget often hides the field that the label is for, and puts a field of its own beside it.
 * @param {Element} field
 */
function labelOfReplacedField(field) {
  const group = ancestorsOf(field).slice(1, 2 * MAX_LEVELS).find((outer) => labelsIn(outer).length > 0);
  const label = group && labelsIn(group).length === 1 ? labelsIn(group)[0] : null;
  const text = label?.control && !isRendered(label.control) && isRendered(label) ? shownText(label) : '';
  return text.length <= MAX_LABEL ? text : '';
}

/**
 * The first text from `start` on. Null if a control comes first, and '' if there is neither.
 * @param {(TreeNode | string)[]} items
 * @param {number} start
 * @param {number} step
 * @returns {string | null}
 */
function nearestText(items, start, step) {
  for (let index = start; index >= 0 && index < items.length; index += step) {
    const item = items[index];
    if (typeof item !== 'string' && item.actionable && item.role !== 'heading') return null;
    const text = typeof item === 'string'
      ? (/[\p{L}\p{N}]/u.test(item) ? collapseWhitespace(item) : '')
      : nearestText(item.children, step > 0 ? 0 : item.children.length - 1, step);
    if (text !== '') return text;
  }
  return '';
}

/**
 * A clue to an icon's meaning from its attributes (`href`, `id`, `class` and so on).
 * @param {Element} element
 */
function clueInMarkup(element) {
  const parts = [element, ...unclobbered(element).querySelectorAll('*')].slice(0, 4);
  const clues = ['href', 'data-testid', 'data-icon', 'id', 'src'].map((name) =>
    parts.map((part) => attribute(part, name)),
  );
  const classes = parts.map((part) => attribute(part, 'class')).reverse();
  const clue = [...clues.flat(), ...classes].find(
    (each) => each && each.length > 2 && !/^(?:data|javascript):/.test(each),
  );
  const text = collapseWhitespace(clue ?? '');
  // A long query may hold a key, whose end alone could not be recognised.
  return text.replace(/[?#].{40,}/, '').slice(-40);
}
