// Helpers shared by both snapshot forms, for reading tree nodes and turning them into rows.
import { frameIds } from './devtools.js';
import { collapseWhitespace } from './dom.js';
import { hintsFor } from './hints.js';
import { idOf } from './registry.js';
import { unclippedValue } from './states.js';

/** Longer text is split into several rows, so that the daemon can always truncate a snapshot between lines. */
const MAX_LINE = 2000;

/**
 * A node's children, with wrapper nodes replaced by their contents and empty nodes dropped.
 * @param {TreeNode} node
 * @param {(TreeNode | string)[]} items
 */
export function itemsOf(node, items = []) {
  for (const child of node.children) {
    if (typeof child === 'string') {
      if (/\S/.test(child)) items.push(child.trim());
    } else if (isWrapper(child)) {
      itemsOf(child, items);
    } else if (!isEmpty(child)) {
      items.push(child);
    }
  }
  return items;
}

/** @param {TreeNode} node */
function isWrapper({ role, name, actionable }) {
  return (
    !actionable &&
    (role === '' || (!name && (role === 'form' || role === 'region' || role === 'group' || role === 'img')))
  );
}

/**
 * @param {TreeNode} node
 * @returns {boolean}
 */
function isEmpty(node) {
  if (node.actionable || node.value || /^(?:iframe|canvas|video|progressbar)$|cell$|header$/.test(node.role)) {
    return false;
  }
  if (node.role === 'img' && node.name) return false;
  return node.children.every((child) => (typeof child === 'string' ? !/\S/.test(child) : isEmpty(child)));
}

/**
 * The text under a node. Collection stops soon after `limit` characters.
 * @param {TreeNode} node
 * @param {(node: TreeNode) => boolean} shouldSkip
 */
export function textOf(node, shouldSkip, limit = Infinity) {
  let text = '';
  const add = (/** @type {TreeNode} */ from) => {
    for (const child of from.children) {
      if (text.length > limit) return;
      if (typeof child === 'string') {
        if (/\S/.test(child)) text += ` ${child.trim()}`;
      } else if (!shouldSkip(child)) {
        if (child.role === 'img') text += ` ${child.name}`;
        else add(child);
      }
    }
  };
  add(node);
  return collapseWhitespace(text);
}

/**
 * Whether a node has a line of its own even inside a control.
 * @param {TreeNode} node
 */
export function hasOwnRow(node) {
  return node.actionable || node.role === 'iframe';
}

/**
 * The outermost controls and frames under a node.
 * @param {TreeNode} node
 * @param {TreeNode[]} found
 */
export function controlsIn(node, found = []) {
  for (const child of node.children) {
    if (typeof child === 'string') continue;
    if (hasOwnRow(child)) found.push(child);
    else controlsIn(child, found);
  }
  return found;
}

/**
 * Whether `whole` contains `part`, ignoring whitespace and case.
 * @param {string} whole
 * @param {string} part
 */
export function containsText(whole, part) {
  const normalize = (/** @type {string} */ text) => text.replace(/\s+/g, '').toLowerCase();
  return whole === part || normalize(whole).includes(normalize(part));
}

/**
 * @param {TreeNode} node
 * @param {number} depth
 * @param {string} name
 * @param {string} text
 * @returns {Row}
 */
export function rowOf(node, depth, name, text) {
  const id = hasOwnRow(node) ? idOf(node.element) : 0;
  const frame = node.role === 'iframe' ? (frameIds.get(node.element) ?? '') : '';
  const hints = node.actionable && !node.name ? hintsFor(node, !name && !text && controlsIn(node).length === 0) : [];
  const states = hints.length > 0 && !name ? [...node.states, ...hints] : node.states;
  return [depth, node.role, name, id, states, text, frame, unclippedValue(node)];
}

/**
 * @param {Row[]} rows
 * @param {number} depth
 * @param {string} text
 */
export function addTextRows(rows, depth, text) {
  for (let start = 0, end; start < text.length; start = end) {
    end = start + MAX_LINE;
    if (end < text.length) {
      const piece = text.slice(start, end);
      const space = Math.max(piece.lastIndexOf(' '), piece.lastIndexOf('\n'));
      end = space > 0 ? start + space + 1 : end - Number(/[\ud800-\udbff]$/.test(piece));
    }
    rows.push([depth, 'text', '', 0, [], text.slice(start, end).trimEnd(), '', '']);
  }
}

/**
 * Whether text is short enough to share a line with its node.
 * @param {string} text
 */
export function fitsOnLine(text) {
  return text.length <= MAX_LINE;
}
