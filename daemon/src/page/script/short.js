// The short snapshot: the controls, and the little context that makes them usable.
import { clip } from './dom.js';
import { addTextRows, controlsIn, rowOf, says, standsOut, textOf } from './outline.js';

const MAX_LABEL = 120;
const MAX_MESSAGE = 600;
const MAX_OPTIONS = 20;
// Anything larger than a row is a section of the page.
const MAX_ROW_TEXT = 400;
const MAX_ROW_CONTROLS = 8;

/** @param {TreeNode} root */
export function shortRows(root) {
  /** @type {Row[]} */
  const rows = [];
  const contexts = twinContexts(root);

  /**
   * @param {TreeNode} node
   * @param {number} depth
   */
  const add = (node, depth) => {
    const context = contexts.get(node);
    if (context) rows.push([depth++, 'row', '', 0, [], context, '', '']);
    const row = shortRow(node, depth);
    if (row) rows.push(row);
    const inner = row && node.role !== 'heading' ? depth + 1 : depth;
    const children = node.children.filter((child) => typeof child !== 'string');
    const shown = node.element instanceof HTMLSelectElement ? children.slice(0, MAX_OPTIONS) : children;
    for (const child of shown) add(child, inner);
    if (shown.length < children.length) {
      addTextRows(rows, inner, `${children.length - shown.length} more options; type a label to choose it`);
    }
  };
  add(root, 0);
  return rows;
}

/**
 * @param {TreeNode} node
 * @param {number} depth
 * @returns {Row | null}
 */
function shortRow(node, depth) {
  const name = clip(node.name, MAX_LABEL);
  if (standsOut(node)) {
    const text = clip(textOf(node, standsOut, MAX_LABEL), MAX_LABEL);
    if (!name && node.role !== 'combobox') return rowOf(node, depth, text, node.value);
    return rowOf(node, depth, name, node.value || (says(node.name, text.replace(/…$/, '')) ? '' : text));
  }
  switch (node.role) {
    case 'heading': {
      // A link that is the heading, or lies around it, says it already.
      const isSaid = !textOf(node, standsOut, 1) || hasControlAround(node);
      return isSaid ? null : rowOf(node, depth, clip(textOf(node, () => false, MAX_LABEL), MAX_LABEL), '');
    }
    case 'alert':
    case 'alertdialog':
    case 'dialog': {
      const text = textOf(node, (inner) => standsOut(inner) || isMessage(inner) || inner.role === 'heading', MAX_MESSAGE);
      return text || node.role !== 'alert' ? rowOf(node, depth, name, clip(text, MAX_MESSAGE)) : null;
    }
    case 'group':
    case 'radiogroup':
      return name && controlsIn(node).length > 0 ? rowOf(node, depth, name, '') : null;
    default:
      return null;
  }
}

/** @param {TreeNode} node */
function isMessage({ role }) {
  return role === 'alert' || role.endsWith('dialog');
}

/** @param {TreeNode} node */
function hasControlAround(node) {
  for (let outer = node.parent; outer; outer = outer.parent) {
    if (outer.actionable && !outer.states.includes('scrollable')) return true;
  }
  return false;
}

/**
 * For controls that share a role and a name, the row around each and the text that tells it apart.
 * @param {TreeNode} root
 */
function twinContexts(root) {
  /** @type {Map<string, TreeNode[]>} */
  const groups = new Map();
  for (const pending = controlsIn(root); pending.length > 0; ) {
    const node = /** @type {TreeNode} */ (pending.pop());
    if (node.role === 'option' || node.role === 'iframe') continue;
    controlsIn(node, pending);
    const key = `${node.role} ${node.name || textOf(node, standsOut, MAX_LABEL)}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(node);
  }
  /** @type {Map<TreeNode, string>} */
  const contexts = new Map();
  for (const twins of groups.values()) {
    if (new Set(twins.map(destinationOf)).size > 1) addContexts(twins, contexts);
  }
  return contexts;
}

/**
 * Links to one place need no telling apart.
 * @param {TreeNode} node
 */
function destinationOf({ element }) {
  const href = element instanceof HTMLAnchorElement ? (element.getAttribute('href') ?? '') : '';
  return element instanceof HTMLAnchorElement && !/^(?:#$|javascript:)/.test(href) ? element.href : element;
}

/**
 * @param {TreeNode[]} twins
 * @param {Map<TreeNode, string>} contexts
 */
function addContexts(twins, contexts) {
  /** @type {Map<TreeNode, number>} */
  const twinsUnder = new Map();
  for (const twin of twins) {
    for (let outer = twin.parent; outer; outer = outer.parent) twinsUnder.set(outer, (twinsUnder.get(outer) ?? 0) + 1);
  }
  for (const twin of twins) {
    let [row, context] = [twin, ''];
    let isToldApart = false;
    for (let outer = twin.parent; outer && twinsUnder.get(outer) === 1; outer = outer.parent) {
      isToldApart ||= outer.actionable || contexts.has(outer) || (outer.name !== '' && outer.role.endsWith('group'));
      const isSection = outer.role === 'list' || outer.role === 'navigation';
      if (isSection || (outer.role !== 'row' && controlsIn(outer).length > MAX_ROW_CONTROLS)) break;
      const text = textOf(outer, (inner) => standsOut(inner) || inner.role === 'heading', MAX_ROW_TEXT);
      if (text.length > MAX_ROW_TEXT && context) break;
      if (text !== context) [row, context] = [outer, text];
    }
    if (twin.role !== 'link') context ||= textBefore(twin);
    if (!isToldApart && /[\p{L}\p{N}]/u.test(context) && !says(twin.name, context)) contexts.set(row, clip(context, 80));
  }
}

/**
 * For twins that have no wrapper of their own.
 * @param {TreeNode} node
 */
function textBefore(node) {
  const siblings = node.parent?.children ?? [];
  const before = siblings[siblings.indexOf(node) - 1];
  return typeof before === 'string' ? before.trim().slice(-80) : '';
}
