// Reading a tree: what its nodes hold, and their rows.
import { attribute, squash, unshadowed } from './dom.js';
import { idOf } from './registry.js';
import { unclippedValue } from './states.js';
import { frameIds } from './unseen.js';

/** The longest line, so that a snapshot can always be cut between lines. */
const MAX_LINE = 2000;

/**
 * A node's text and the nodes with a role under it, without the wrappers in between.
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
  return !actionable && (role === '' || (!name && (role === 'form' || role === 'region' || role === 'group' || role === 'img')));
}

/**
 * @param {TreeNode} node
 * @returns {boolean}
 */
function isEmpty(node) {
  if (node.actionable || node.value || /^(?:iframe|canvas|video|progressbar)$|cell$|header$/.test(node.role)) return false;
  if (node.role === 'img' && node.name) return false;
  return node.children.every((child) => (typeof child === 'string' ? !/\S/.test(child) : isEmpty(child)));
}

/**
 * The text under a node. It stops soon after `limit` characters.
 * @param {TreeNode} node
 * @param {(node: TreeNode) => boolean} leavesOut
 */
export function textOf(node, leavesOut, limit = Infinity) {
  let text = '';
  const add = (/** @type {TreeNode} */ from) => {
    for (const child of from.children) {
      if (text.length > limit) return;
      if (typeof child === 'string') {
        if (/\S/.test(child)) text += ` ${child.trim()}`;
      } else if (!leavesOut(child)) {
        if (child.role === 'img') text += ` ${child.name}`;
        else add(child);
      }
    }
  };
  add(node);
  return squash(text);
}

/**
 * Whether a node has a line of its own even inside a control.
 * @param {TreeNode} node
 */
export function standsOut(node) {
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
    if (standsOut(child)) found.push(child);
    else controlsIn(child, found);
  }
  return found;
}

/**
 * Whether `whole` already says `part`, give or take spacing and case.
 * @param {string} whole
 * @param {string} part
 */
export function says(whole, part) {
  const bare = (/** @type {string} */ text) => text.replace(/\s+/g, '').toLowerCase();
  return whole === part || bare(whole).includes(bare(part));
}

/**
 * @param {TreeNode} node
 * @param {number} depth
 * @param {string} name
 * @param {string} text
 * @returns {Row}
 */
export function rowOf(node, depth, name, text) {
  const id = node.actionable ? idOf(node.element) : 0;
  const frame = node.role === 'iframe' ? (frameIds.get(node.element) ?? '') : '';
  const isBlank = /^(?:button|clickable|link)$/.test(node.role) && !name && !text && controlsIn(node).length === 0;
  return [depth, node.role, name, id, isBlank ? [...node.states, ...hintAt(node.element)] : node.states, text, frame, unclippedValue(node)];
}

/**
 * For an icon with no name, what its markup gives away.
 * @param {Element} element
 */
function hintAt(element) {
  const parts = [element, ...unshadowed(element).querySelectorAll('*')].slice(0, 4);
  const clues = ['href', 'data-testid', 'data-icon', 'id', 'src'].map((name) => parts.map((part) => attribute(part, name)));
  const classes = parts.map((part) => attribute(part, 'class')).reverse();
  const hint = [...clues.flat(), ...classes].find((clue) => clue && clue.length > 2 && !/^(?:data|javascript):/.test(clue));
  return hint ? [`hint=${JSON.stringify(squash(hint).slice(-40))}`] : [];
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
export function fitsALine(text) {
  return text.length <= MAX_LINE;
}
