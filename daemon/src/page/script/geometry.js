// Where things are: points on an element, and a child frame's points in this frame's viewport.
import { boxOf, childrenOf, elementAt, focusedElement, lineOf, rootOf, unshadowed } from './dom.js';
import { describe } from './names.js';
import { GONE, obstacle } from './registry.js';
import { isInert } from './states.js';
import { adopted } from './unseen.js';

/** Places to try within a box, the centre first. */
const SPOTS = [0.5, 0.2, 0.8, 0.04, 0.96].flatMap((x) => [0.5, 0.2, 0.8].map((y) => ({ x, y })));
const MAX_FRAGMENTS = 8;

/**
 * The boxes that an element draws. A link that wraps has several; one that holds only floats or is
 * `display: contents` has those of its children; an empty one may be stretched over its card.
 * @param {Element} element
 * @returns {DOMRect[]}
 */
export function drawnBoxes(element) {
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0;
  const own = [...unshadowed(element).getClientRects()].filter(hasArea);
  if (own.length > 0) return own;
  const isStretched = ['::before', '::after'].some((pseudo) => getComputedStyle(element, pseudo).position === 'absolute');
  if (isStretched && element instanceof HTMLElement && element.offsetParent) return [boxOf(element.offsetParent)];
  const boxesOf = (/** @type {Node} */ child) => {
    if (child instanceof Element) return drawnBoxes(child);
    const range = new Range();
    range.selectNode(child);
    return [...range.getClientRects()].filter(hasArea);
  };
  return childrenOf(element).flatMap(boxesOf);
}

/**
 * The element that draws this one: for a region of an image map, the image.
 * @param {Element} element
 */
export function drawnBy(element) {
  if (!(element instanceof HTMLAreaElement)) return element;
  const name = `#${element.closest('map')?.name}`;
  return [...rootOf(element).querySelectorAll('img')].find(({ useMap }) => useMap === name) ?? element;
}

/**
 * Points on the part of an element that is inside the viewport.
 * @param {Element} element
 * @returns {Point[]}
 */
export function pointsOn(element) {
  const boxes = element instanceof HTMLAreaElement ? [areaBox(element)] : drawnBoxes(element);
  const visible = boxes.flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return width > 0 && height > 0 ? [{ left, top, width, height }] : [];
  });
  return SPOTS.flatMap(({ x, y }) =>
    visible.slice(0, MAX_FRAGMENTS).map((box) => ({ x: box.left + box.width * x, y: box.top + box.height * y })),
  );
}

/** @param {HTMLAreaElement} area */
function areaBox(area) {
  const image = boxOf(drawnBy(area));
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  if (numbers.length < 3) return image;
  const [x, y, radius] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.left + left, image.top + top, Math.max(...xs) - left, Math.max(...ys) - top);
}

/**
 * Converts points in a child frame's viewport to this frame's.
 * @param {string} frameId
 * @param {Point[]} points
 * @returns {{points: Point[]} | Obstacle}
 */
export function liftPoints(frameId, points) {
  const frame = adopted(frameId);
  if (!(frame instanceof HTMLElement)) return GONE;
  const style = getComputedStyle(frame);
  const left = frame.clientLeft + parseFloat(style.paddingLeft) - frame.offsetWidth / 2;
  const top = frame.clientTop + parseFloat(style.paddingTop) - frame.offsetHeight / 2;
  // An affine transform keeps a box's centre at the centre of its bounds, which gives the offset.
  const { a, b, c, d } = lineOf(frame).reduce((inner, outer) => ownTransform(outer).multiply(inner), new DOMMatrix());
  const box = boxOf(frame);
  const lift = (/** @type {Point} */ { x, y }) => ({
    x: box.left + box.width / 2 + a * (x + left) + c * (y + top),
    y: box.top + box.height / 2 + b * (x + left) + d * (y + top),
  });
  return { points: points.map(lift) };
}

/**
 * As `liftPoints`, keeping only the points at which a pointer would reach the frame.
 * @param {string} frameId
 * @param {Point[]} points
 * @returns {{points: Point[]} | Obstacle}
 */
export function liftReachable(frameId, points) {
  const lifted = liftPoints(frameId, points);
  if ('obstacle' in lifted) return lifted;
  const frame = adopted(frameId);
  const reachable = lifted.points.filter((point) => elementAt(point) === frame);
  return reachable.length > 0 ? { points: reachable } : inTheWay(elementAt(lifted.points[0]), frame);
}

/**
 * Says why a pointer reaches `hit` and not `target`.
 * @param {Element | null} hit
 * @param {Element | null} target
 */
export function inTheWay(hit, target) {
  const around = lineOf(target);
  const cover = lineOf(hit).filter((element) => !around.includes(element));
  if (cover.length > 0) {
    // The outermost part of the cover is the one that people would name: the banner, not its icon.
    const named = cover.findLast((element) => getComputedStyle(element).position !== 'static') ?? cover[0];
    return obstacle('covered', `is covered by ${describe(named)}`);
  }
  if (target && getComputedStyle(target).pointerEvents === 'none') return obstacle('disabled', 'does not take clicks (pointer-events: none)');
  return obstacle('not_visible', 'cannot be brought under the pointer');
}

/**
 * Whether a dialog or an overlay keeps a person from an element. A small cover, such as a floating
 * label, does not stop typing.
 * @param {Element | string} element Or the id of the frame that it holds.
 * @returns {Obstacle | null}
 */
export function wallBefore(element) {
  const target = typeof element === 'string' ? adopted(element) : element;
  if (!target) return GONE;
  if (isInert(target)) return obstacle('covered', 'is behind a dialog, or otherwise inert');
  const around = lineOf(target);
  if (focusedElement() === target || around.some((outer) => getComputedStyle(outer).position === 'fixed')) return null;
  const isWall = (/** @type {Element} */ cover) => {
    const { width, height } = boxOf(cover);
    return getComputedStyle(cover).position === 'fixed' && width >= innerWidth - 20 && height >= innerHeight - 20;
  };
  const hit = elementAt(pointsOn(target).at(0) ?? { x: innerWidth / 2, y: innerHeight / 2 });
  const isWalled = lineOf(hit).some(isWall) && lineOf(elementAt({ x: 1, y: 1 })).some(isWall);
  return isWalled && !lineOf(hit).includes(target) ? inTheWay(hit, target) : null;
}

/** @param {Element} element */
function ownTransform(element) {
  const { transform, rotate, scale, zoom } = getComputedStyle(element);
  const [x, y = x] = scale === 'none' ? [1] : scale.split(' ').map(Number);
  const turned = new DOMMatrix().scale(Number(zoom) || 1).rotate(parseFloat(rotate) || 0);
  return turned.scale(x, y).multiply(new DOMMatrix(transform));
}
