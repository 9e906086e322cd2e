// Walks the flat tree and builds the snapshot tree, which holds what a person could see and use.
import { delegatesClicks, isClickable, isSeparateClickTarget, labelIds } from './clickables.js';
import { findDelegatedTargets } from './delegation.js';
import { frameIds, hasClickListener, rootListens } from './devtools.js';
import {
  ancestorsOf, attribute, closest, contentsOf, focusedElement, hasAttributes, isRendered, matches, rootOf, tagOf,
  unclobbered,
} from './dom.js';
import { findEditors } from './editors.js';
import { addFallbackContent } from './fallback.js';
import { mayGenerateText, withGeneratedText } from './generated.js';
import { arrangeGrid, arrangeList } from './grids.js';
import { NEVER_RENDERED, generatedText, nameOf, placeholderOf } from './names.js';
import { pdfAddressOf } from './pdf.js';
import { CONTROL_ROLES, implicitRole, isEditingHost, roleOf, setOf } from './roles.js';
import { displayValue, statesOf, topModal } from './states.js';
import { clipStateOf, hasVisibleLabel, overlayInFront, willFadeIn } from './visibility.js';

/** Elements whose children are not rendered, because they are fallback content or a default value. */
const LEAF_TAGS = setOf('audio embed frame iframe img input meter progress textarea video');

/**
 * An element with one of these tags and displays is always rendered if its parent is rendered and also has them, so we
 * can skip `checkVisibility`.
 */
const ORDINARY_TAGS = setOf('a b code dd div dl dt em i li ol p pre section span strong table tbody td tr ul');
const ORDINARY_DISPLAYS = setOf(`block flex grid inline inline-block list-item table table-cell table-row
  table-row-group`);
const MIN_CANVAS_PX = 100;

/**
 * The state that an element inherits from its ancestors during the walk.
 * @typedef {object} Scope
 * @property {import('./visibility.js').ClipState} clipState
 * @property {boolean} transparent
 * @property {boolean} pointer Whether the parent has a pointer cursor.
 * @property {boolean} delegated Whether the parent is a list or similar that handles clicks for its items.
 * @property {boolean} inEditor
 * @property {string} control The role of the enclosing control, or '' if there is none.
 */

/**
 * Facts about the page that are computed once at the start of each walk.
 * @typedef {object} PageInfo
 * @property {Set<Element>} generating
 * @property {Element[]} overlay
 * @property {Element | null} focused
 * @property {Map<Element, Element>} editors The input of each editor that draws its own text, by the editor's surface.
 * @property {Set<Element>} delegated
 * @property {Element | null} wanted An element that must get a line and a ref, whatever it is.
 */

/** @type {PageInfo} */
let pageInfo;

/**
 * @param {Element | null} start
 * @param {Element | null} wanted
 */
export function buildTree(start = topModal() ?? document.documentElement, wanted = null) {
  const root = newNode(start ?? document.documentElement, '', null);
  labelIds.clear();
  withGeneratedText((generating) => {
    const [editors, delegated] = [findEditors(), findDelegatedTargets(rootListens)];
    pageInfo = { generating, overlay: overlayInFront(), focused: focusedElement(), editors, delegated, wanted };
    if (start) {
      const none = { transparent: false, pointer: false, delegated: false, inEditor: false };
      visit(start, root, { ...none, clipState: '', control: '' }, false);
    }
  });
  return root;
}

/**
 * @param {Element} element
 * @param {TreeNode} parent
 * @param {Scope} outer
 * @param {boolean} isInOrdinary Whether the parent is one of the `ORDINARY_TAGS` and renders its children.
 */
function visit(element, parent, outer, isInOrdinary) {
  const tag = tagOf(element);
  if (NEVER_RENDERED.has(tag)) return;
  const isPlain = !hasAttributes(element);
  if (!isPlain && attribute(element, 'inert') !== null) return;
  if (!isPlain && attribute(element, 'aria-hidden') === 'true' && !pageInfo.overlay.includes(element)) return;
  if (tag === 'input' && !outer.clipState && hasVisibleLabel(element)) {
    return void addNode(element, roleOf(element), parent);
  }
  const editorInput = pageInfo.editors.get(element);
  if (editorInput) addEditor(element, editorInput, parent);
  if (editorInput === element || (outer.inEditor && [...pageInfo.editors.values()].includes(element))) return;
  // An editor that we do not recognise may receive keys through a hidden textarea, so a focused one is always listed.
  if (tag === 'textarea' && element === pageInfo.focused) return void addNode(element, roleOf(element), parent);
  const style = getComputedStyle(element);
  const { display } = style;
  const isOrdinary = ORDINARY_TAGS.has(tag) && ORDINARY_DISPLAYS.has(display);
  if (display === 'none' || (!(isOrdinary && isInOrdinary) && display !== 'contents' && !isRendered(element))) return;
  if (tag === 'br') return void addNode(element, '', parent);

  const isInline = display === 'inline' || display === 'contents' || (display.endsWith('math') && tag !== 'math');
  const overflow = isInline ? 'visible' : style.overflowY;
  const clipState = isInline ? outer.clipState : clipStateOf(element, style, overflow, outer.clipState);
  // An editor's text is its value, so only the controls on its surface are listed.
  const inEditor = outer.inEditor || editorInput !== undefined;
  const transparent = outer.transparent || inEditor || (style.opacity === '0' && !willFadeIn(element, style));
  const pointer = style.cursor === 'pointer';
  const isVisible = !clipState && style.visibility === 'visible';

  let role = isVisible ? roleOf(element) : '';
  // Keep transparent controls: they may lie over a styled replacement, or appear on hover.
  if (transparent && (!CONTROL_ROLES.has(role) || style.pointerEvents === 'none')) role = '';
  if (role === 'iframe' && Math.min(element.clientWidth, element.clientHeight) <= 1) return;
  if (isVisible && tag === 'object' && (frameIds.has(element) || pdfAddressOf(element))) role = 'iframe';
  const isControl = CONTROL_ROLES.has(role);
  const hasListener = hasClickListener(element);
  const isNamedTarget = pageInfo.delegated.has(element) || (!isPlain && isGridCell(element, role));
  const hasClickHint = hasListener || isNamedTarget || (pointer && !outer.pointer) || outer.delegated;
  const isItem = isNamedTarget && (role === 'row' || role === 'listitem');
  const delegates = hasClickHint && !isItem && !isControl && !outer.control && delegatesClicks(element);
  const mayBeClickable =
    hasClickHint &&
    isVisible &&
    !transparent &&
    !isControl &&
    !delegates &&
    isSeparateClickTarget(element, outer.control);
  const scrolls = isVisible && !isControl && (overflow === 'auto' || overflow === 'scroll') && hasMoreToScroll(element);

  const needsNode = role !== '' || mayBeClickable || tag === 'label' || !(isInline || display.startsWith('inline'));
  const node = needsNode || scrolls || element === pageInfo.wanted ? addNode(element, role, parent) : parent;
  if (element instanceof HTMLSelectElement) return isControl ? addOptions(element, node) : undefined;
  if (element instanceof HTMLImageElement && element.useMap && isVisible) addAreas(element, parent);

  if (tag === 'canvas') addCanvas(element, node, isVisible && !transparent);
  else if (!LEAF_TAGS.has(tag) && role !== 'iframe' && !(isControl && isEditingHost(element))) {
    const control = isControl && role !== 'listbox' ? role : outer.control;
    const isSame =
      clipState === outer.clipState &&
      transparent === outer.transparent &&
      pointer === outer.pointer &&
      delegates === outer.delegated;
    const scope =
      isSame && control === outer.control && !editorInput
        ? outer
        : { clipState, transparent, pointer, delegated: delegates, inEditor, control };
    const gap = node === parent && !isInline ? ' ' : '';
    addText(node, gap);
    if (tag === 'sup' && !control && /\d$/.test(lastText(node))) addText(node, '^');
    if (isInline || style.contentVisibility !== 'hidden') {
      visitChildren(element, node, style, isVisible && !transparent, scope, isOrdinary);
    }
    addText(node, gap);
  }
  if (mayBeClickable && isClickable(node, pointer)) makeActionable(node, 'clickable');
  if (scrolls) makeActionable(node, 'region').states.push('scrollable');
  if (element === pageInfo.wanted) makeActionable(node, 'group');
  if (!isPlain && role) arrange(node);
}

/**
 * @param {Element} surface
 * @param {Element} input
 * @param {TreeNode} parent
 */
function addEditor(surface, input, parent) {
  const node = addNode(input, 'textbox', parent);
  node.name ||= nameOf(surface, 'textbox');
}

/** @param {TreeNode} node */
function arrange(node) {
  if (attribute(node.element, 'role') === null && attribute(node.element, 'aria-rowcount') === null) return;
  if (/^(?:grid|treegrid|table)$/.test(node.role)) arrangeGrid(node);
  else if (/^(?:list|listbox|tree|feed)$/.test(node.role)) arrangeList(node);
}

/**
 * Whether this is a cell of an ARIA grid that handles clicks for its cells.
 * @param {Element} element
 * @param {string} role
 */
function isGridCell(element, role) {
  if (role !== 'gridcell' && role !== 'columnheader') return false;
  const grid = closest(element, '[role=grid], [role=treegrid]');
  if (!grid || attribute(element, 'tabindex') !== null) return grid !== null;
  return role === 'gridcell' && (rootListens || ancestorsOf(element).some(hasClickListener));
}

/**
 * A large canvas gets a ref, so that the pointer can be sent to a point in it.
 * @param {Element} canvas
 * @param {TreeNode} node
 * @param {boolean} isVisible
 */
function addCanvas(canvas, node, isVisible) {
  if (!isVisible || node.element !== canvas) return;
  addFallbackContent(canvas, node);
  for (const child of node.children.filter((each) => typeof each !== 'string')) {
    arrange(child);
    child.actionable = false;
  }
  node.actionable ||= Math.min(canvas.clientWidth, canvas.clientHeight) >= MIN_CANVAS_PX;
}

/**
 * @param {Element} element
 * @param {TreeNode} node
 * @param {CSSStyleDeclaration} style
 * @param {boolean} showsText
 * @param {Scope} scope
 * @param {boolean} isOrdinary
 */
function visitChildren(element, node, style, showsText, scope, isOrdinary) {
  const children = contentsOf(element);
  // The CSS `content` property can replace an element's children with an image.
  const rendersChildren = isOrdinary && typeof children[0] === 'object' && style.content === 'normal';
  const hasText = showsText && !(element instanceof HTMLDetailsElement && !element.open);
  const generates =
    hasText && ((children.length === 0 && mayGenerateText(element)) || pageInfo.generating.has(element));
  if (generates) addText(node, generatedText(element, '::before'));
  /** @type {Element | null} */
  let previous = null;
  let keepsSpace, hasSize;
  for (const child of children) {
    if (typeof child === 'string' || child instanceof Text) {
      previous = null;
      if (!hasText) continue;
      const data = typeof child === 'string' ? child : child.data;
      const isBlank = !/\S/.test(data);
      // Space at the start of a run of text is never shown.
      if (isBlank && typeof node.children.at(-1) !== 'string') continue;
      if (/\n| {2}/.test(data) && (keepsSpace ??= style.whiteSpaceCollapse !== 'collapse')) addText(node, data);
      else if (isBlank) addText(node, ' ');
      else if ((hasSize ??= style.fontSize !== '0px')) {
        addText(node, /[^\S ]| {2}/.test(data) ? data.replace(/\s+/g, ' ') : data);
      }
    } else if (child instanceof Element) {
      if (previous && /[\p{L}\p{N}]$/u.test(lastText(node)) && isSpacedFrom(previous, child)) addText(node, ' ');
      visit(child, node, scope, rendersChildren);
      previous = child;
    } else {
      previous = null;
    }
  }
  if (generates) addText(node, generatedText(element, '::after'));
}

/** @param {TreeNode} node */
function lastText({ children }) {
  const last = children.at(-1);
  return typeof last === 'string' ? last.slice(-2) : '';
}

/**
 * Whether a margin or padding visually separates the text of two adjacent elements.
 * @param {Element} left
 * @param {Element} right
 */
function isSpacedFrom(left, right) {
  if (!/^[\p{L}\p{N}]/u.test(unclobbered(right).textContent)) return false;
  const [before, after] = [getComputedStyle(left), getComputedStyle(right)];
  return [before.marginRight, before.paddingRight, after.marginLeft, after.paddingLeft].some(
    (gap) => parseFloat(gap) > 2,
  );
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {TreeNode | null} parent
 * @returns {TreeNode}
 */
function newNode(element, role, parent) {
  return { role, name: '', element, parent, children: [], actionable: false, states: [], value: '' };
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {TreeNode} parent
 */
function addNode(element, role, parent) {
  const node = newNode(element, role, parent);
  parent.children.push(node);
  if (!role) return node;
  node.name = nameOf(element, role);
  node.actionable =
    CONTROL_ROLES.has(role) ||
    ((role === 'video' || role === 'audio') && matches(element, '[controls]')) ||
    (attribute(element, 'role') !== null && /^(?:button|link)$/.test(implicitRole(element)));
  if (role === 'iframe' && pdfAddressOf(element)) node.states.push('PDF');
  if (node.actionable || role === 'meter' || role === 'progressbar') {
    node.states = statesOf(element, role);
    node.value = displayValue(element);
    const placeholder = node.value ? '' : placeholderOf(element);
    if (placeholder && placeholder !== node.name) node.states.push(`placeholder=${JSON.stringify(placeholder)}`);
  } else if (role === 'heading') {
    node.states.push(`level=${Number(attribute(element, 'aria-level') ?? tagOf(element)[1]) || 2}`);
  } else if (element instanceof HTMLOListElement) {
    node.states.push(element.start === 1 ? 'ordered' : `ordered from ${element.start}`);
  } else if (element instanceof HTMLTableCellElement && element.rowSpan + element.colSpan > 2) {
    node.states.push(`rows=${element.rowSpan} columns=${element.colSpan}`);
  } else if (attribute(element, 'aria-selected') === 'true' && role !== 'tabpanel') {
    node.states.push('selected');
  }
  return node;
}

/**
 * @param {TreeNode} node
 * @param {string} text
 */
function addText({ children }, text) {
  const last = children.at(-1);
  if (typeof last === 'string') {
    children[children.length - 1] += last.endsWith(' ') && /^ (?! )/.test(text) ? text.slice(1) : text;
  } else if (text) {
    children.push(text);
  }
}

/**
 * @param {HTMLSelectElement} select
 * @param {TreeNode} node
 */
function addOptions(select, node) {
  for (const option of select.options) {
    if (getComputedStyle(option).display !== 'none') addNode(option, 'option', node);
  }
}

/**
 * @param {HTMLImageElement} image
 * @param {TreeNode} parent
 */
function addAreas(image, parent) {
  const map = [...rootOf(image).querySelectorAll('map')].find(({ name }) => `#${name}` === image.useMap);
  for (const area of map?.querySelectorAll('area[href]') ?? []) addNode(area, 'link', parent);
}

/** @param {Element} element */
function hasMoreToScroll(element) {
  return (
    element !== document.scrollingElement && unclobbered(element).scrollHeight > unclobbered(element).clientHeight + 20
  );
}

/**
 * @param {TreeNode} node
 * @param {string} role The role to use if the node has none.
 */
function makeActionable(node, role) {
  if (!node.actionable) node.states = [...new Set([...node.states, ...statesOf(node.element, role)])];
  node.actionable = true;
  node.role ||= role;
  node.name ||= nameOf(node.element, node.role);
  return node;
}
