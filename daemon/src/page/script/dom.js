// DOM access that a page cannot bend, and the flat tree that shadow roots and slots make.

/**
 * A form's controls hide its properties (`<input name="parentNode">`) even in an isolated world,
 * so anything that may be a form is read through the prototype.
 * @param {object} prototype
 * @param {string} key
 * @returns {any}
 */
function unshadowed(prototype, key) {
  const property = Object.getOwnPropertyDescriptor(prototype, key);
  return Function.prototype.call.bind(property?.get ?? property?.value);
}

/** @type {(element: Element) => string} */
export const tagOf = unshadowed(Element.prototype, 'localName');
/** @type {(element: Element, name: string) => string | null} */
export const attribute = unshadowed(Element.prototype, 'getAttribute');
/** @type {(element: Element) => boolean} */
export const hasAttributes = unshadowed(Element.prototype, 'hasAttributes');
/** @type {(element: Element, selector: string) => boolean} */
export const matches = unshadowed(Element.prototype, 'matches');
/** @type {(element: Element) => DOMRect} */
export const boxOf = unshadowed(Element.prototype, 'getBoundingClientRect');
/** @type {(element: Element) => DOMRectList} */
export const fragmentsOf = unshadowed(Element.prototype, 'getClientRects');
/** @type {(element: Element, options?: CheckVisibilityOptions) => boolean} */
export const isRendered = unshadowed(Element.prototype, 'checkVisibility');
/** @type {(element: Element, options: ScrollIntoViewOptions) => void} */
export const scrollIntoView = unshadowed(Element.prototype, 'scrollIntoView');
/** @type {(element: Element) => Animation[]} */
export const animationsOf = unshadowed(Element.prototype, 'getAnimations');
/** @type {(node: Node) => boolean} */
export const isConnected = unshadowed(Node.prototype, 'isConnected');
/** @type {(node: Node) => Document | ShadowRoot} */
export const rootOf = unshadowed(Node.prototype, 'getRootNode');
/** @type {(node: Node) => string} */
export const textContentOf = unshadowed(Node.prototype, 'textContent');
/** @type {(element: Element) => ShadowRoot | null} */
const openRootOf = unshadowed(Element.prototype, 'shadowRoot');
/** @type {(element: Element) => HTMLSlotElement | null} */
const openSlotOf = unshadowed(Element.prototype, 'assignedSlot');
/** @type {(node: Node) => Node | null} */
const parentNodeOf = unshadowed(Node.prototype, 'parentNode');
/** @type {(node: Node) => Node | null} */
const firstChildOf = unshadowed(Node.prototype, 'firstChild');
/** @type {(node: Node) => Node | null} */
const nextSiblingOf = unshadowed(Node.prototype, 'nextSibling');

/**
 * Closed shadow roots by host, which the daemon hands over.
 * @type {WeakMap<Element, ShadowRoot>}
 */
export const closedRoots = new WeakMap();

/** @param {Element} element */
export function shadowOf(element) {
  return openRootOf(element) ?? closedRoots.get(element) ?? null;
}

/**
 * The children as they are drawn.
 * @param {Element} element
 * @returns {Node[]}
 */
export function childrenOf(element) {
  const children = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (children.length > 0) return children;
  for (let child = firstChildOf(shadowOf(element) ?? element); child; child = nextSiblingOf(child)) {
    children.push(child);
  }
  return children;
}

/**
 * The parent as it is drawn.
 * @param {Element} element
 * @returns {Element | null}
 */
export function parentOf(element) {
  const parent = parentNodeOf(element);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closedSlots = [...(closedRoots.get(parent)?.querySelectorAll('slot') ?? [])];
  return openSlotOf(element) ?? closedSlots.find((slot) => slot.assignedNodes().includes(element)) ?? parent;
}

/**
 * The element and its ancestors, innermost first.
 * @param {Element | null} element
 */
export function lineOf(element) {
  const line = [];
  for (let step = element; step; step = parentOf(step)) line.push(step);
  return line;
}

/** The element with the focus, through shadow roots. */
export function focusedElement() {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowOf(focused)?.activeElement); ) focused = inner;
  return focused;
}

/**
 * The innermost element that a pointer would hit.
 * @param {Point} point
 */
export function elementAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let root; hit && (root = shadowOf(hit)); ) {
    const scope = root;
    let inner = scope.elementFromPoint(x, y);
    // Slotted text is reported as its host, not as the element that draws it.
    if (inner === hit) inner = scope.elementsFromPoint(x, y).find((element) => rootOf(element) === scope) ?? null;
    if (!inner || rootOf(inner) !== scope) break;
    hit = inner;
  }
  return hit;
}

/**
 * Calls `visit` with every element, in shadow roots too, and returns the roots.
 * @param {(element: Element) => void} [visit]
 */
export function everyRoot(visit) {
  /** @type {(Document | ShadowRoot)[]} */
  const roots = [document];
  for (const root of roots) {
    const elements = root.querySelectorAll('*');
    for (let index = 0, count = elements.length; index < count; index++) {
      const shadow = shadowOf(elements[index]);
      if (shadow) roots.push(shadow);
      visit?.(elements[index]);
    }
  }
  return roots;
}

/** @param {string} text */
export function squash(text) {
  return text.replace(/\s+/g, ' ').trim();
}

/**
 * @param {string} text
 * @param {number} limit
 */
export function clip(text, limit) {
  return text.length > limit ? `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
