// Numeric ids for this document's elements. The daemon maps the ids to refs.
import { isConnected } from './dom.js';

/** @type {WeakMap<Element, number>} */
const idsByElement = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elementsById = new Map();
/** @type {FinalizationRegistry<number>} */
const collected = new FinalizationRegistry((id) => elementsById.delete(id));
let lastId = 0;

/** @type {Obstacle} */
export const STALE_REF = { obstacle: { code: 'stale_ref', detail: 'has been removed from the page' } };

/** @param {Element} element */
export function idOf(element) {
  let id = idsByElement.get(element);
  if (id === undefined) {
    id = ++lastId;
    idsByElement.set(element, id);
    elementsById.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  return id;
}

/** @param {number} id */
export function elementEvenIfDetached(id) {
  return elementsById.get(id)?.deref();
}

/**
 * The element, if it is still in the document.
 * @param {number} id
 */
export function elementOf(id) {
  const element = elementEvenIfDetached(id);
  return element && isConnected(element) ? element : null;
}

/**
 * @param {string} code
 * @param {string} detail
 * @returns {Obstacle}
 */
export function obstacle(code, detail) {
  return { obstacle: { code, detail } };
}
