// Geometry and hit testing: points on an element, coordinates across frames, and what covers an element.
import { registeredElement } from './devtools.js';
import {
  ancestorsOf, boxOf, childrenOf, elementAt, focusedElement, isRootOrBody, rootOf, unclobbered,
} from './dom.js';
import { describe } from './names.js';
import { STALE_REF, obstacle } from './registry.js';
import { isInert } from './states.js';

/** The points to try within a box, as fractions of its size, the centre first. */
const SAMPLE_POINTS = [0.5, 0.2, 0.8, 0.04, 0.96].flatMap((x) => [0.5, 0.2, 0.8].map((y) => ({ x, y })));
const MAX_FRAGMENTS = 8;

/**
 * The boxes that an element occupies: several for a wrapped link, and its children's for `display: contents` or an
 * element of only floats. An empty link stretched over a card by a pseudo-element gets the card's box.
 * @param {Element} element
 * @returns {DOMRect[]}
 */
export function renderedBoxes(element) {
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0;
  const own = [...unclobbered(element).getClientRects()].filter(hasArea);
  if (own.length > 0) return own;
  const isStretched = ['::before', '::after'].some(
    (pseudo) => getComputedStyle(element, pseudo).position === 'absolute',
  );
  if (isStretched && element instanceof HTMLElement && element.offsetParent) return [boxOf(element.offsetParent)];
  const boxesOf = (/** @type {Node} */ child) => {
    if (child instanceof Element) return renderedBoxes(child);
    const range = new Range();
    range.selectNode(child);
    return [...range.getClientRects()].filter(hasArea);
  };
  return childrenOf(element).flatMap(boxesOf);
}

/**
 * The element that appears on screen: the image for an image map's `<area>`, otherwise the element itself.
 * @param {Element} element
 */
export function renderedElement(element) {
  if (!(element instanceof HTMLAreaElement)) return element;
  const name = `#${element.closest('map')?.name}`;
  return [...rootOf(element).querySelectorAll('img')].find(({ useMap }) => useMap === name) ?? element;
}

/**
 * The part of the viewport in which an element can show, given the panes that clip it.
 * @param {Element} element
 * @param {DOMRect} clip What is left if no pane clips it.
 */
export function clipAround(element, clip = viewportBox()) {
  let position = getComputedStyle(element).position;
  for (const outer of ancestorsOf(element).slice(1)) {
    const style = getComputedStyle(outer);
    if (position === 'fixed' || isRootOrBody(outer)) break;
    if (position === 'absolute' && style.position === 'static' && style.transform === 'none') continue;
    const clips = style.overflow !== 'visible' && !/^(?:inline|contents)$/.test(style.display);
    if (clips) clip = overlap(clip, boxOf(outer));
    ({ position } = style);
  }
  return clip;
}

export function viewportBox() {
  return new DOMRect(0, 0, innerWidth, innerHeight);
}

/**
 * @param {DOMRect} a
 * @param {DOMRect} b
 */
export function overlap(a, b) {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return new DOMRect(left, top, Math.max(right - left, 0), Math.max(bottom - top, 0));
}

/** @param {DOMRect} box */
export function areaOf({ width, height }) {
  return width * height;
}

/**
 * Points on the part of an element that is in view.
 * @param {Element} element
 * @returns {Point[]}
 */
export function pointsOn(element) {
  const boxes = element instanceof HTMLAreaElement ? [areaBox(element)] : renderedBoxes(element);
  const within = (/** @type {DOMRect} */ clip) => boxes.map((box) => overlap(box, clip)).filter(areaOf);
  // An element in the top layer escapes the panes around it, so we do not rely on their clipping.
  const unclipped = within(clipAround(renderedElement(element)));
  const visible = unclipped.length > 0 ? unclipped : within(viewportBox());
  return SAMPLE_POINTS.flatMap(({ x, y }) =>
    visible.slice(0, MAX_FRAGMENTS).map((box) => ({ x: box.left + box.width * x, y: box.top + box.height * y })),
  );
}

/** @param {HTMLAreaElement} area */
function areaBox(area) {
  const image = boxOf(renderedElement(area));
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
export function toParentPoints(frameId, points) {
  const frame = registeredElement(frameId);
  if (!(frame instanceof HTMLElement)) return STALE_REF;
  const style = getComputedStyle(frame);
  const left = frame.clientLeft + parseFloat(style.paddingLeft) - frame.offsetWidth / 2;
  const top = frame.clientTop + parseFloat(style.paddingTop) - frame.offsetHeight / 2;
  // An affine transform maps a box's centre to the centre of its bounding box, so we measure from the centre.
  const { a, b, c, d } = ancestorsOf(frame).reduce(
    (inner, outer) => ownTransform(outer).multiply(inner),
    new DOMMatrix(),
  );
  const box = boxOf(frame);
  const convert = (/** @type {Point} */ { x, y }) => ({
    x: box.left + box.width / 2 + a * (x + left) + c * (y + top),
    y: box.top + box.height / 2 + b * (x + left) + d * (y + top),
  });
  return { points: points.map(convert) };
}

/**
 * Like `toParentPoints`, but keeps only the points at which a pointer would hit the frame.
 * @param {string} frameId
 * @param {Point[]} points
 * @returns {{points: Point[]} | Obstacle}
 */
export function toReachableParentPoints(frameId, points) {
  const converted = toParentPoints(frameId, points);
  if ('obstacle' in converted) return converted;
  const frame = registeredElement(frameId);
  const reachable = converted.points.filter((point) => elementAt(point) === frame);
  return reachable.length > 0 ? { points: reachable } : hitTestObstacle(elementAt(converted.points[0]), frame);
}

/**
 * Explains why a pointer hits `hit` instead of `target`.
 * @param {Element | null} hit
 * @param {Element | null} target
 */
export function hitTestObstacle(hit, target) {
  const ancestors = ancestorsOf(target);
  const cover = ancestorsOf(hit).filter((element) => !ancestors.includes(element));
  if (cover.length > 0) {
    // Name the outermost positioned part of the covering element, as a person would: the banner, not its icon.
    const named = cover.findLast((element) => getComputedStyle(element).position !== 'static') ?? cover[0];
    return obstacle('covered', `is covered by ${describe(named)}`);
  }
  if (target && getComputedStyle(target).pointerEvents === 'none') {
    return obstacle('disabled', 'does not take clicks (pointer-events: none)');
  }
  return obstacle('not_visible', 'cannot be brought under the pointer');
}

/**
 * Returns an obstacle if a modal dialog or a full-viewport overlay blocks the element. A small covering element, such
 * as a floating label, does not count, because it does not prevent typing.
 * @param {Element | string} element An element, or a frame id that stands for the frame's owner element.
 * @returns {Obstacle | null}
 */
export function blockingOverlay(element) {
  const target = typeof element === 'string' ? registeredElement(element) : element;
  if (!target) return STALE_REF;
  if (isInert(target)) return obstacle('covered', 'is behind a dialog, or otherwise inert');
  const ancestors = ancestorsOf(target);
  if (focusedElement() === target || ancestors.some((outer) => getComputedStyle(outer).position === 'fixed')) {
    return null;
  }
  const isFullOverlay = (/** @type {Element} */ cover) => {
    const { width, height } = boxOf(cover);
    return getComputedStyle(cover).position === 'fixed' && width >= innerWidth - 20 && height >= innerHeight - 20;
  };
  const hit = elementAt(pointsOn(target).at(0) ?? { x: innerWidth / 2, y: innerHeight / 2 });
  const isBlocked = ancestorsOf(hit).some(isFullOverlay) && ancestorsOf(elementAt({ x: 1, y: 1 })).some(isFullOverlay);
  return isBlocked && !ancestorsOf(hit).includes(target) ? hitTestObstacle(hit, target) : null;
}

/** @param {Element} element */
function ownTransform(element) {
  const { transform, rotate, scale, zoom } = getComputedStyle(element);
  const [x, y = x] = scale === 'none' ? [1] : scale.split(' ').map(Number);
  const rotated = new DOMMatrix().scale(Number(zoom) || 1).rotate(parseFloat(rotate) || 0);
  return rotated.scale(x, y).multiply(new DOMMatrix(transform));
}
