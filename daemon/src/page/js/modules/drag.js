// Finds where a drag must end, and detects what became of it.
import { clickAreasOf } from './click-points.js';
import {
  allRoots, ancestorsOf, boxOf, childrenOf, collapseWhitespace, contains, elementAt, isOutOfFlow, isRendered, matches,
  parentOf, scrollIntoView, shownText, tagOf,
} from './dom.js';
import { hitTestObstacle, pointsOn } from './geometry.js';
import { STALE_REF, elementOf, idOf, obstacle } from './registry.js';
import { nextFrame } from './timing.js';

/** How far into its target a sorted item is taken. Libraries swap two items once the pointer has passed the middle. */
const PAST_THE_MIDDLE = 0.85;
const MAX_HANDLE_PX = 48;

let hasReceivedDrop = false;
let pointer = { x: 0, y: 0 };
/** @type {Event | null} */
let lastDragOver = null;
/**
 * The list that a drag is sorting, with its items' texts beforehand and the two positions.
 * @type {{list: Element, texts: string[], from: number, to: number} | null}
 */
let sorting = null;

/**
 * The ids of the rendered elements whose own text equals `text`, ignoring whitespace and case.
 * @param {string} text
 */
export function elementsWithText(text) {
  const wanted = collapseWhitespace(text).toLowerCase();
  /** @type {number[]} */
  const ids = [];
  allRoots((element) => {
    const own = childrenOf(element).map((child) => (child instanceof Text ? child.data : ' ')).join('');
    if (collapseWhitespace(own).toLowerCase() === wanted && isRendered(element)) ids.push(idOf(element));
  });
  return ids;
}

/**
 * The point at which to drop on the target. The dragged item may itself cover the target, so the daemon sets
 * `mustBeUncovered` only for its check before the drag starts.
 * @param {number} id
 * @param {boolean} mustBeUncovered
 * @returns {Promise<{points: Point[]} | Obstacle>}
 */
export async function dropPoint(id, mustBeUncovered) {
  const element = elementOf(id);
  if (!element) return STALE_REF;
  const target = clickAreasOf(element).at(0) ?? element;
  const isOnTarget = (/** @type {Point} */ { x, y }) =>
    contains(target, elementAt({ x, y })) ||
    (!mustBeUncovered && document.elementsFromPoint(x, y).some((hit) => contains(target, hit)));
  if (!pointsOn(target).slice(0, 1).some(isOnTarget)) {
    scrollIntoView(target, { block: 'center', inline: 'nearest', behavior: 'instant' });
    await nextFrame();
  }
  const all = pointsOn(target);
  if (all.length === 0) return obstacle('not_visible', 'is hidden');
  const point = all.find(isOnTarget);
  if (!point && mustBeUncovered) return hitTestObstacle(elementAt(all[0]), target);
  watchDrop();
  return { points: [point ?? all[0]] };
}

export function watchDrop() {
  [hasReceivedDrop, lastDragOver] = [false, null];
  for (const type of ['dragover', 'drop', 'pointermove']) addEventListener(type, onDragEvent, true);
}

/** @param {Event} event */
function onDragEvent(event) {
  if (event.type === 'drop') hasReceivedDrop = true;
  else if (event.type === 'dragover') lastDragOver = event;
  if (event instanceof MouseEvent) pointer = { x: event.clientX, y: event.clientY };
}

/** @param {number} id */
export function isPointerOver(id) {
  const element = elementOf(id);
  const box = element && boxOf(clickAreasOf(element).at(0) ?? element);
  return !box || (pointer.x >= box.left && pointer.x <= box.right && pointer.y >= box.top && pointer.y <= box.bottom);
}

/** Whether the page has said that it takes what is being dragged, at the pointer's position. */
export function acceptsDrop() {
  return lastDragOver?.defaultPrevented ?? false;
}

/** Whether the drop was accepted. The browser fires `drop` only on a target that accepts the dragged item. */
export async function receivedDrop() {
  await nextFrame();
  return hasReceivedDrop;
}

/**
 * If the two elements are in two items of one list, returns the point that puts the first item in the other's place.
 * Null if that point is out of view. The items move during the drag, so the first call, before it starts, records
 * their order. A later call only finds the point, once the target has been scrolled into view.
 * @param {number} sourceId
 * @param {number} targetId
 * @param {boolean} isStart Whether this is the first call.
 * @returns {{points: Point[]} | null}
 */
export function sortingPoint(sourceId, targetId, isStart) {
  if (isStart) sorting = sortingOf(elementOf(sourceId), elementOf(targetId));
  const item = sorting && ancestorsOf(elementOf(targetId)).find((outer) => parentOf(outer) === sorting?.list);
  if (!sorting || !item) return null;
  const neighbour = itemsOf(sorting.list).find((other) => other !== item && boxOf(other).height > 0) ?? item;
  const box = boxOf(item);
  const isRow = boxOf(neighbour).left !== box.left && boxOf(neighbour).width < boxOf(sorting.list).width / 2;
  const isForward = sorting.from < sorting.to !== (isRow && matches(item, ':dir(rtl)'));
  const share = isForward ? PAST_THE_MIDDLE : 1 - PAST_THE_MIDDLE;
  // The point stays level with the target. What looks like a list may be the rows of a calendar or a board game.
  const aim = boxOf(elementOf(targetId) ?? item);
  const point = isRow
    ? { x: box.left + box.width * share, y: aim.top + aim.height / 2 }
    : { x: aim.left + aim.width / 2, y: box.top + box.height * share };
  const isInView = document.elementsFromPoint(point.x, point.y).includes(item) || contains(item, elementAt(point));
  return isInView ? { points: [point] } : null;
}

/**
 * @param {Element | null} source
 * @param {Element | null} target
 */
function sortingOf(source, target) {
  const [sourcePath, targetPath] = [ancestorsOf(source), ancestorsOf(target)];
  const list = sourcePath.find((outer) => targetPath.includes(outer));
  if (!list) return null;
  const [own, other] = [sourcePath, targetPath].map((path) => path[path.indexOf(list) - 1]);
  // In a tree, the middle of an item means "into it". Things that are placed freely form no list.
  if (!own || !other || tagOf(own) !== tagOf(other) || matches(other, '[role=treeitem], svg *')) return null;
  // The page may have given the pressed item more classes by now.
  const [kind] = other.classList;
  if (kind && !own.classList.contains(kind) && !matches(own, 'li, tr')) return null;
  const [a, b] = [boxOf(own), boxOf(other)];
  const areLinedUp = Math.abs(a.left - b.left) + Math.abs(a.width - b.width) < 4 || Math.abs(a.top - b.top) < 2 ||
    getComputedStyle(own).position !== 'absolute';
  // Two columns of a board are alike too, but there only a card inside one is dragged.
  const held = boxOf(sourcePath[0]);
  const isHandle =
    Math.max(held.width, held.height) <= MAX_HANDLE_PX && !/[\p{L}\p{N}]/u.test(shownText(sourcePath[0]));
  const inside = sourcePath.slice(0, sourcePath.indexOf(own));
  const isWholeItem = (isHandle || a.height < Math.max(4 * held.height, 100)) &&
    !inside.some((inner) => matches(inner, '[draggable=true], li, [role=listitem]'));
  if (!areLinedUp || !isWholeItem || childrenOf(list).length > 2000) return null;
  const items = itemsOf(list);
  if (!items.includes(own) || !items.includes(other)) return null;
  return { list, texts: items.map(shownText), from: items.indexOf(own), to: items.indexOf(other) };
}

/** Whether the dragged item is in the wanted place already, in a list that moves its items during the drag. */
export function isSorted() {
  const item = sorting && itemsOf(sorting.list)[sorting.to];
  const isInFlow = item && !isOutOfFlow(item);
  return Boolean(isInFlow && shownText(item) === sorting?.texts[sorting.from]);
}

/**
 * In a list whose items have text, the children with none are spacers.
 * @param {Element} list
 */
function itemsOf(list) {
  const children = childrenOf(list).filter((child) => child instanceof Element).filter((child) => isRendered(child));
  const withText = children.filter(shownText);
  return withText.length > 1 ? withText : children;
}

/**
 * Where the sorted item was, should be and is, counted from 1. Null unless the list still has the same items.
 * @returns {{from: number, wanted: number, now: number} | null}
 */
export function sortingOutcome() {
  if (!sorting) return null;
  const { list, texts, from, to } = sorting;
  sorting = null;
  const now = itemsOf(list).map(shownText);
  const isSameList = now.length === texts.length && new Set([...texts, ...now]).size === texts.length;
  return isSameList ? { from: from + 1, wanted: to + 1, now: now.indexOf(texts[from]) + 1 } : null;
}

/**
 * Converts points that are measured from an element's top left corner to points of the viewport.
 * @param {number} id
 * @param {Point[]} offsets
 */
export function pointsAtOffsets(id, offsets) {
  const element = elementOf(id);
  if (!element) return STALE_REF;
  const { left, top } = boxOf(clickAreasOf(element).at(0) ?? element);
  return { points: offsets.map(({ x, y }) => ({ x: left + x, y: top + y })) };
}

export function viewportSize() {
  return { x: innerWidth, y: innerHeight };
}
