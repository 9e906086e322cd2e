// Writes a part of the snapshot tree as lines of plain text, with fields' values and preformatted spacing kept.
import { attribute } from './dom.js';
import { nodesWithRole } from './grids.js';
import { checkedState, displayValue, isSecret, valueOf } from './states.js';

/**
 * @typedef {object} TextLine
 * @property {string} text
 * @property {Element} element The block that the line is in.
 */

/**
 * @param {TreeNode} root
 * @param {boolean} namesIcons Whether the name of an image or of a control with no text stands for it.
 * @returns {TextLine[]}
 */
export function linesOf(root, namesIcons = true) {
  /** @type {TextLine[]} */
  const lines = [];
  let text = '';
  const endLine = (/** @type {Element} */ element) => {
    const keepsSpacing = /^\s|\u00a0/.test(text) && getComputedStyle(element).whiteSpaceCollapse !== 'collapse';
    const line = (keepsSpacing ? text.replace(/^\n/, '') : text.replace(/^ +/, '')).replaceAll('\u00a0', ' ').trimEnd();
    if (line) lines.push({ text: line, element });
    text = '';
  };
  /** @type {(node: TreeNode, block: Element) => void} */
  const add = (node, block) => {
    const { element } = node;
    const isInline = element.localName !== 'br' && /^(?:inline|contents)/.test(getComputedStyle(element).display);
    if (!isInline) endLine(block);
    const inner = isInline ? block : element;
    const own = ownText(node, namesIcons);
    if (own !== null) text += isInline && text && !text.endsWith(' ') ? ` ${own} ` : `${own} `;
    for (const child of own === null ? node.children : []) {
      if (typeof child === 'string') text += child;
      else add(child, inner);
    }
    if (!isInline) endLine(inner);
  };
  add(root, root.element);
  endLine(root.element);
  return lines;
}

/** @param {TreeNode} cell */
export function cellText(cell) {
  return linesOf(cell).map(({ text }) => text.trim()).join(' ').replaceAll('|', '\\|');
}

/**
 * The text that stands for a node and all that is in it, or null if its children are to be written instead.
 * @param {TreeNode} node
 * @param {boolean} namesIcons
 */
function ownText(node, namesIcons) {
  const { role, name, element } = node;
  const cells = role === 'row' ? nodesWithRole(node, /cell$|header$/) : [];
  if (cells.length > 0) return cells.map(cellText).join(' | ');
  if (role === 'iframe') return '[a frame, which has a ref of its own]';
  const canBeChecked = element instanceof HTMLInputElement || attribute(element, 'aria-checked');
  const checked = canBeChecked ? checkedState(element) : null;
  if (checked !== null && node.children.length === 0) return checked ? '☑' : '☐';
  if (node.value) return isSecret(element) ? displayValue(element) : valueOf(element);
  return namesIcons && node.children.length === 0 && name && /^(?:button|img|link)$/.test(role) ? name : null;
}
