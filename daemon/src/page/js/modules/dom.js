// DOM accessors that are safe from DOM clobbering, and traversal of the flat tree (shadow roots and slots resolved).
import { asRemainder } from './channel.js';

/** As `MAX_SECRET_BYTES` in `clipping.rs`. */
const MAX_REMAINDER = 1024;
/** @type {ProxyHandler<any>} */
const THROUGH_PROTOTYPE = {
  get(form, key) {
    const member = Reflect.get(HTMLFormElement.prototype, key, form);
    return typeof member === 'function' ? member.bind(form) : member;
  },
};

/**
 * A form's named controls (`<input name="parentNode">`) override its DOM properties, even in an isolated world. Read
 * any node that may be a form through this wrapper, which goes to the prototype instead.
 * @template {Node} T
 * @param {T} node
 * @returns {T}
 */
export function unclobbered(node) {
  return node instanceof HTMLFormElement ? new Proxy(node, THROUGH_PROTOTYPE) : node;
}

/**
 * A method or getter of the DOM, as a function that takes the node first. It is safe from clobbering as well, and is
 * quicker than a property look-up where the nodes are of many classes, as in a tree walk.
 * @param {object} prototype
 * @param {string} name
 * @returns {(...parameters: any[]) => any}
 */
function uncurried(prototype, name) {
  const member = Object.getOwnPropertyDescriptor(prototype, name);
  return Function.prototype.call.bind(member?.get ?? member?.value);
}

/** @type {(element: Element) => string} */
export const tagOf = uncurried(Element.prototype, 'localName');
/** @type {(element: Element, name: string) => string | null} */
export const attribute = uncurried(Element.prototype, 'getAttribute');
/** @type {(element: Element) => boolean} */
export const hasAttributes = uncurried(Element.prototype, 'hasAttributes');
/** @type {(element: Element, selector: string) => boolean} */
export const matches = uncurried(Element.prototype, 'matches');
/** @type {(element: Element) => ShadowRoot | null} */
const openShadowOf = uncurried(Element.prototype, 'shadowRoot');
/** @type {(element: Element) => Element | null} */
const firstElementIn = uncurried(Element.prototype, 'firstElementChild');
/** @type {(node: Node) => Node | null} */
const firstChildOf = uncurried(Node.prototype, 'firstChild');
/** @type {(node: Node) => Node | null} */
const nextSiblingOf = uncurried(Node.prototype, 'nextSibling');
/** @type {(element: Element) => string} */
const textContentOf = uncurried(Node.prototype, 'textContent');
/** @type {(element: Element) => DOMRect} */
export const boxOf = (element) => unclobbered(element).getBoundingClientRect();
/** @type {(element: Element, options?: CheckVisibilityOptions) => boolean} */
export const isRendered = (element, options) => unclobbered(element).checkVisibility(options);
/** @type {(element: Element) => boolean} */
export const isVisible = (element) => isRendered(element, { visibilityProperty: true });
/** @type {(element: Element, selector: string) => Element | null} */
export const closest = (element, selector) => unclobbered(element).closest(selector);
/** @type {(element: Element, selector: string) => Element[]} */
export const queryIn = (element, selector) => [...unclobbered(element).querySelectorAll(selector)];
/** @type {(element: Element, options: ScrollIntoViewOptions) => void} */
export const scrollIntoView = (element, options) => unclobbered(element).scrollIntoView(options);
/** @type {(element: Element) => Animation[]} */
export const animationsOf = (element) => unclobbered(element).getAnimations();
/** @type {(element: Element) => boolean} */
export const isOutOfFlow = (element) => /absolute|fixed/.test(getComputedStyle(element).position);
/** @type {(node: Node) => boolean} */
export const isConnected = (node) => unclobbered(node).isConnected;
/** @type {(node: Node) => Document | ShadowRoot} */
export const rootOf = (node) => /** @type {Document | ShadowRoot} */ (unclobbered(node).getRootNode());

/** @type {(element: Element) => boolean} */
export const isRootOrBody = (element) =>
  element instanceof HTMLBodyElement
    ? element === document.body
    : element instanceof HTMLHtmlElement && element === document.documentElement;

/**
 * Closed shadow roots by host. Scripts cannot reach them, so the daemon supplies them through DevTools.
 * @type {WeakMap<Element, ShadowRoot>}
 */
export const closedRoots = new WeakMap();

/** @param {Element} element */
export function shadowOf(element) {
  return openShadowOf(element) ?? closedRoots.get(element) ?? null;
}

/**
 * The element's children in the flat tree.
 * @param {Element} element
 * @returns {Node[]}
 */
export function childrenOf(element) {
  const children = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (children.length > 0) return children;
  const first = firstChildOf(shadowOf(element) ?? element);
  for (let child = first; child; child = nextSiblingOf(child)) children.push(child);
  return children;
}

/**
 * As `childrenOf`, except that an element with nothing but text gives that text as one string. Reading the text this
 * way saves the browser from creating a JavaScript object for each text node.
 * @param {Element} element
 * @returns {(Node | string)[]}
 */
export function contentsOf(element) {
  const hasElements = firstElementIn(element) || shadowOf(element) || element instanceof HTMLSlotElement;
  if (hasElements) return childrenOf(element);
  const text = textContentOf(element);
  return text ? [text] : [];
}

/**
 * The element's parent in the flat tree.
 * @param {Element} element
 * @returns {Element | null}
 */
export function parentOf(element) {
  const parent = unclobbered(element).parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const closedSlots = [...(closedRoots.get(parent)?.querySelectorAll('slot') ?? [])];
  return (
    unclobbered(element).assignedSlot ?? closedSlots.find((slot) => slot.assignedNodes().includes(element)) ?? parent
  );
}

/**
 * The element itself and its ancestors in the flat tree, innermost first.
 * @param {Element | null} element
 */
export function ancestorsOf(element) {
  const ancestors = [];
  for (let step = element; step; step = parentOf(step)) ancestors.push(step);
  return ancestors;
}

/** The focused element, looking inside shadow roots. */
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
    // A hit on slotted text is reported as the shadow host, so look for the inner element that renders the text.
    if (inner === hit) inner = scope.elementsFromPoint(x, y).find((element) => rootOf(element) === scope) ?? null;
    if (!inner || rootOf(inner) !== scope) break;
    hit = inner;
  }
  return hit;
}

/**
 * Returns the document and all known shadow roots, and calls `visit` with every element in them.
 * @param {(element: Element) => void} [visit]
 */
export function allRoots(visit) {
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
  hadShadowRoots = roots.length > 1;
  return roots;
}

/** Whether the last look at the whole document found a shadow root. Until the first look, there may be one. */
export let hadShadowRoots = true;

/**
 * The elements that match a selector, in the document and its shadow roots. To stay quick on large pages, it misses
 * the first shadow roots of a page that had none at the last snapshot.
 * @param {string} selector
 */
export function queryAll(selector) {
  return (hadShadowRoots ? allRoots() : [document]).flatMap((root) => [...root.querySelectorAll(selector)]);
}

/**
 * Whether `inner` is `outer` or lies inside it in the flat tree.
 * @param {Element} outer
 * @param {Element | null} inner
 */
export function contains(outer, inner) {
  return ancestorsOf(inner).includes(outer);
}

/**
 * The elements that an attribute such as `aria-controls` names.
 * @param {Element} element
 * @param {string} name
 */
export function referencedBy(element, name) {
  const ids = attribute(element, name)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => rootOf(element).getElementById(id) ?? []);
}

/**
 * The text nodes under a node, not counting those in shadow roots.
 * @param {Node} root
 */
export function textNodesIn(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes;
}

/**
 * The text that an element shows, on one line.
 * @param {Element} element
 */
export function shownText(element) {
  return collapseWhitespace(element instanceof HTMLElement ? unclobbered(element).innerText : element.textContent);
}

/** @param {string} text */
export function collapseWhitespace(text) {
  return text.replace(/\s+/g, ' ').trim();
}

/**
 * For a text that the daemon will show. What follows the cut goes along, and the daemon removes it once it has checked
 * that no secret was cut in half. So the result must not be measured, compared or clipped again.
 * @param {string} text
 * @param {number} limit
 */
export function clip(text, limit) {
  if (text.length <= limit) return text;
  const kept = clipPlainly(text, limit).slice(0, -1);
  return `${kept}${asRemainder(text.slice(kept.length, kept.length + MAX_REMAINDER))}`;
}

/**
 * @param {string} text
 * @param {number} limit
 */
export function clipPlainly(text, limit) {
  return text.length > limit ? `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
