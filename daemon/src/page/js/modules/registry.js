// Numeric ids for this document's elements. The daemon maps the ids to refs.
import { isConnected } from './dom.js';
import { isReused, rememberItem } from './reuse.js';

/** @type {WeakMap<Element, number>} */
const idsByElement = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const elementsById = new Map();
/** @type {FinalizationRegistry<number>} */
const collected = new FinalizationRegistry((id) => elementsById.delete(id));
let lastId = 0;

export const STALE_REF = obstacle('stale_ref', 'has been removed from the page, or now stands for another item');

/**
 * An element that a list has reused for another item gets a new id, and its old one names nothing from then on.
 * @param {Element} element
 */
export function idOf(element) {
  let id = idsByElement.get(element);
  if (id === undefined || isReused(element)) {
    elementsById.delete(id ?? 0);
    id = ++lastId;
    idsByElement.set(element, id);
    elementsById.set(id, new WeakRef(element));
    collected.register(element, id);
  }
  rememberItem(element);
  return id;
}

/**
 * The element, if it is still in the document and stands for the same item.
 * @param {number} id
 */
export function elementOf(id) {
  const element = elementsById.get(id)?.deref();
  return element && isConnected(element) && !isReused(element) ? element : null;
}

/**
 * @param {string} code
 * @param {string} detail
 * @returns {Obstacle}
 */
export function obstacle(code, detail) {
  return { obstacle: { code, detail } };
}
