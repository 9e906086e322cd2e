// The cells of a table or grid, for scripts.
import { ancestorsOf, attribute, closest, isVisible } from './dom.js';
import { indexIn, nodesWithRole } from './grids.js';
import { STALE_REF, elementOf, obstacle } from './registry.js';
import { linesOf } from './text-lines.js';
import { buildTree } from './tree.js';

const MAX_SPAN = 100;
const MAX_COLUMNS = 1000;
const MAX_CELLS = 500_000;

/** @param {TreeNode} row */
function isHeaderRow(row) {
  const cells = nodesWithRole(row, /cell$|header$/);
  return cells.some(({ role }) => role === 'columnheader') &&
    cells.every((cell) => cell.role === 'columnheader' || !plainText(cell).replace(/[☐☑]/, ''));
}

/** @param {TreeNode} cell */
function plainText(cell) {
  return linesOf(cell).map(({ text }) => text.trim()).join(' ');
}

/**
 * A header without its sorting icons and the digit beside them, so that a column has one name however it is sorted.
 * @param {TreeNode} cell
 */
function headerText(cell) {
  const [whole, lines] = [plainText(cell), linesOf(cell, false).map(({ text }) => text.trim())];
  const hasIcons = lines.join(' ') !== whole || attribute(cell.element, 'aria-sort') !== null;
  const text = lines.filter((line) => !hasIcons || !/^\d$/.test(line)).join(' ');
  return text.replace(/^[▲▼↑↓ ]+|[▲▼↑↓ ]+$/g, '') || whole;
}

/**
 * The rows that are drawn now. A cell that spans several rows or columns is repeated in each.
 * @param {number} id The table, or an element around only that.
 * @returns {{rows: string[][], headerCount: number, isPartial: boolean} | Obstacle}
 */
export function tableCells(id) {
  const element = elementOf(id);
  if (!element) return STALE_REF;
  if (!isVisible(element)) {
    return obstacle('not_visible', closest(element, 'canvas') ? 'is drawn on a canvas, so pass that' : 'is hidden');
  }
  const tree = buildTree(element);
  const tables = nodesWithRole(tree, /^(?:grid|treegrid|table)$/);
  if (tables.length > 1) return obstacle('ambiguous', `holds ${tables.length} tables`);
  const found = element instanceof HTMLTableElement ? nativeRows(element, tree) : ariaRows(tables[0] ?? tree);
  if (found.length === 0 && tables.length === 0) return obstacle('no_content', 'is not a table or grid');
  /** @type {string[][]} */
  const rows = found.map(() => []);
  let count = 0;
  for (const [index, { cells, isHeader }] of found.entries()) {
    let column = 0;
    for (const { element: cell, node, text: whole } of cells) {
      const text = isHeader && node ? headerText(node) : whole;
      column = Math.max(column, Math.min(indexIn(cell, 'aria-colindex') || 0, MAX_COLUMNS) - 1);
      while (rows[index][column] !== undefined) column++;
      const [down, across] = ['rowspan', 'colspan'].map((span) =>
        Math.min(Math.max(indexIn(cell, span) || indexIn(cell, `aria-${span}`), 1), MAX_SPAN));
      if ((count += down * across) > MAX_CELLS) return obstacle('too_large', `has over ${MAX_CELLS} cells`);
      for (const row of rows.slice(index, index + down)) for (let step = 0; step < across; step++) row[column + step] = text;
      column += across;
    }
  }
  const firstBody = found.findIndex(({ isHeader }) => !isHeader);
  return {
    rows: rows.map((row) => Array.from(row, (text) => text ?? '')),
    headerCount: firstBody < 0 ? found.length : firstBody,
    isPartial: tables.some(({ states }) => states.some((state) => / of /.test(state))),
  };
}

/** @param {TreeNode} table */
function ariaRows(table) {
  return nodesWithRole(table, /^row$/).map((row) => ({
    isHeader: isHeaderRow(row),
    cells: nodesWithRole(row, /cell$|header$/).map((cell) => ({ element: cell.element, node: cell, text: plainText(cell) })),
  }));
}

/**
 * A table that the tree takes for layout has no roles, so its own rows and cells are used. Its footer is left out,
 * since totals are not records.
 * @param {HTMLTableElement} table
 * @param {TreeNode} tree
 */
function nativeRows(table, tree) {
  const nodes = [tree];
  for (const node of nodes) for (const child of node.children) if (typeof child !== 'string') nodes.push(child);
  const nodesByElement = new Map(nodes.map((node) => [node.element, node]));
  return [...table.rows].filter((row) => nodesByElement.has(row) && row.parentElement !== table.tFoot).map((row) => {
    const cells = [...row.cells].flatMap((element) => {
      const node = nodesByElement.get(element);
      // A cell that is hidden only from screen readers still takes up its column.
      return node || isVisible(element) ? [{ element, node, text: node ? plainText(node) : '' }] : [];
    });
    const isHeading = (/** @type {Element} */ cell) => cell.localName === 'th' && attribute(cell, 'scope') !== 'row';
    const hasOnlyHeadings = cells.some(({ element, text }) => text && isHeading(element)) &&
      cells.every(({ element, text }) => isHeading(element) || !text);
    return { isHeader: ancestorsOf(row)[1] === table.tHead || (!table.tHead && hasOnlyHeadings), cells };
  });
}
