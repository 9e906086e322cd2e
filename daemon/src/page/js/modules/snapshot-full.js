// The full snapshot: all visible text, with no piece repeated.
import { clip } from './dom.js';
import { addTextRows, containsText, controlsIn, fitsOnLine, hasOwnRow, itemsOf, rowOf, textOf } from './rows.js';

const MAX_NAME = 300;

/** @param {TreeNode} root */
export function fullRows(root) {
  /** @type {Row[]} */
  const rows = [];
  addItems(rows, itemsOf(root), 0);
  return rows;
}

/**
 * @param {Row[]} rows
 * @param {(TreeNode | string)[]} items
 * @param {number} depth
 */
function addItems(rows, items, depth) {
  items.forEach((item, index) => {
    if (typeof item !== 'string') {
      return item.actionable && !/^(?:canvas|grid|treegrid|table|list)$/.test(item.role)
        ? addControl(rows, item, depth)
        : addStructure(rows, item, depth);
    }
    if (!isLabelOf(item, items[index + 1]) && !isLabelOf(item, items[index - 1])) addTextRows(rows, depth, item);
  });
}

/**
 * Whether text is only the label of the field beside it.
 * @param {string} text
 * @param {TreeNode | string | undefined} neighbour
 */
function isLabelOf(text, neighbour) {
  if (typeof neighbour !== 'object' || !neighbour.actionable || neighbour.role === 'link') return false;
  return neighbour.name.toLowerCase() === text.replace(/\s*\*$/, '').toLowerCase() || neighbour.name === text;
}

/**
 * @param {Row[]} rows
 * @param {TreeNode} node
 * @param {number} depth
 */
function addControl(rows, node, depth) {
  const text = textOf(node, hasOwnRow);
  const inner = controlsIn(node);
  const takesText = !node.name && inner.length === 0 && text.length <= MAX_NAME && node.role !== 'combobox';
  const name = takesText ? text : node.name;
  if (name.length <= MAX_NAME && containsText(name, text)) {
    rows.push(rowOf(node, depth, name, node.value));
    addItems(rows, inner, depth + 1);
  } else {
    addWithItems(rows, node, depth, clip(name, containsText(name, text) ? 60 : MAX_NAME), itemsOf(node));
  }
}

/**
 * @param {Row[]} rows
 * @param {TreeNode} node
 * @param {number} depth
 */
function addStructure(rows, node, depth) {
  const items = node.role === 'img' && node.name ? controlsIn(node) : itemsOf(node);
  const [first] = items;
  const isText = items.every((item) => typeof item === 'string');
  const firstText = typeof first === 'object' && first.role === 'heading' ? textOf(first, () => false) : first;
  const name = firstText === node.name ? '' : clip(node.name, MAX_NAME);
  const isBare = !name && node.states.length === 0;

  if (node.role === 'heading' && isText && !name && fitsOnLine(items.join(' '))) {
    rows.push(rowOf(node, depth, items.join(' '), ''));
  } else if (node.role === 'row' && isPlainRow(items)) {
    if (items.length > 0) rows.push(rowOf(node, depth, name, items.map(cellText).join(' | ').trim()));
  } else if (isBare && isCell(node) && items.length === 1 && typeof first === 'object') {
    addItems(rows, items, depth);
  } else if (isBare && node.role === 'listitem' && typeof first === 'object' && items.slice(1).every(isList)) {
    addItems(rows, [first], depth);
    addItems(rows, items.slice(1), depth + 1);
  } else {
    addWithItems(rows, node, depth, name, items);
  }
}

/**
 * Adds a node's row with its items below it. Short leading text goes on the node's own row.
 * @param {Row[]} rows
 * @param {TreeNode} node
 * @param {number} depth
 * @param {string} name
 * @param {(TreeNode | string)[]} items
 */
function addWithItems(rows, node, depth, name, items) {
  const [first, second] = items;
  const sharesRow = !node.value && typeof first === 'string' && fitsOnLine(first) && !isLabelOf(first, second);
  rows.push(rowOf(node, depth, name, sharesRow ? first : node.value));
  addItems(rows, sharesRow ? items.slice(1) : items, depth + 1);
}

/** @param {TreeNode | string} item */
function isList(item) {
  return typeof item === 'object' && item.role === 'list';
}

/** @param {TreeNode} node */
function isCell({ role }) {
  return role.endsWith('cell') || role.endsWith('header');
}

/**
 * Whether a row holds only short cells of text, and so fits on one line.
 * @param {(TreeNode | string)[]} cells
 */
function isPlainRow(cells) {
  const isPlain = (/** @type {TreeNode | string} */ cell) =>
    typeof cell === 'object' && isCell(cell) && !cell.actionable && !cell.name && cell.states.length === 0 &&
    itemsOf(cell).every((item) => typeof item === 'string');
  return cells.every(isPlain) && fitsOnLine(cells.map(cellText).join(' | '));
}

/** @param {TreeNode | string} cell */
function cellText(cell) {
  return (typeof cell === 'string' ? cell : itemsOf(cell).join(' ')).replaceAll('|', '\\|');
}
