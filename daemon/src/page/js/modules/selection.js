// Places the caret or the selection in a text field or a rich-text editor, and says what lies on either side of it.
import { scrollIntoView, textNodesIn, unclobbered } from './dom.js';
import { obstacle } from './registry.js';
import { valueOf } from './states.js';
import { nextFrame } from './timing.js';

/**
 * Returns the text that the edit must leave before and after the new text.
 * @param {HTMLElement} field
 * @param {Exclude<Edit, 'replace'>} edit To append, the daemon moves the caret with a key, which editors understand.
 * @returns {Promise<string[] | Obstacle>}
 */
export async function placeCaret(field, edit) {
  if (typeof edit === 'object') return selectPhraseIn(field, edit.phrase);
  return edit === 'append' ? [valueOf(field), ''] : aroundSelection(field);
}

/**
 * @param {Element} element
 * @param {string} phrase
 * @returns {Promise<string[] | Obstacle>}
 */
export async function selectPhraseIn(element, phrase) {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  const nodes = isField ? [] : textNodesIn(element).filter(({ parentElement }) => parentElement?.checkVisibility());
  const text = isField ? element.value : nodes.map(({ data }) => data).join('');
  // In an editor, spaces may be non-breaking ones, and there are none between paragraphs.
  const words = phrase.split(/(\s+)/).map((part, index) =>
    index % 2 && !isField ? (part.includes('\n') ? '\\s*' : '\\s+') : part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const found = [...text.matchAll(new RegExp(words.join(''), 'g'))];
  if (found.length === 0) return obstacle('not_found', 'does not hold that phrase');
  if (found.length > 1) return obstacle('ambiguous', `holds that phrase ${found.length} times`);
  const [start, end] = [found[0].index, found[0].index + found[0][0].length];
  if (!isField) {
    const range = new Range();
    range.setStart(...positionAt(nodes, start, true));
    range.setEnd(...positionAt(nodes, end, false));
    scrollIntoView(range.startContainer.parentElement ?? element, { block: 'nearest', behavior: 'instant' });
    getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
  } else if (element.selectionStart === null) {
    // An email or number field cannot be given a range, but the selection in it can be moved.
    element.select();
    getSelection()?.modify('move', 'backward', 'documentboundary');
    [...text.slice(0, end)].forEach((_, index) =>
      getSelection()?.modify(index < start ? 'move' : 'extend', 'forward', 'character'));
  } else {
    element.setSelectionRange(start, end);
  }
  // Editors learn of the selection from an event, and some show a toolbar for it.
  await nextFrame();
  return isField ? [text.slice(0, start), text.slice(end)] : aroundSelection(element);
}

/**
 * @param {Text[]} nodes
 * @param {number} offset
 * @param {boolean} isStart An offset between two nodes starts in the second, but ends in the first.
 * @returns {[Node, number]}
 */
function positionAt(nodes, offset, isStart) {
  let left = offset;
  for (const node of nodes) {
    if (left < node.length || (left === node.length && !isStart)) return [node, left];
    left -= node.length;
  }
  return [nodes[nodes.length - 1], 0];
}

/** @param {Element} field */
function aroundSelection(field) {
  const value = valueOf(field);
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const [start, end] =
      field.selectionStart === null ? hiddenRange(value) : [field.selectionStart, field.selectionEnd];
    return [value.slice(0, start), value.slice(end ?? start)];
  }
  const range = getSelection()?.rangeCount ? getSelection()?.getRangeAt(0) : null;
  if (!range || !unclobbered(field).contains(range.startContainer)) return ['', value];
  // The value has line breaks that a range's text lacks, so we count only the characters that both have.
  const upTo = (/** @type {Node} */ node, /** @type {number} */ offset) => {
    const head = new Range();
    head.selectNodeContents(field);
    head.setEnd(node, offset);
    const [text, marks] = [String(head), [...value.matchAll(/\S/g)]];
    const end = (marks[text.replace(/\s/g, '').length - 1]?.index ?? -1) + 1;
    const startsLine = offset === 0 && value[end] === '\n';
    return /\s$/.test(text) || startsLine ? end + value.slice(end).search(/\S|$/) : end;
  };
  const before = value.slice(0, upTo(range.startContainer, range.startOffset));
  return [before, value.slice(upTo(range.endContainer, range.endOffset))];
}

/**
 * The selection in an email or number field, which does not tell where that is.
 * @param {string} value
 */
function hiddenRange(value) {
  const selection = getSelection();
  const selected = String(selection);
  if (selected) return [value.indexOf(selected), value.indexOf(selected) + selected.length];
  selection?.modify('extend', 'backward', 'documentboundary');
  const { length } = String(selection);
  // Moving forward from a selection only collapses it, which puts the caret back.
  if (length > 0) selection?.modify('move', 'forward', 'character');
  return [length, length];
}
