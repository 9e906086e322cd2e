// The short snapshot: the controls, and just enough context to use them.
import { ancestorsOf, boxOf, clip, matches, shownText } from './dom.js';
import { labelBeside } from './hints.js';
import { addTextRows, containsText, controlsIn, hasOwnRow, rowOf, textOf } from './rows.js';

const MAX_LABEL = 120;
const MAX_MESSAGE = 600;
const MAX_OPTIONS = 20;
const MAX_BOX_HEIGHT = 120;
// An ancestor over these limits is a section of the page, too large to serve as one control's context row.
const MAX_ROW_TEXT = 400;
const MAX_ROW_CONTROLS = 8;

/** @param {TreeNode} root */
export function shortRows(root) {
  /** @type {Row[]} */
  const rows = [];
  const contexts = duplicateContexts(root);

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
  if (hasOwnRow(node)) {
    const shown = node.role === 'combobox' && !node.value ? textInBox(node) : '';
    if (shown) node.states.push(`shows=${JSON.stringify(clip(shown, MAX_LABEL))}`);
    // The start of a pane's text is no use as a name if the pane holds much of the page.
    const isLargePane = node.states.includes('scrollable') && controlsIn(node).length > MAX_ROW_CONTROLS;
    const whole = node.role === 'canvas' || isLargePane ? '' : textOf(node, hasOwnRow, MAX_LABEL);
    const text = clip(whole, MAX_LABEL);
    if (!name && node.role !== 'combobox') return rowOf(node, depth, text, node.value);
    return rowOf(node, depth, name, node.value || (containsText(node.name, whole.slice(0, MAX_LABEL)) ? '' : text));
  }
  switch (node.role) {
    case 'heading': {
      // Skip a heading whose text is already shown by a control inside it or around it.
      const isRedundant = !textOf(node, hasOwnRow, 1) || isInsideControl(node);
      return isRedundant ? null : rowOf(node, depth, clip(textOf(node, () => false, MAX_LABEL), MAX_LABEL), '');
    }
    case 'alert':
    case 'alertdialog':
    case 'dialog': {
      const text = textOf(
        node,
        (inner) => hasOwnRow(inner) || isMessage(inner) || inner.role === 'heading',
        MAX_MESSAGE,
      );
      return text || node.role !== 'alert' ? rowOf(node, depth, name, clip(text, MAX_MESSAGE)) : null;
    }
    case 'row':
      // Without its row, one cell of a grid could not be told from the next.
      return controlsIn(node).some(({ role }) => role === 'gridcell') ? rowOf(node, depth, '', '') : null;
    case 'group':
    case 'radiogroup':
      return name && controlsIn(node).length > 0 ? rowOf(node, depth, name, '') : null;
    default:
      return null;
  }
}

/**
 * A scripted combobox often leaves its input empty, and draws its value or placeholder in the box around that input.
 * @param {TreeNode} node
 */
function textInBox({ element, name }) {
  const hasBorder = (/** @type {Element} */ outer) => getComputedStyle(outer).borderBottomWidth !== '0px';
  const box = element instanceof HTMLInputElement ? ancestorsOf(element).slice(0, 5).find(hasBorder) : undefined;
  const text = box && boxOf(box).height <= MAX_BOX_HEIGHT && !matches(box, ':has(a[href])') ? shownText(box) : '';
  return containsText(name, text) ? '' : text;
}

/** @param {TreeNode} node */
function isMessage({ role }) {
  return role === 'alert' || role.endsWith('dialog');
}

/** @param {TreeNode} node */
function isInsideControl(node) {
  for (let outer = node.parent; outer; outer = outer.parent) {
    if (outer.actionable && !outer.states.includes('scrollable')) return true;
  }
  return false;
}

/**
 * For controls that share a role and a name, maps the row around each control to the text that distinguishes it.
 * @param {TreeNode} root
 */
function duplicateContexts(root) {
  /** @type {Map<string, TreeNode[]>} */
  const groups = new Map();
  for (const pending = controlsIn(root); pending.length > 0; ) {
    const node = /** @type {TreeNode} */ (pending.pop());
    if (node.role === 'option' || node.role === 'iframe') continue;
    controlsIn(node, pending);
    if (node.role === 'gridcell') continue;
    const key = `${node.role} ${node.name || textOf(node, hasOwnRow, MAX_LABEL) || labelBeside(node)}`;
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(node);
  }
  /** @type {Map<TreeNode, string>} */
  const contexts = new Map();
  for (const duplicates of groups.values()) {
    if (new Set(duplicates.map(destinationOf)).size > 1) addContexts(duplicates, contexts);
  }
  return contexts;
}

/**
 * A link's URL, or the element itself for any other control. Links to the same URL need no distinguishing context.
 * @param {TreeNode} node
 */
function destinationOf({ element }) {
  const href = element instanceof HTMLAnchorElement ? (element.getAttribute('href') ?? '') : '';
  return element instanceof HTMLAnchorElement && !/^(?:#$|javascript:)/.test(href) ? element.href : element;
}

/**
 * @param {TreeNode[]} duplicates
 * @param {Map<TreeNode, string>} contexts
 */
function addContexts(duplicates, contexts) {
  /** @type {Map<TreeNode, number>} */
  const duplicatesUnder = new Map();
  for (const duplicate of duplicates) {
    for (let outer = duplicate.parent; outer; outer = outer.parent) {
      duplicatesUnder.set(outer, (duplicatesUnder.get(outer) ?? 0) + 1);
    }
  }
  for (const duplicate of duplicates) {
    let [row, context] = [duplicate, ''];
    let isDistinguished = false;
    for (let outer = duplicate.parent; outer && duplicatesUnder.get(outer) === 1; outer = outer.parent) {
      isDistinguished ||=
        outer.actionable || contexts.has(outer) || (outer.name !== '' && outer.role.endsWith('group'));
      const isSection = outer.role === 'list' || outer.role === 'navigation';
      if (isSection || (outer.role !== 'row' && controlsIn(outer).length > MAX_ROW_CONTROLS)) break;
      const text = textOf(outer, (inner) => hasOwnRow(inner) || inner.role === 'heading', MAX_ROW_TEXT);
      if (text.length > MAX_ROW_TEXT && context) break;
      if (text !== context) [row, context] = [outer, text];
    }
    if (duplicate.role !== 'link') context ||= textBefore(duplicate);
    if (!isDistinguished && /[\p{L}\p{N}]/u.test(context) && !containsText(duplicate.name, context)) {
      contexts.set(row, clip(context, 80));
    }
  }
}

/**
 * The text just before a control, used as its context when no ancestor provides any.
 * @param {TreeNode} node
 */
function textBefore(node) {
  const siblings = node.parent?.children ?? [];
  const before = siblings[siblings.indexOf(node) - 1];
  const text = typeof before === 'string' ? before.trim() : '';
  // The word that is cut is dropped, since the end of a secret could not be recognised.
  return text.length > 80 ? text.slice(-81).replace(/^[!-~]+|^./s, '').trim() : text;
}
