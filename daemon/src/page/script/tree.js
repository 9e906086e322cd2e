// Walks the document as it is drawn, and builds the tree of what a person could see and use.
import { attribute, boxOf, childrenOf, isRendered, matches, rootOf, tagOf, unshadowed } from './dom.js';
import { NEVER_DRAWN, generatedText, nameOf, placeholderOf } from './names.js';
import { controlsIn } from './outline.js';
import { CONTROLS, isEditingHost, roleOf, setOf } from './roles.js';
import { cutOf, hasStandIn, willFadeIn } from './sight.js';
import { openModal, shownValue, statesOf } from './states.js';
import { frameIds, isListening } from './unseen.js';

/** Their children are fallback content or a default value, and are not drawn. */
const LEAVES = setOf('audio canvas embed frame iframe img input meter progress textarea video');
/** A listener on one of these is for its items. */
const ITEM_LISTS = setOf('ul ol menu table thead tbody');
const FIELDS = ':is(input, select, textarea, [role=combobox], [role=checkbox], [role=radio], [role=switch], [role=textbox])';
/** An element with more text than this and no pointer cursor listens for its descendants. */
const MAX_CLICKABLE_TEXT = 300;

/**
 * What an element inherits from those around it.
 * @typedef {object} Scope
 * @property {import('./sight.js').Cut} cut
 * @property {boolean} transparent
 * @property {boolean} pointer The cursor is already a pointer.
 * @property {boolean} delegated The list around it listens for clicks.
 * @property {string} control The role of the control that it is in.
 */

export function buildTree() {
  const start = openModal() ?? document.documentElement;
  const root = newNode(start, '', null);
  if (start) visit(start, root, { cut: '', transparent: false, pointer: false, delegated: false, control: '' });
  return root;
}

/**
 * @param {Element} element
 * @param {TreeNode} parent
 * @param {Scope} outer
 */
function visit(element, parent, outer) {
  const tag = tagOf(element);
  if (NEVER_DRAWN.has(tag)) return;
  const isPlain = !unshadowed(element).hasAttributes();
  if (!isPlain && (attribute(element, 'aria-hidden') === 'true' || attribute(element, 'inert') !== null)) return;
  if (tag === 'input' && !outer.cut && hasStandIn(element)) return void addNode(element, roleOf(element), parent);
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === 'none' || (display !== 'contents' && !isRendered(element))) return;
  if (tag === 'br') return void addNode(element, '', parent);

  const isInline = display === 'inline' || display === 'contents' || (display.endsWith('math') && tag !== 'math');
  const overflow = isInline ? 'visible' : style.overflowY;
  const cut = isInline ? outer.cut : cutOf(element, style, overflow, outer.cut);
  const transparent = outer.transparent || (style.opacity === '0' && !willFadeIn(element, style));
  const pointer = style.cursor === 'pointer';
  const isVisible = !cut && style.visibility === 'visible';

  let role = isVisible ? roleOf(element) : '';
  // A transparent control may lie over its own picture, or appear when it is hovered.
  if (transparent && (!CONTROLS.has(role) || style.pointerEvents === 'none')) role = '';
  if (isVisible && tag === 'object' && frameIds.has(element)) role = 'iframe';
  const isControl = CONTROLS.has(role);
  const hasListener = isListening(element);
  const invites = hasListener || (pointer && !outer.pointer) || outer.delegated;
  const delegates = invites && !isControl && ITEM_LISTS.has(tag);
  const mayBeClickable = invites && isVisible && !transparent && !isControl && !delegates && canStandAlone(element, outer);
  const scrolls = isVisible && !isControl && (overflow === 'auto' || overflow === 'scroll') && hasMoreToScroll(element);

  const needsNode = role !== '' || mayBeClickable || tag === 'label' || !(isInline || display.startsWith('inline'));
  const node = needsNode || scrolls ? addNode(element, role, parent) : parent;
  if (element instanceof HTMLSelectElement) return isControl ? addOptions(element, node) : undefined;
  if (element instanceof HTMLImageElement && element.useMap && isVisible) addAreas(element, parent);

  if (!LEAVES.has(tag) && role !== 'iframe' && !(isControl && isEditingHost(element))) {
    const control = isControl && role !== 'listbox' ? role : outer.control;
    const scope = { cut, transparent, pointer, delegated: delegates, control };
    const gap = node === parent && !isInline ? ' ' : '';
    addText(node, gap);
    if (isInline || style.contentVisibility !== 'hidden') visitChildren(element, node, style, isVisible && !transparent, scope);
    addText(node, gap);
  }
  if (mayBeClickable && isClickable(node, pointer)) makeActionable(node, 'clickable');
  if (scrolls) makeActionable(node, 'region').states.push('scrollable');
}

/**
 * @param {Element} element
 * @param {TreeNode} node
 * @param {CSSStyleDeclaration} style
 * @param {boolean} showsText
 * @param {Scope} scope
 */
function visitChildren(element, node, style, showsText, scope) {
  const children = childrenOf(element);
  const hasText = showsText && !(element instanceof HTMLDetailsElement && !element.open);
  // Asking every element for its generated text would double the time, and it is mostly ornament.
  if (hasText && children.length === 0) addText(node, generatedText(element, '::before') + generatedText(element, '::after'));
  let keepsSpace, hasSize;
  for (const child of children) {
    if (child instanceof Text) {
      if (!hasText) continue;
      const { data } = child;
      if (/\n| {2}/.test(data) && (keepsSpace ??= style.whiteSpaceCollapse !== 'collapse')) addText(node, data);
      else if (!/\S/.test(data)) addText(node, ' ');
      else if ((hasSize ??= style.fontSize !== '0px')) addText(node, data.replace(/\s+/g, ' '));
    } else if (child instanceof Element) {
      visit(child, node, scope);
    }
  }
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
  node.actionable = CONTROLS.has(role) || ((role === 'video' || role === 'audio') && matches(element, '[controls]'));
  if (node.actionable || role === 'meter' || role === 'progressbar') {
    node.states = statesOf(element, role);
    node.value = shownValue(element);
    const placeholder = node.value ? '' : placeholderOf(element);
    if (placeholder && placeholder !== node.name) node.states.push(`placeholder=${JSON.stringify(placeholder)}`);
  } else if (role === 'heading') {
    node.states.push(`level=${Number(attribute(element, 'aria-level') ?? tagOf(element)[1]) || 2}`);
  } else if (element instanceof HTMLOListElement) {
    node.states.push('ordered');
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
  if (typeof last === 'string') children[children.length - 1] += last.endsWith(' ') && /^ (?! )/.test(text) ? text.slice(1) : text;
  else if (text) children.push(text);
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
function isEmptyBox(element) {
  const { width, height } = boxOf(element);
  return width === 0 || height === 0;
}

/** @param {Element} element */
function hasMoreToScroll(element) {
  return element !== document.scrollingElement && unshadowed(element).scrollHeight > unshadowed(element).clientHeight + 20;
}

/**
 * Whether a click on this could mean something other than a click on the control that it belongs to.
 * @param {Element} element
 * @param {Scope} outer
 */
function canStandAlone(element, outer) {
  if (element === document.body || element === document.documentElement) return false;
  if (element instanceof HTMLLabelElement && element.control) return attribute(element.control, 'aria-hidden') === 'true';
  const id = attribute(element, 'id');
  if (id && rootOf(element).querySelector(`${FIELDS}[aria-labelledby~="${CSS.escape(id)}"]`)) return false;
  return outer.control === '' || (outer.control !== 'link' && outer.control !== 'button' && isListening(element));
}

/**
 * A wrapper that only passes clicks to the controls inside it needs no ref of its own.
 * @param {TreeNode} node
 * @param {boolean} pointer
 */
function isClickable(node, pointer) {
  let [textLength, hasControls] = [0, false];
  for (const pending = [...node.children]; pending.length > 0; ) {
    const child = /** @type {TreeNode | string} */ (pending.pop());
    if (typeof child === 'string') textLength += child.trim().length;
    else if (child.actionable) hasControls = true;
    else for (const inner of child.element instanceof HTMLLabelElement ? controlsIn(child) : child.children) pending.push(inner);
  }
  if (node.role === 'iframe' || (textLength === 0 && (hasControls || isEmptyBox(node.element)))) return false;
  if (pointer) return true;
  return textLength <= MAX_CLICKABLE_TEXT && (!hasControls || node.role === 'row' || node.role === 'listitem');
}

/**
 * @param {TreeNode} node
 * @param {string} role For a node that has none.
 */
function makeActionable(node, role) {
  if (!node.actionable) node.states = [...new Set([...node.states, ...statesOf(node.element, role)])];
  node.actionable = true;
  node.role ||= role;
  node.name ||= nameOf(node.element, node.role);
  return node;
}
