// Adds a canvas's fallback content to the snapshot tree. It is never laid out, so only its markup tells what it holds.
import { attribute, childrenOf, tagOf } from './dom.js';
import { NEVER_RENDERED } from './names.js';
import { roleOf } from './roles.js';

/**
 * @param {Element} element
 * @param {TreeNode} node
 */
export function addFallbackContent(element, node) {
  // A canvas's fallback is often only an apology to browsers that cannot draw it.
  if (element.childElementCount <= 1 && /\bbrowser\b/i.test(element.textContent) && tagOf(element) === 'canvas') return;
  for (const child of childrenOf(element)) {
    if (child instanceof Text) node.children.push(child.data.replace(/\s+/g, ' '));
    if (!(child instanceof Element) || NEVER_RENDERED.has(tagOf(child))) continue;
    if (attribute(child, 'hidden') !== null || attribute(child, 'aria-hidden') === 'true') continue;
    // The pointer cannot reach any of it, so none of it gets a ref.
    const name = attribute(child, 'aria-label') ?? attribute(child, 'alt') ?? '';
    /** @type {TreeNode} */
    const inner = {
      role: roleOf(child), name, element: child, parent: node, children: [], actionable: false, states: [], value: '',
    };
    node.children.push(inner);
    addFallbackContent(child, inner);
  }
}
