// ARIA roles, from the `role` attribute or implied by the element.
import { internals } from './devtools.js';
import { ancestorsOf, attribute, matches, parentOf, tagOf } from './dom.js';

/** @param {string} words */
export function setOf(words) {
  return new Set(words.trim().split(/\s+/));
}

/** Roles that get a ref. */
export const CONTROL_ROLES = setOf(`button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option
  radio searchbox slider spinbutton switch tab textbox treeitem`);

/** Other roles that get a snapshot line. Paragraphs, emphasis and the like are left out to save tokens. */
const STRUCTURE_ROLES = setOf(`alert alertdialog application article banner blockquote cell columnheader complementary
  contentinfo deletion dialog feed form grid gridcell group heading img list listitem log main menu menubar meter
  navigation progressbar radiogroup region row rowheader search status table tablist tabpanel timer toolbar tooltip
  tree treegrid`);

const OMITTED_ROLES = setOf(`caption code definition document emphasis figure generic insertion marquee math note
  paragraph rowgroup scrollbar separator strong subscript superscript term time`);

/** Some menus hide or omit the role of an item that opens a submenu. */
const SUBMENU_ITEM = ':is([role=menu], [role=menubar]) > [aria-haspopup]';

const ALIASES = new Map(Object.entries({
  image: 'img',
  'doc-backlink': 'link',
  'doc-biblioref': 'link',
  'doc-glossref': 'link',
  'doc-noteref': 'link',
}));

const ROLES_BY_TAG = new Map(Object.entries({
  article: 'article', aside: 'complementary', blockquote: 'blockquote', button: 'button', canvas: 'canvas',
  del: 'deletion', dialog: 'dialog', embed: 'iframe', fieldset: 'group', form: 'form', frame: 'iframe',
  h1: 'heading', h2: 'heading', h3: 'heading', h4: 'heading', h5: 'heading', h6: 'heading',
  iframe: 'iframe', li: 'listitem', main: 'main', menu: 'list', meter: 'meter', nav: 'navigation', ol: 'list',
  optgroup: 'group', option: 'option', output: 'status', progress: 'progressbar', s: 'deletion', search: 'search',
  section: 'region', strike: 'deletion', table: 'table', textarea: 'textbox', ul: 'list',
  img: 'img', video: 'video', audio: 'audio',
}));

const ROLES_BY_INPUT_TYPE = new Map(Object.entries({
  button: 'button', checkbox: 'checkbox', file: 'button', image: 'button', number: 'spinbutton', radio: 'radio',
  range: 'slider', reset: 'button', search: 'searchbox', submit: 'button',
}));

/**
 * The element's role, or '' if it has none worth showing.
 * @param {Element} element
 * @returns {string}
 */
export function roleOf(element) {
  const declared = attribute(element, 'role') ?? internals.get(element)?.role;
  for (const word of declared ? declared.toLowerCase().split(/\s+/) : []) {
    const role = ALIASES.get(word) ?? word;
    if (CONTROL_ROLES.has(role) || STRUCTURE_ROLES.has(role)) return role;
    if (role === 'none' || role === 'presentation' || OMITTED_ROLES.has(role)) {
      if (matches(element, SUBMENU_ITEM)) return 'menuitem';
      // A native control or frame stays usable even if it declares a presentational role, so keep its implicit role.
      const implied = implicitRole(element);
      return CONTROL_ROLES.has(implied) || implied === 'iframe' ? implied : '';
    }
  }
  return implicitRole(element);
}

/**
 * @param {Element} element
 * @returns {string}
 */
export function implicitRole(element) {
  const tag = tagOf(element);
  switch (tag) {
    case 'a':
    case 'area':
      if (matches(element, ':any-link')) return 'link';
      break;
    case 'input':
      if (!(element instanceof HTMLInputElement)) break;
      if (element.list && /^(?:text|search|email|tel|url|number)$/.test(element.type)) return 'combobox';
      return ROLES_BY_INPUT_TYPE.get(element.type) ?? 'textbox';
    case 'select':
      return element instanceof HTMLSelectElement && (element.multiple || element.size > 1) ? 'listbox' : 'combobox';
    case 'summary':
      return matches(element, 'details > summary:first-of-type') ? 'button' : '';
    case 'header':
    case 'footer':
      if (ancestorsOf(element).some((outer) => matches(outer, 'article, aside, main, nav, section'))) return '';
      return tag === 'header' ? 'banner' : 'contentinfo';
    case 'tr':
      return matches(element, ':is([role=none], [role=presentation]) > * > tr') ? '' : 'row';
    case 'td':
    case 'th':
      return cellRole(element, tag);
    case 'li':
      if (attribute(element, 'aria-haspopup') !== null && matches(element, SUBMENU_ITEM)) return 'menuitem';
      break;
    case 'svg':
      return matches(element, '[aria-label], :has(> title)') ? 'img' : '';
  }
  return isEditingHost(element) ? 'textbox' : (ROLES_BY_TAG.get(tag) ?? '');
}

/**
 * @param {Element} cell
 * @param {string} tag
 */
function cellRole(cell, tag) {
  const row = parentOf(cell);
  if (!row || roleOf(row) !== 'row') return '';
  if (tag === 'td') return 'cell';
  return matches(cell, '[scope=row], :not([scope=col]):has(~ td)') ? 'rowheader' : 'columnheader';
}

/**
 * Whether this is the outermost element of a rich-text editor.
 * @param {Element} element
 */
export function isEditingHost(element) {
  if (attribute(element, 'contenteditable') === null) return tagOf(element) === 'body' && document.designMode === 'on';
  const parent = parentOf(element);
  return matches(element, ':read-write') && !(parent && matches(parent, ':read-write') && document.designMode !== 'on');
}
