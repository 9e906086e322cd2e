// Collects the cells of a grid that is scrolled through, and says whether a view of it has been filled in.
import { indexIn, nodesWithRole } from './grids.js';
import { cellText } from './text-lines.js';
import { hasPendingWork } from './timing.js';

export const PLACEHOLDER = /^(?:loading\b.{0,20}|\.\.\.|…)$/i;
/**
 * A column may be blank by design. We stop waiting for it once the page has finished its work this many times without
 * filling any of its cells.
 */
const MAX_USELESS_WAITS = 2;

/**
 * @typedef {object} GridCells
 * @property {Map<number, Map<number, string>>} rows The texts so far, by the numbers of their row and column.
 * @property {number} chars
 * @property {{row: number, column: number}[]} blanks The cells that were blank or missing in the last view.
 * @property {Set<string>} inView The cells whose texts were taken from the current view.
 * @property {boolean} hadWork Whether the page had work under way when we last looked.
 * @property {Map<number, number>} waitsLeft How many more times a blank cell in a column is waited for.
 */

/** @returns {GridCells} */
export function noCells() {
  return { rows: new Map(), chars: 0, blanks: [], inView: new Set(), hadWork: false, waitsLeft: new Map() };
}

/**
 * Returns whether the rows in view were all there, and brought something new.
 * @param {GridCells} grid
 * @param {TreeNode} tree
 * @param {boolean} hasWaited Whether this is the same view as last time, after a wait.
 */
export function takeCells(grid, tree, hasWaited) {
  let [isNew, isReady] = [false, true];
  /** @type {{rows: number[], columns: Set<number>}} */
  const drawn = { rows: [], columns: new Set() };
  if (!hasWaited) grid.inView.clear();
  for (const row of nodesWithRole(tree, /^row$/)) {
    const index = indexIn(row.element, 'aria-rowindex');
    const cells = grid.rows.get(index) ?? new Map();
    const texts = nodesWithRole(row, /cell$|header$/).map((cell, position) =>
      /** @type {const} */ ([indexIn(cell.element, 'aria-colindex') || position + 1, cellText(cell)]));
    isReady &&= texts.some(([, text]) => text) && !texts.some(([, text]) => PLACEHOLDER.test(text));
    for (const [column, text] of texts) {
      isNew ||= !cells.has(column);
      drawn.columns.add(column);
      // A cell that is drawn a second time may start blank again, so it keeps its text from an earlier view. But a
      // placeholder, or a text that the page has cleared while we waited, was never the cell's value.
      const [key, earlier] = [`${index},${column}`, cells.get(column)];
      if (!text && earlier && !PLACEHOLDER.test(earlier) && !grid.inView.has(key)) continue;
      grid.inView.add(key);
      grid.chars += text.length - (earlier?.length ?? 0);
      cells.set(column, text);
    }
    grid.rows.set(index, cells);
    if (nodesWithRole(row, /^columnheader$/).length === 0) drawn.rows.push(index);
  }
  if (hasWaited) countWait(grid);
  grid.hadWork = hasPendingWork();
  grid.blanks = drawn.rows.flatMap((row) => [...drawn.columns].map((column) => ({ row, column })))
    .filter((cell) => !hasText(grid, cell));
  return isNew && isReady && grid.blanks.every(({ column }) => waitsLeftFor(grid, column) <= 0);
}

/**
 * A column in which a wait has filled a cell is waited for from then on. A wait with no work to wait for shows nothing,
 * since on a slow machine the page may have filled the view before we first looked.
 * @param {GridCells} grid
 */
function countWait(grid) {
  const filled = new Set(grid.blanks.filter((cell) => hasText(grid, cell)).map(({ column }) => column));
  for (const column of new Set(grid.blanks.map((cell) => cell.column))) {
    grid.waitsLeft.set(column, filled.has(column) ? Infinity : waitsLeftFor(grid, column) - Number(grid.hadWork));
  }
}

/** @type {(grid: GridCells, column: number) => number} */
const waitsLeftFor = (grid, column) => grid.waitsLeft.get(column) ?? MAX_USELESS_WAITS;

/** @type {(grid: GridCells, cell: {row: number, column: number}) => boolean} */
const hasText = (grid, { row, column }) => Boolean(grid.rows.get(row)?.get(column));
