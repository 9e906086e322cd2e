// Puts the rows of grids and virtual lists in the order in which they are seen, and says how many are missing.
import { attribute, boxOf, matches } from './dom.js';

/** @type {(element: Element, name: string) => number} */
export const indexIn = (element, name) => Number(attribute(element, name)) || 0;

/**
 * The outermost nodes under `node` whose role fits.
 * @param {TreeNode} node
 * @param {RegExp} roles
 * @returns {TreeNode[]}
 */
export function nodesWithRole(node, roles) {
  return node.children.flatMap((child) =>
    typeof child === 'string' ? [] : roles.test(child.role) ? [child] : nodesWithRole(child, roles));
}

/** @param {TreeNode} grid A grid, or a table that is not made of table elements. */
export function arrangeGrid(grid) {
  const found = nodesWithRole(grid, /^row$/);
  if (found.length === 0) return;
  // Pinned columns are drawn in containers of their own, so one row may be several elements with the same index.
  const hasIndexes = found.every(({ element }) => indexIn(element, 'aria-rowindex') > 0);
  /** @type {Map<number | TreeNode, TreeNode>} */
  const merged = new Map();
  for (const part of found) {
    const key = hasIndexes ? indexIn(part.element, 'aria-rowindex') : part;
    const row = merged.get(key) ?? merged.set(key, part).get(key);
    if (row && row !== part) adopt(row, [...row.children, ...part.children]);
  }
  const rows = sorted([...merged.values()], hasIndexes ? 'aria-rowindex' : null, 'top');
  for (const row of rows) {
    const cells = nodesWithRole(row, /cell$|header$/);
    const hasColumns = cells.every(({ element }) => indexIn(element, 'aria-colindex') > 0);
    const ordered = sorted(cells, hasColumns ? 'aria-colindex' : null, 'left');
    if (ordered.some((cell, index) => cell !== cells[index])) replace(row, cells, ordered);
  }
  if (rows.length !== found.length || rows.some((row, index) => row !== found[index])) replace(grid, found, rows);

  const headers = rows.filter((row) => nodesWithRole(row, /^columnheader$/).length > 0).length;
  const total = indexIn(grid.element, 'aria-rowcount');
  addCount(grid, rows.length - headers, total < 0 ? total : total - headers, 'rows');
  const columns = Math.max(...rows.slice(0, 50).map((row) => nodesWithRole(row, /cell$|header$/).length));
  addCount(grid, columns, indexIn(grid.element, 'aria-colcount'), 'columns');
}

/** @param {TreeNode} list A list, list box, tree or feed. */
export function arrangeList(list) {
  const items = nodesWithRole(list, /^(?:listitem|option|treeitem|article)$/);
  if (items.length < 2) return;
  const ordered = sorted(items, null, 'top');
  if (ordered.some((item, index) => item !== items[index])) replace(list, items, ordered);
  if (list.role !== 'tree') addCount(list, items.length, indexIn(items[0].element, 'aria-setsize'), 'items');
}

/**
 * Sorts by an index attribute, or else by position if the page places the elements itself.
 * @param {TreeNode[]} nodes
 * @param {string | null} index
 * @param {'top' | 'left'} edge
 */
function sorted(nodes, index, edge) {
  const isPlaced = () => nodes.length > 1 && getComputedStyle(nodes[nodes.length - 1].element).position === 'absolute';
  if (!index && !isPlaced()) return nodes;
  const direction = edge === 'left' && nodes[0] && matches(nodes[0].element, ':dir(rtl)') ? -1 : 1;
  const keys = new Map(nodes.map((node) =>
    [node, index ? indexIn(node.element, index) : direction * Math.round(boxOf(node.element)[edge])]));
  return nodes.toSorted((a, b) => Number(keys.get(a)) - Number(keys.get(b)));
}

/**
 * Removes `old` from wherever they are under `owner`, and puts `ordered` in the place of the first.
 * @param {TreeNode} owner
 * @param {TreeNode[]} old
 * @param {TreeNode[]} ordered
 */
function replace(owner, old, ordered) {
  const removed = new Set(/** @type {(TreeNode | string)[]} */ (old));
  for (const parent of new Set(old.map((node) => node.parent ?? owner))) {
    adopt(parent, parent.children.flatMap((child) => (child === old[0] ? ordered : removed.has(child) ? [] : [child])));
  }
}

/**
 * @param {TreeNode} parent
 * @param {(TreeNode | string)[]} children
 */
function adopt(parent, children) {
  parent.children = children;
  for (const child of children) if (typeof child !== 'string') child.parent = parent;
}

/**
 * A container that shows only a part of its content gets a ref, with which it can be read or scrolled.
 * @param {TreeNode} node
 * @param {number} shown
 * @param {number} total -1 if the page does not know it.
 * @param {string} unit
 */
function addCount(node, shown, total, unit) {
  if (total >= 0 && total <= shown) return;
  node.states.push(`${shown} of ${total < 0 ? 'more' : total.toLocaleString('en')} ${unit}`);
  node.actionable = true;
}
