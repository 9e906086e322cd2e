// What a script cannot find out alone: closed shadow roots, listeners, ElementInternals and which
// element holds which frame. The daemon learns these over DevTools and hands them in.
import { attribute, closedRoots, everyRoot, isRendered, shadowOf, tagOf } from './dom.js';
import { elementOf, idOf } from './registry.js';

const SHADOW_HOST = /-|^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
const MAX_CUSTOM_ELEMENTS = 300;

/** @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap();
/** @type {WeakMap<Element, Internals>} */
export const internals = new WeakMap();
/**
 * Element ids by Chromium's node id or frame id.
 * @type {Map<number | string, number>}
 */
const handedIn = new Map();

/**
 * @param {(number | string)[]} keys A frame's id for the element that holds it, else the node's id.
 * @param {...unknown} nodes
 */
export function adopt(keys, ...nodes) {
  nodes.forEach((node, index) => {
    const key = keys[index];
    if (node instanceof ShadowRoot) closedRoots.set(node.host, node);
    if (!(node instanceof Element)) return;
    handedIn.set(key, idOf(node));
    if (typeof key === 'string') frameIds.set(node, key);
  });
}

/** @param {number | string} key */
export function adopted(key) {
  return elementOf(adoptedId(key));
}

/** @param {number | string} key */
export function adoptedId(key) {
  return handedIn.get(key) ?? 0;
}

/**
 * Starts loading a frame if it was waiting to be scrolled to, and says whether it was.
 * @param {string} id
 */
export function wakeFrame(id) {
  const frame = adopted(id);
  if (!(frame instanceof HTMLIFrameElement) || frame.loading !== 'lazy' || !frame.src || !isRendered(frame)) return false;
  frame.loading = 'eager';
  return true;
}

/** @type {WeakSet<Element>} */
let listening = new WeakSet();

/** @param {number[]} nodeIds The nodes that have a click listener now. */
export function setListening(nodeIds) {
  listening = new WeakSet(nodeIds.flatMap((nodeId) => adopted(nodeId) ?? []));
}

/** @param {Element} element */
export function isListening(element) {
  return listening.has(element);
}

let hadShadowRoots = true;

/**
 * What `DOM.performSearch` finds for "<": every element, and all text that holds that character.
 * If Chromium counts more than we do, there is a shadow root that we do not know of.
 * @param {boolean} isRecount Otherwise open roots are not looked for where there were none last time.
 */
export function census(isRecount) {
  // XPath is quick, but does not enter shadow roots.
  const inDocument = 'count(/*/descendant::text()[contains(., "<")]) + count(/*/descendant::comment()[contains(., "<")])';
  let count = document.getElementsByTagName('*').length + document.evaluate(inDocument, document).numberValue;
  const shadowRoots = isRecount || hadShadowRoots ? everyRoot().slice(1) : [];
  hadShadowRoots = shadowRoots.length > 0;
  for (const root of shadowRoots) {
    count += root.querySelectorAll('*').length;
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_COMMENT | NodeFilter.SHOW_CDATA_SECTION);
    while (texts.nextNode()) if (texts.currentNode.nodeValue?.includes('<')) count++;
  }
  return count;
}

/** The elements that may hold a closed shadow root. */
export function possibleHosts() {
  /** @type {Element[]} */
  const hosts = [];
  everyRoot((element) => {
    if (SHADOW_HOST.test(tagOf(element)) && !shadowOf(element)) hosts.push(element);
  });
  return hosts;
}

/** @type {Element[]} */
let askedAbout = [];

/** The custom elements whose role only Chromium can tell. */
export function customElementsInView() {
  askedAbout = [];
  everyRoot((element) => {
    const isCandidate = tagOf(element).includes('-') && !attribute(element, 'role') && isRendered(element);
    if (isCandidate && askedAbout.length < MAX_CUSTOM_ELEMENTS) askedAbout.push(element);
  });
  return askedAbout;
}

/** @param {(Internals | null)[]} answers In the order of `customElementsInView`. */
export function adoptInternals(answers) {
  answers.forEach((answer, index) => (answer ? internals.set(askedAbout[index], answer) : internals.delete(askedAbout[index])));
  askedAbout = [];
}
