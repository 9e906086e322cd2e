// Recognises code editors and terminals by how they take input, and reads the text that they show.
import {
  ancestorsOf, attribute, boxOf, closest, isRootOrBody, isVisible, matches, queryAll, queryIn, textNodesIn, unclobbered,
} from './dom.js';

const FIELDS = 'textarea, input:not([type=hidden]), select';
/** Widgets that an editor draws over its text, and the hidden text that it keeps for screen readers. */
const NOT_CONTENT = `textarea, style, button, [role=button], [role=listbox], [role=menu], [role=tooltip], [role=dialog],
  [role=list], [aria-live]`;
const MIN_SURFACE = { width: 50, height: 12 };
const MAX_SURFACE_DEPTH = 4;

/**
 * The `EditContext` through which an element takes text, if it has one.
 * @param {Element} element
 * @returns {{text: string, updateSelection: (start: number, end: number) => void} | null}
 */
export function editContextOf(element) {
  return element instanceof HTMLElement ? (Reflect.get(unclobbered(element), 'editContext') ?? null) : null;
}

/**
 * If this element only collects keys for an editor that draws its own text, returns the element that shows the text.
 * @param {Element} input
 * @returns {Element | null}
 */
export function surfaceOf(input) {
  const hasContext = editContextOf(input) !== null;
  if (!hasContext && !(input instanceof HTMLTextAreaElement && input.tabIndex >= 0)) return null;
  if (!isVisible(input) || attribute(input, 'aria-hidden') === 'true') return null;
  const isLarge = (/** @type {Element} */ element) =>
    boxOf(element).width >= MIN_SURFACE.width && boxOf(element).height >= MIN_SURFACE.height;
  if (!isConcealed(input)) return hasContext ? input : null;
  const surface = ancestorsOf(input).slice(1, 1 + MAX_SURFACE_DEPTH).find(isLarge);
  if (!surface || isRootOrBody(surface) || surface instanceof HTMLFormElement) return null;
  // A form may hide a textarea beside its fields, to measure text or to catch bots. An editor's own search box is the
  // only other field that it holds, and that lies over the text.
  const isInFlow = (/** @type {Element} */ field) =>
    ancestorsOf(field).slice(0, ancestorsOf(field).indexOf(surface)).every((outer) =>
      getComputedStyle(outer).position !== 'absolute');
  return queryIn(surface, FIELDS).some((field) => field !== input && isVisible(field) && isInFlow(field))
    ? null
    : surface;
}

/** @param {Element} input */
function isConcealed(input) {
  const { opacity, color, zIndex } = getComputedStyle(input);
  const { width, height } = boxOf(input);
  const parent = input.parentElement;
  const isClipped = parent !== null && getComputedStyle(parent).overflowY === 'hidden' &&
    Math.min(boxOf(parent).width, boxOf(parent).height) <= 3;
  const isBehind = Number(zIndex) < 0 || (color === 'rgba(0, 0, 0, 0)' && height < 40);
  return opacity === '0' || Math.min(width, height) <= 3 || isClipped || isBehind;
}

/** The page's editors that draw their own text, each under the element that shows the text. */
export function findEditors() {
  /** @type {Map<Element, Element>} */
  const inputs = new Map();
  for (const input of queryAll('textarea, [role=textbox], canvas, div[tabindex], pre[tabindex]')) {
    const surface = surfaceOf(input);
    // An editor may keep a read-only textarea beside its real input.
    if (surface && !(inputs.has(surface) && matches(input, '[readonly]'))) inputs.set(surface, input);
  }
  return inputs;
}

/**
 * 'code' is for editors that keep their text in a model of their own and change it as it is typed.
 * @param {Element} field
 * @returns {'code' | 'terminal' | null}
 */
export function editorKind(field) {
  if (surfaceOf(field)) {
    // Nothing but its name tells a terminal from an editor, short of sending keys that a shell would act on.
    const names = ancestorsOf(field).slice(0, 5).map((outer) => attribute(outer, 'class'));
    return /terminal|\b[xh]term\b/i.test([attribute(field, 'aria-label'), ...names].join(' ')) ? 'terminal' : 'code';
  }
  if (!(field instanceof HTMLElement) || !field.isContentEditable) return null;
  const { whiteSpaceCollapse, fontFamily } = getComputedStyle(field);
  const isMonospace = /mono|courier|consolas|menlo/i.test(fontFamily);
  const refusesCorrections = !field.spellcheck && attribute(field, 'autocorrect') === 'off';
  return whiteSpaceCollapse !== 'collapse' && (isMonospace || refusesCorrections) ? 'code' : null;
}

/**
 * The text that a code editor or terminal has drawn, which for a long document is only a part. Null for other elements.
 * @param {Element} field
 */
export function drawnText(field) {
  const surface = surfaceOf(field);
  if (surface) return linesOn(surface) || (editContextOf(field)?.text ?? '');
  const lines = editorKind(field) ? [...field.childNodes] : [];
  const hasLineElements = lines.length > 0 && lines.every((line) => line instanceof HTMLDivElement);
  return hasLineElements ? lines.map((line) => line.textContent).join('\n') : null;
}

/**
 * Editors place their lines absolutely and in any order, so the lines are put together from where the text is.
 * @param {Element} surface
 */
function linesOn(surface) {
  const range = new Range();
  const pieces = textNodesIn(surface).flatMap((node) => {
    const parent = /** @type {Element} */ (node.parentElement);
    const widget = closest(parent, NOT_CONTENT);
    if ((widget && widget !== surface && surface.contains(widget)) || !isVisible(parent)) return [];
    if (/^\s*\d+\s*$/.test(node.data) && isInGutter(parent, surface)) return [];
    range.selectNode(node);
    const box = range.getClientRects()[0];
    return box && box.height > 0 ? [{ text: node.data, box, lineHeight: getComputedStyle(parent).lineHeight }] : [];
  });
  const middleOf = (/** @type {DOMRect} */ { top, height }) => top + height / 2;
  const isSameLine = (/** @type {DOMRect} */ a, /** @type {DOMRect} */ b) =>
    Math.abs(middleOf(a) - middleOf(b)) < Math.min(a.height, b.height) / 2;
  pieces.sort((a, b) => (isSameLine(a.box, b.box) ? a.box.left - b.box.left : a.box.top - b.box.top));
  let text = '';
  pieces.forEach(({ text: piece, box, lineHeight }, index) => {
    const before = pieces[index - 1];
    if (before && !isSameLine(before.box, box)) {
      const lines = Math.round((middleOf(box) - middleOf(before.box)) / (parseFloat(lineHeight) || box.height));
      text += '\n'.repeat(before.text.includes('\n') ? 0 : Math.min(Math.max(lines, 1), 20));
    }
    text += piece;
  });
  return text.replaceAll('\u00a0', ' ').replace(/[\u200b\u200c]/g, '').replace(/ +$/gm, '').trimEnd();
}

/**
 * Editors show a text cursor over their text, but not over their line numbers.
 * @param {Element} element
 * @param {Element} surface
 */
function isInGutter(element, surface) {
  const { cursor } = getComputedStyle(element);
  return cursor === 'default' && getComputedStyle(surface).cursor !== 'default';
}
