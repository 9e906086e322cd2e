// Stores what a script cannot discover by itself: closed shadow roots, event listeners, ElementInternals and each
// frame's owner element. The daemon reads these through DevTools and passes them in.
import { askHooks } from './channel.js';
import { allRoots, attribute, closedRoots, hadShadowRoots, isConnected, isRendered, shadowOf, tagOf } from './dom.js';

const SHADOW_HOST = /-|^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;
const MAX_CUSTOM_ELEMENTS = 300;
const MAX_GUESSED_NODES = 5000;

/** @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap();
/** @type {WeakMap<Element, Internals>} */
export const internals = new WeakMap();
/**
 * Elements by Chromium's node id or frame id.
 * @type {Map<number | string, WeakRef<Element>>}
 */
const elementsByDevToolsKey = new Map();
/** @type {number | string} */
let documentKey = 0;

/**
 * @param {(number | string)[]} keys For each node: the frame id if the node owns a frame, otherwise its node id.
 * @param {...unknown} nodes
 */
export function registerNodes(keys, ...nodes) {
  nodes.forEach((node, index) => {
    const key = keys[index];
    if (node instanceof ShadowRoot) closedRoots.set(node.host, node);
    if (node === document) documentKey = key;
    if (!(node instanceof Element)) return;
    elementsByDevToolsKey.set(key, new WeakRef(node));
    if (typeof key === 'string') frameIds.set(node, key);
  });
}

/** @param {number | string} key */
export function registeredElement(key) {
  const element = registeredEvenIfDetached(key);
  return element && isConnected(element) ? element : null;
}

/** @param {number | string} key */
export function registeredEvenIfDetached(key) {
  return elementsByDevToolsKey.get(key)?.deref();
}

/**
 * Makes a `loading="lazy"` iframe load now, and returns whether the frame was lazy.
 * @param {string} id
 */
export function loadLazyFrame(id) {
  const frame = registeredElement(id);
  if (!(frame instanceof HTMLIFrameElement) || frame.loading !== 'lazy' || !frame.src || !isRendered(frame)) {
    return false;
  }
  frame.loading = 'eager';
  return true;
}

/** @type {WeakSet<Element>} */
let clickListenerTargets = new WeakSet();

/** Whether the document or a framework's root element has a click listener. */
export let rootListens = false;

/** @param {{nodes: number[], atRoot: boolean}} listeners The nodes that have a click listener now. */
export function setClickListeners({ nodes: nodeIds, atRoot }) {
  clickListenerTargets = new WeakSet(nodeIds.flatMap((nodeId) => registeredElement(nodeId) ?? []));
  rootListens = atRoot || nodeIds.includes(Number(documentKey)) || hasClickListener(document.body);
}

/** Does as `setClickListeners` does, on our hooks' word. Returns `atRoot` and then the nodes, for the daemon to check. */
export function guessClickListeners() {
  /** @type {EventTarget[]} */
  const nodes = [];
  let atRoot = false;
  askHooks('listeners', (node, kind) => (kind === 'root' ? (atRoot = true) : nodes.push(node)));
  nodes.splice(MAX_GUESSED_NODES);
  clickListenerTargets = new WeakSet(nodes.filter((node) => node instanceof Element));
  rootListens = atRoot || nodes.includes(document) || hasClickListener(document.body);
  return [atRoot, ...nodes];
}

/** @param {Element} element */
export function hasClickListener(element) {
  return clickListenerTargets.has(element);
}

/**
 * Counts the nodes that `DOM.performSearch` matches for "<": every element, and each text or comment containing "<". If
 * Chromium's count is higher than ours, the page has a closed shadow root that we have not found yet.
 * @param {boolean} isRecount If false, skips the search for shadow roots when the last count found none.
 */
export function countSearchableNodes(isRecount) {
  // XPath is quick, but does not enter shadow roots.
  const inDocument = 'count(/*/descendant::text()[contains(., "<")]) + ' +
    'count(/*/descendant::comment()[contains(., "<")])';
  let count = document.getElementsByTagName('*').length + document.evaluate(inDocument, document).numberValue;
  const shadowRoots = isRecount || hadShadowRoots ? allRoots().slice(1) : [];
  for (const root of shadowRoots) {
    count += root.querySelectorAll('*').length;
    const texts = document.createTreeWalker(
      root,
      NodeFilter.SHOW_TEXT | NodeFilter.SHOW_COMMENT | NodeFilter.SHOW_CDATA_SECTION,
    );
    while (texts.nextNode()) if (texts.currentNode.nodeValue?.includes('<')) count++;
  }
  return count;
}

/** The elements that may hold a closed shadow root. */
export function possibleShadowHosts() {
  /** @type {Element[]} */
  const hosts = [];
  allRoots((element) => {
    if (SHADOW_HOST.test(tagOf(element)) && !shadowOf(element)) hosts.push(element);
  });
  return hosts;
}

/** @type {Element[]} */
let pendingCandidates = [];

/**
 * The rendered custom elements with no `role` attribute. They may have a role from ElementInternals, which only
 * DevTools can read.
 */
export function internalsCandidates() {
  pendingCandidates = [];
  allRoots((element) => {
    const isCandidate = tagOf(element).includes('-') && !attribute(element, 'role') && isRendered(element);
    if (isCandidate && pendingCandidates.length < MAX_CUSTOM_ELEMENTS) pendingCandidates.push(element);
  });
  return pendingCandidates;
}

/** @param {(Internals | null)[]} answers In the order returned by `internalsCandidates`. */
export function setInternals(answers) {
  answers.forEach((answer, index) =>
    answer ? internals.set(pendingCandidates[index], answer) : internals.delete(pendingCandidates[index]),
  );
  pendingCandidates = [];
}
