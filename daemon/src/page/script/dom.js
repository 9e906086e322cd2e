// DOM access that a page cannot bend, and the flat tree that shadow roots and slots make.

/** @type {ProxyHandler<any>} */
const THROUGH_PROTOTYPE = {
  get(form, key) {
    const member = Reflect.get(HTMLFormElement.prototype, key, form);
    return typeof member === 'function' ? member.bind(form) : member;
  },
};

/**
 * A form's controls hide its members (`<input name="parentNode">`) even in an isolated world, so
 * anything that may be a form is read through this.
 * @template {Node} T
 * @param {T} node
 * @returns {T}
 */
export function unshadowed(node) {
  return node instanceof HTMLFormElement ? new Proxy(node, THROUGH_PROTOTYPE) : node;
}

/** @type {(element: Element) => string} */
export const tagOf = (element) => unshadowed(element).localName;
/** @type {(element: Element, name: string) => string | null} */
export const attribute = (element, name) => unshadowed(element).getAttribute(name);
/** @type {(element: Element, selector: string) => boolean} */
export const matches = (element, selector) => unshadowed(element).matches(selector);
/** @type {(element: Element) => DOMRect} */
export const boxOf = (element) => unshadowed(element).getBoundingClientRect();
/** @type {(element: Element, options?: CheckVisibilityOptions) => boolean} */
export const isRendered = (element, options) => unshadowed(element).checkVisibility(options);
/** @type {(element: Element, options: ScrollIntoViewOptions) => void} */
export const scrollIntoView = (element, options) => unshadowed(element).scrollIntoView(options);
/** @type {(element: Element) => Animation[]} */
export const animationsOf = (element) => unshadowed(element).getAnimations();
/** @type {(node: Node) => boolean} */
export const isConnected = (node) => unshadowed(node).isConnected;
/** @type {(node: Node) => Document | ShadowRoot} */
export const rootOf = (node) => /** @type {Document | ShadowRoot} */ (unshadowed(node).getRootNode());

/** @type {(element: Element) => boolean} */
export const isWholePage = (element) =>
  element instanceof HTMLBodyElement ? element === document.body : element instanceof HTMLHtmlElement && element === document.documentElement;

/**
 * Closed shadow roots by host, which the daemon hands over.
 * @type {WeakMap<Element, ShadowRoot>}
 */
export const closedRoots = new WeakMap();

/** @param {Element} element */
export function shadowOf(element) {
  return unshadowed(element).shadowRoot ?? closedRoots.get(element) ?? null;
}

/**
 * The children as they are drawn.
 * @param {Element} element
 * @returns {Node[]}
 */
export function childrenOf(element) {
  const children = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (children.length > 0) return children;
  for (let child = unshadowed(shadowOf(element) ?? element).firstChild; child; child = unshadowed(child).nextSibling) {
    children.push(child);
  }
  return children;
}

/**
 * The element's text if that is all there is in it, which spares the browser making an object for each piece.
 * @param {Element} element
 */
export function soleText(element) {
  const isLeaf = !unshadowed(element).firstElementChild && !shadowOf(element) && !(element instanceof HTMLSlotElement);
  return isLeaf ? unshadowed(element).textContent : null;
}

/**
 * The parent as it is drawn.
 * @param {Element} element
 * @returns {Element | null}
 */
export function parentOf(element) {
  const parent = unshadowed(element).parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closedSlots = [...(closedRoots.get(parent)?.querySelectorAll('slot') ?? [])];
  return unshadowed(element).assignedSlot ?? closedSlots.find((slot) => slot.assignedNodes().includes(element)) ?? parent;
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
