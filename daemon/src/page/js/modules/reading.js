// Reads all of one element. A virtual list or grid draws only what is in view, so it is scrolled through.
import { frameIds } from './devtools.js';
import {
  ancestorsOf, boxOf, contains, elementAt, isVisible, queryIn, scrollIntoView, textNodesIn, unclobbered,
} from './dom.js';
import { editorKind, findEditors, surfaceOf } from './editors.js';
import { clipAround, overlap, viewportBox } from './geometry.js';
import { PLACEHOLDER, noCells, takeCells } from './grid-cells.js';
import { indexIn, nodesWithRole } from './grids.js';
import { pdfAddressOf } from './pdf.js';
import { STALE_REF, elementOf, idOf, obstacle } from './registry.js';
import { isEditingHost } from './roles.js';
import { AXES, isPane, paneInside } from './scrolling.js';
import { displayValue, isSecret, valueOf } from './states.js';
import { linesOf } from './text-lines.js';
import { nextFrame } from './timing.js';
import { buildTree } from './tree.js';
import { contentOf, wheelBy, wheelPaneInside, wheelPosition } from './wheel-panes.js';

/** Each step scrolls by this share of the pane. Steps overlap, so a row under a sticky header shows in another. */
const STEP = 0.8;
const MAX_CHARS = 4_000_000;
/** How long a view may take to be drawn. On a busy machine one frame alone can take much of this. */
const MAX_DRAW_MS = 1500;

/**
 * @typedef {object} Sweep One pass through a pane.
 * @property {Element} element
 * @property {Element} pane
 * @property {Element | undefined} sidewaysPane Set for a grid that draws only some of its columns.
 * @property {boolean} needsWheel Whether only the page's own script can scroll the pane.
 * @property {(() => Promise<void>)} restore Scrolls back to where the page was.
 * @property {import('./grid-cells.js').GridCells | null} cells Set for a grid whose rows are numbered.
 * @property {number} rowCount How many rows the grid says it has.
 * @property {PlacedLine[]} lines For anything else, the lines so far.
 * @property {{text: string, key: string} | null} fixed The text as it first was, until scrolling changes it.
 * @property {number} readTo Where the part that has been read ends, in the viewport.
 * @property {number} lastTop Where the last line that was taken begins, in the viewport.
 * @property {number} moved How far the last step scrolled.
 * @property {number} chars The length of the lines.
 * @property {boolean} getsFrames Whether an animation frame has come. An iframe that is out of view gets none.
 * @property {number} lastRow The index of the last row that this pass down a grid has taken.
 */

/**
 * `isFirst` marks the first line that was taken after a scroll.
 * @typedef {{text: string, element: Element, top: number, isFirst?: boolean}} PlacedLine
 */

/** @type {Sweep | null} */
let sweep = null;

/**
 * @param {number} id 0 for the whole document.
 * @returns {Promise<{text: string} | {editor: string, id: number} | {frame: string} | {pdf: string} | {} | Obstacle>}
 * An empty object means that a sweep has begun, which `readOn` continues.
 */
export async function startReading(id) {
  const element = id ? elementOf(id) : document.body;
  if (!element) return id ? STALE_REF : { text: '' };
  const isShown = isVisible(element) || getComputedStyle(element).display === 'contents';
  if (!isShown) return obstacle('not_visible', 'is hidden');
  if (pdfAddressOf(element)) return { pdf: pdfAddressOf(element) };
  if (frameIds.has(element)) return { frame: frameIds.get(element) };
  const editor = editorFilling(element);
  if (editor) return { editor: editorKind(editor), id: idOf(editor) };
  if (element.matches('input, textarea, select') || isEditingHost(element)) {
    return { text: isSecret(element) ? displayValue(element) : valueOf(element) };
  }
  const tree = buildTree(element);
  const lines = linesOf(tree);
  const native = paneInside(element, AXES.y);
  const inside = native ?? wheelPaneInside(element);
  const needsWheel = inside !== native;
  const pane = inside ?? ancestorsOf(element).find((outer) => isPane(outer, AXES.y)) ?? document.scrollingElement;
  const [grid] = nodesWithRole(tree, /^(?:grid|treegrid|table)$/).filter(isPartialGrid);
  const content = native ? contentBoxOf(native) : boxOf((inside && contentOf(inside)) ?? element);
  const text = joined(lines.map((line) => ({ ...line, top: boxOf(line.element).top })));
  if (!pane || !(grid || (lines.length > 0 && hasGap(lines, content.top, content.bottom)))) return { text };
  const hidesColumns = grid?.states.some((state) => state.endsWith('columns'));
  const sidewaysPane = hidesColumns ? paneInside(element, AXES.x) : undefined;
  const positions = [...ancestorsOf(pane), ...ancestorsOf(element), sidewaysPane ?? pane].map((each) =>
    ({ each, left: unclobbered(each).scrollLeft, top: unclobbered(each).scrollTop }));
  const wheeled = needsWheel ? wheelPosition(pane) : 0;
  const restore = async () => {
    if (needsWheel) await wheelTo(pane, wheeled);
    positions.forEach(({ each, ...at }) => unclobbered(each).scrollTo({ ...at, behavior: 'instant' }));
  };
  const [cells, rowCount] = [grid ? noCells() : null, grid ? indexIn(grid.element, 'aria-rowcount') : 0];
  const fixed = { text, key: keyOf(lines) };
  const progress = { lines: [], readTo: -Infinity, lastTop: 0, moved: 0, chars: 0, getsFrames: false, lastRow: 0 };
  sweep = { element, pane, sidewaysPane, needsWheel, restore, cells, rowCount, fixed, ...progress };
  scrollIntoView(element, { block: inside ? 'nearest' : 'start', behavior: 'instant' });
  native?.scrollTo({ top: -native.scrollHeight, behavior: 'instant' });
  if (needsWheel) await wheelTo(pane, 0);
  sidewaysPane?.scrollTo({ left: -sidewaysPane.scrollWidth, behavior: 'instant' });
  await untilDrawn(sweep);
  return {};
}

/**
 * Waits for a frame in which the page draws nothing more. A grid spreads its drawing over as many frames as the
 * machine needs, and its cells are blank or missing until their turn comes.
 * @param {Sweep} state
 */
async function untilDrawn(state) {
  const countNodes = () => queryIn(state.element, '*').length + textNodesIn(state.element).length;
  const end = performance.now() + MAX_DRAW_MS;
  for (let [count, before] = [-1, -2]; count !== before && performance.now() < end;) {
    const hasCome = await nextFrame(state.getsFrames ? end - performance.now() : undefined);
    state.getsFrames ||= hasCome === true;
    [count, before] = [countNodes(), count];
  }
}

/**
 * @param {Element} pane
 * @param {number} position
 */
function wheelTo(pane, position) {
  // A wheel stops a little short, so for the top we ask for more.
  return wheelBy(pane, (position || -innerHeight) - wheelPosition(pane));
}

/**
 * The code editor or terminal that the element is, or is only a wrapper around.
 * @param {Element} element
 */
function editorFilling(element) {
  if (editorKind(element)) return element;
  const inputs = [...findEditors().values(), ...queryIn(element, '[contenteditable]').filter(editorKind)];
  const inside = inputs.filter((input) => unclobbered(element).contains(input));
  const surface = inside.length === 1 ? (surfaceOf(inside[0]) ?? inside[0]) : null;
  return surface && boxOf(surface).height >= 0.8 * boxOf(element).height ? inside[0] : null;
}

/** @param {TreeNode} grid */
function isPartialGrid(grid) {
  const rows = nodesWithRole(grid, /^row$/);
  return grid.states.some((state) => / of /.test(state)) && rows.every((row) => indexIn(row.element, 'aria-rowindex'));
}

/** @param {Element} pane */
function contentBoxOf(pane) {
  const isReversed = getComputedStyle(pane).flexDirection === 'column-reverse';
  const top = boxOf(pane).top - pane.scrollTop - (isReversed ? pane.scrollHeight - pane.clientHeight : 0);
  return { top, bottom: top + pane.scrollHeight };
}

/**
 * Whether a stretch between `from` and `to` has no text, although it is several lines high.
 * @param {{element: Element}[]} lines
 * @param {number} from
 * @param {number} to
 */
function hasGap(lines, from, to) {
  const boxes = lines.map(({ element }) => boxOf(element)).sort((a, b) => a.top - b.top);
  const usual = boxes.length > 1 ? (boxes[boxes.length - 1].top - boxes[0].top) / (boxes.length - 1) : 0;
  const allowed = Math.min(Math.max(2 * usual, 40), 200);
  let reached = from;
  for (const { top, bottom } of boxes) {
    if (Math.min(top, to) - reached > allowed) return true;
    reached = Math.max(reached, bottom);
  }
  return to - reached > allowed;
}

/**
 * Takes what is in view, and scrolls on.
 * @param {boolean} hasWaited Whether the daemon has let the page finish its work since the last scroll.
 * @returns {Promise<'more' | 'wait' | 'done' | 'full'>} 'wait' means that the view has not been filled in yet.
 */
export async function readOn(hasWaited) {
  if (!sweep) return 'done';
  const { element, pane, sidewaysPane, needsWheel, cells } = sweep;
  const view = pane === document.scrollingElement ? viewportBox() : overlap(boxOf(pane), clipAround(pane));
  const height = view.height || pane.clientHeight;
  const isInside = unclobbered(element).contains(pane) || element instanceof HTMLCanvasElement;
  const scrollBy = async (/** @type {number} */ distance) => {
    if (needsWheel) return wheelBy(pane, distance);
    const before = pane.scrollTop;
    if (isInside || boxOf(element).bottom > view.bottom) pane.scrollBy({ top: distance, behavior: 'instant' });
    return pane.scrollTop - before;
  };
  const tree = buildTree(element);
  const isFilled = cells ? takeCells(cells, tree, hasWaited) : takeLines(sweep, tree, view, hasWaited, false);
  if (!isFilled && !hasWaited) return 'wait';
  if ((cells ?? sweep).chars > MAX_CHARS) return 'full';
  const drawn = cells ? drawnRows(tree) : [];
  const stride = drawn.length > 0 ? strideOver(sweep, drawn, view) : 0;
  sweep.moved = Math.abs(await scrollBy(stride || height * STEP));
  if (sweep.moved < 1) {
    // A list may load more once its end is in view.
    if (!hasWaited) return 'wait';
    if (!cells) takeLines(sweep, tree, view, true, true);
    const before = sidewaysPane?.scrollLeft;
    const firstRow = drawn.slice(0, 1).flatMap((row) => nodesWithRole(row, /cell$/));
    const beyond = Math.max(0, ...firstRow.map((cell) => boxOf(cell.element).right - view.right));
    sidewaysPane?.scrollBy({ left: sidewaysPane.clientWidth * STEP * STEP + beyond, behavior: 'instant' });
    sweep.lastRow = 0;
    if (sidewaysPane?.scrollLeft === before) return 'done';
    if (needsWheel) await wheelTo(pane, 0);
    else pane.scrollTo({ top: 0, behavior: 'instant' });
  }
  await untilDrawn(sweep);
  return 'more';
}

/**
 * The longest run of a grid's rows with consecutive numbers. A grid also keeps its headers and its focused row drawn.
 * @param {TreeNode} tree
 */
function drawnRows(tree) {
  /** @type {TreeNode[][]} */
  const runs = [];
  for (const row of nodesWithRole(tree, /^row$/).filter((each) => nodesWithRole(each, /cell$/).length > 0)) {
    const last = runs.at(-1)?.at(-1);
    const follows = last && indexIn(row.element, 'aria-rowindex') === indexIn(last.element, 'aria-rowindex') + 1;
    if (follows) runs.at(-1)?.push(row);
    else runs.push([row]);
  }
  return runs.sort((a, b) => b.length - a.length).at(0) ?? [];
}

/**
 * How far to scroll a grid. It draws rows beyond its view on both sides, so a step can be as long as all that it has
 * drawn. If that has skipped a row, the step is backwards. 0 means that the rows have no positions to go by.
 * @param {Sweep} state
 * @param {TreeNode[]} drawn
 * @param {DOMRect} view
 */
function strideOver(state, drawn, view) {
  const [first, last] = [drawn[0].element, drawn[drawn.length - 1].element];
  const skipped = state.lastRow > 0 ? indexIn(first, 'aria-rowindex') - state.lastRow - 1 : 0;
  const rowHeight = boxOf(first).height;
  state.lastRow = skipped > 0 ? 0 : indexIn(last, 'aria-rowindex');
  if (rowHeight === 0) return 0;
  if (skipped > 0) return state.moved > view.height ? -Math.min(skipped * rowHeight, state.moved / 2) : 0;
  const [above, below] = [view.top - boxOf(first).top, boxOf(last).bottom - view.bottom];
  return view.height * STEP + Math.max(below, 0) + Math.max(Math.min(above, below), 0);
}

/**
 * Takes the lines that have come into view. Rows may have the same text, so position decides which are new.
 * @param {Sweep} state
 * @param {TreeNode} tree
 * @param {DOMRect} view
 * @param {boolean} mustTake Whether to take them even if the view is not filled.
 * @param {boolean} isLast
 */
function takeLines(state, tree, view, mustTake, isLast) {
  const lines = linesOf(tree).map((line) => ({ ...line, top: boxOf(line.element).top }));
  if (state.fixed && keyOf(lines) !== state.fixed.key) state.fixed = null;
  lines.sort((a, b) => a.top - b.top);
  // A list that measures its rows as it draws them shifts them a little, which the last line taken reveals.
  const last = state.lines.at(-1);
  const shifts = lines.filter(({ text }) => text === last?.text).map(({ top }) => top - state.lastTop + state.moved);
  const shift = shifts.filter((each) => Math.abs(each) < view.height / 2)
    .sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0;
  const from = state.readTo - state.moved + shift;
  const isOutside = (/** @type {Element} */ element) =>
    state.pane !== document.scrollingElement && !ancestorsOf(element).includes(state.pane);
  const isRepeat = (/** @type {typeof lines[0]} */ line) => state.lines.slice(-200).some((old) =>
    old.element === line.element && old.text === line.text && getComputedStyle(line.element).position !== 'static');
  /** @type {PlacedLine[]} */
  const fresh = lines.filter((line) =>
    line.top > from && (isLast || line.top <= view.bottom) && (isLast || !last || !isOutside(line.element)) &&
    !isRepeat(line));
  const end = Math.min(view.bottom, boxOf(state.element).bottom);
  const isFilled = !hasGap(lines, Math.max(from, view.top), end) && !fresh.some(({ text }) => PLACEHOLDER.test(text));
  if (!isFilled && !mustTake) return false;
  // The positions are kept relative to the view as it is now.
  state.lastTop = fresh.at(-1)?.top ?? state.lastTop + shift - state.moved;
  if (fresh.length > 0) fresh[0] = { ...fresh[0], isFirst: true };
  state.lines.push(...fresh);
  state.chars += fresh.reduce((sum, { text }) => sum + text.length, 0);
  [state.readTo, state.moved] = [Math.max(from, Number(fresh.at(-1)?.top ?? from) + 2), 0];
  return true;
}

/** @param {{text: string}[]} lines */
function keyOf(lines) {
  return lines.map(({ text }) => text).join('\n');
}

/**
 * Blocks that stand side by side, as the columns of a row do, share a line.
 * @param {PlacedLine[]} lines
 */
function joined(lines) {
  return lines.map(({ text, element, top, isFirst }, index) => {
    const before = lines[index - 1];
    const isBeside = before && !isFirst && before.element !== element && Math.abs(before.top - top) < 3 &&
      !before.element.contains(element) && !element.contains(before.element) && !text.includes('\n');
    return index === 0 ? text : (isBeside ? ' | ' : '\n') + text;
  }).join('');
}

/**
 * Ends the sweep. `missingRows` counts the rows that a grid says it has but never drew, as one with pages does.
 * @param {boolean} asCells Whether to give a grid's cells in place of its text.
 */
export async function finishReading(asCells) {
  if (!sweep) return { text: '', missingRows: 0 };
  const [{ restore, rowCount, lines, fixed }, rows] = [sweep, sweep.cells?.rows];
  sweep = null;
  await restore();
  // If scrolling changed nothing, the gaps were only space or pictures, and the document's own order is right.
  if (!rows) return { text: fixed?.text ?? joined(lines), missingRows: 0 };
  const inOrder = (/** @type {Map<number, any>} */ items) =>
    [...items].sort(([a], [b]) => a - b).map(([, item]) => item);
  const missingRows = Math.max(rowCount - rows.size, 0);
  if (!asCells) return { text: inOrder(rows).map((cells) => inOrder(cells).join(' | ')).join('\n'), missingRows };
  const columns = [...new Set([...rows.values()].flatMap((cells) => [...cells.keys()]))].sort((a, b) => a - b);
  const cellsOf = (/** @type {Map<number, string>} */ cells) =>
    columns.map((column) => cells.get(column)?.replaceAll('\\|', '|') ?? '');
  return { cells: inOrder(rows).map(cellsOf), missingRows };
}

/**
 * Where to click on the first or the last character cell of a terminal's screen. If something covers the last, such as
 * a notification, it is the nearest free place in that row. There is no point if none is free.
 * @param {number} id
 * @param {boolean} isLast
 */
export function screenCorner(id, isLast) {
  const input = elementOf(id);
  const surface = input && surfaceOf(input);
  if (!surface) return STALE_REF;
  const { left, top, right, bottom } = overlap(boxOf(surface), clipAround(surface));
  const lastRow = Array.from({ length: (right - left) / 8 }, (_, n) => ({ x: right - 1 - 8 * n, y: bottom - 2 }));
  const candidates = isLast ? lastRow : [{ x: left + 1, y: top + 2 }];
  const point = candidates.find((each) => contains(surface, elementAt(each)));
  return { points: point ? [point] : [], isCovered: point !== candidates[0] };
}

/**
 * Whether a drag on a terminal selects text, which its cursor shows.
 * @param {number} id
 */
export function isSelectable(id) {
  const input = elementOf(id);
  const surface = input && surfaceOf(input);
  return surface !== null && getComputedStyle(surface).cursor === 'text';
}
