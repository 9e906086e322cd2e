// Scripted comboboxes, whose options are elements that the page shows once the box is opened or typed into.
import {
  ancestorsOf, attribute, boxOf, closest, collapseWhitespace, contains, focusedElement, isConnected, isOutOfFlow,
  isRootOrBody, isVisible, matches, queryAll, queryIn, referencedBy, shownText, textNodesIn,
} from './dom.js';
import { nameOf } from './names.js';
import { listChoices, optionNamed } from './pickers.js';
import { elementOf, idOf } from './registry.js';
import { isDisabled, isReadOnly, valueOf } from './states.js';
import { nextFrame } from './timing.js';

const COMBOBOX = '[role=combobox], [aria-haspopup=listbox]';
const OPTION = '[role=option]';
const MAX_GAP_PX = 60;
const MAX_SCROLL_STEPS = 100;

/**
 * The box that is being set, with the elements around it. The page may replace the box once it has a value.
 * @type {Element[]}
 */
let widget = [];
/** @type {Element | null} */
let chosen = null;
/** Whether the list of the `chosen` option says that it takes several. */
let isMultiple = false;

/**
 * Whether this is a combobox with no field to type into, at least until it is opened.
 * @param {Element} target
 * @param {Element | null} field
 */
export function isClosedCombobox(target, field) {
  const isBox = matches(target, `${COMBOBOX}, [role=combobox] > [role=textbox]`);
  return isBox && (!field || (field instanceof HTMLInputElement && isReadOnly(field)));
}

/**
 * Whether text that is typed here names an option. A search box has suggestions too, but picking one would search.
 * @param {Element} field
 */
export function offersChoices(field) {
  const box = ancestorsOf(field).slice(0, 5).find((outer) => matches(outer, COMBOBOX)) ??
    (matches(field, '[aria-autocomplete=list]') ? field : undefined);
  const isSearch = closest(field, 'search, [role=search]') !== null ||
    (box === field && matches(field, '[type=search]:not([role=combobox]), [name=q], [enterkeyhint=search]'));
  return box !== undefined && !isSearch && !matches(field, '[list], [contenteditable]');
}

/**
 * Returns whether the box's list is open already.
 * @param {number} id
 */
export function beginChoice(id) {
  [widget, chosen] = [ancestorsOf(elementOf(id) ?? focusedElement()).slice(0, 5), null];
  return widget.length > 0 && attribute(widget[0], 'aria-expanded') === 'true';
}

/** The id of the search field that the box focused when it opened, or 0. */
export function searchFieldOfList() {
  const field = focusedElement();
  const isField = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (isField && !isReadOnly(field) && matches(field, '[aria-controls], [aria-autocomplete], [type=search]')) {
    return idOf(field);
  }
  // Some boxes fail to focus their search field, which then names the same list as they do.
  const lists = ownLists();
  const search = queryAll('input[aria-controls]').find((input) => input !== widget[0] && isVisible(input) &&
    referencedBy(input, 'aria-controls').some((list) => lists.includes(list)));
  return search ? idOf(search) : 0;
}

function ownLists() {
  const owners = [focusedElement(), ...widget].flatMap((each) => each ?? []);
  return owners.flatMap((owner) => ['aria-controls', 'aria-owns'].flatMap((name) => referencedBy(owner, name)));
}

/** The options that the box shows now. */
function shownOptions() {
  const hasArea = (/** @type {Element} */ element) => boxOf(element).width > 1 && boxOf(element).height > 1;
  const isShown = (/** @type {Element} */ element) => isVisible(element) && hasArea(element);
  const lists = ownLists().filter((list) => !list.contains(widget[0]));
  if (lists.length === 0) return optionsByTheBox(queryAll(OPTION).filter(isShown));
  const options = lists.flatMap((list) => queryIn(list, `${OPTION}, [role=treeitem], [role=menuitem]`));
  if (options.some(isShown)) return options.filter(isShown);
  // Some boxes name a list that is only for screen readers, and draw rows with no role beside it.
  const standIn = lists.find((list) => isVisible(list) && !hasArea(list) && queryIn(list, OPTION).length > 0);
  const popup = standIn?.parentElement;
  const texts = popup && !popup.contains(widget[0]) ? textNodesIn(popup) : [];
  const holders = texts.flatMap(({ data, parentElement }) => (data.trim() && parentElement) || []);
  return [...new Set(holders)].filter((row) => isShown(row) && !standIn?.contains(row));
}

/**
 * For a box that names no list: the options inside it or in a popup or, if there are none, those in a list just below
 * or above it. Another combobox may list its own choices as options, and those never count.
 * @param {Element[]} options
 */
function optionsByTheBox(options) {
  const box = widget[0] && isConnected(widget[0]) ? widget[0] : focusedElement();
  if (!box) return [];
  const outside = (/** @type {Element} */ option) => ancestorsOf(option).filter((outer) => !contains(outer, box));
  const free = options.filter((option) => !outside(option).some((outer) => matches(outer, '[role=combobox]')));
  const sure = free.filter((option) => contains(box, option) || outside(option).some(isOutOfFlow));
  const isAdjacent = (/** @type {Element} */ option) => {
    const [list, own] = [boxOf(outside(option).at(-1) ?? option), boxOf(box)];
    return Math.max(list.top - own.bottom, own.top - list.bottom) < MAX_GAP_PX &&
      list.left < own.right && own.left < list.right;
  };
  return sure.length > 0 ? sure : free.filter(isAdjacent);
}

/**
 * As `findOption`, for a list that draws only the options in view.
 * @param {string} label
 */
export async function findOptionByScrolling(label) {
  const first = findOption(label);
  const drawn = shownOptions();
  const pane = ancestorsOf(drawn[0] ?? null).slice(1, 8).find((outer) =>
    !contains(outer, widget[0]) && outer.scrollHeight > outer.clientHeight + 20 &&
    getComputedStyle(outer).overflowY !== 'visible');
  if ('id' in first || !pane) return first;
  const height = boxOf(drawn[drawn.length - 1]).bottom - boxOf(drawn[0]).top;
  for (let step = 0; step < MAX_SCROLL_STEPS && height < pane.scrollHeight - 40; step++) {
    const top = step * pane.clientHeight * 0.9;
    if (top > pane.scrollHeight) break;
    pane.scrollTo({ top, behavior: 'instant' });
    await nextFrame();
    await nextFrame();
    const found = findOption(label);
    if ('id' in found) return found;
  }
  return first;
}

/**
 * Finds the option with this label in the box's list.
 * @param {string} label
 * @returns {{id: number, label: string, isSelected: boolean} | {offered: string, count: number, isOpen: boolean}}
 */
export function findOption(label) {
  const elements = shownOptions().filter((each) => !isDisabled(each));
  const options = elements.flatMap((element) => {
    // An option may have a second line that describes it.
    const firstLine = element instanceof HTMLElement ? element.innerText.trim().split('\n')[0] : '';
    const labels = new Set([shownText(element), nameOf(element, 'option'), collapseWhitespace(firstLine)]);
    return [...labels].map((each) => ({ element, label: each }));
  });
  const found = optionNamed(options, label);
  const same = new Set(options.filter((option) => option.label === found?.label).map(({ element }) => element));
  // Twins that show the same text are the same choice, as when one is listed again under "Recent".
  const distinct = new Set([...same].map(shownText)).size;
  if (!found || distinct > 1) {
    const isOpen = widget.some((outer) => attribute(outer, 'aria-expanded') === 'true');
    return { offered: listChoices(elements.map(shownText)), count: elements.length, isOpen };
  }
  chosen = found.element;
  isMultiple = closest(chosen, '[aria-multiselectable=true]') !== null;
  const isSelected = isMultiple && matches(chosen, '[aria-selected=true]') &&
    (isMarkedAsChosen(chosen) || showsLabel(found.label));
  return { id: idOf(chosen), label: found.label, isSelected };
}

/**
 * What became of the click on the option. 'unclear' means that the list has closed or only highlights the option, and
 * the box does not show the label. It may show a short form, or have used the choice for something else.
 * @param {string} label
 * @returns {'taken' | 'unclear' | 'ignored'}
 */
export function choiceOutcome(label) {
  const option = listedChoice();
  if (showsLabel(label) || (option && isMarkedAsChosen(option))) return 'taken';
  return option && !matches(option, '[aria-selected=true]') ? 'ignored' : 'unclear';
}

/** The chosen option, if its list still shows it. */
function listedChoice() {
  return chosen && isConnected(chosen) && isVisible(chosen) ? chosen : null;
}

/**
 * Whether each of several choices replaced the one before it.
 * @param {string[]} labels
 */
export function keptOnlyLastChoice(labels) {
  const shown = labels.filter(showsLabel);
  return !isMultiple && labels.length > 1 && shown.length === 1 && shown[0] === labels.at(-1) &&
    !widget.slice(0, 3).some((outer) => isConnected(outer) && /\+ ?\d/.test(shownText(outer)));
}

/**
 * Whether the box shows a label outside its list. In a multiple choice, the text of its input is only a search.
 * @param {string} label
 */
function showsLabel(label) {
  const isOwn = (/** @type {Element} */ other) => !isConnected(widget[0]) || other.contains(widget[0]) ||
    widget[0].contains(other);
  const box = widget.findLast((outer) =>
    isConnected(outer) && !isRootOrBody(outer) && queryIn(outer, '[role=combobox]').every(isOwn));
  if (!box) return false;
  const option = listedChoice();
  const list = option && (closest(option, '[role=listbox]') ?? option);
  const nodes = textNodesIn(box).filter(({ parentElement: parent }) =>
    parent && isVisible(parent) && !list?.contains(parent) && !closest(parent, '[aria-live], option'));
  const inputs = isMultiple ? [] : [box, ...queryIn(box, 'input')].filter((each) => each instanceof HTMLInputElement);
  const texts = [collapseWhitespace(nodes.map(({ data }) => data).join('')), ...inputs.map(valueOf)];
  return texts.some((text) => text.includes(label));
}

/**
 * Some lists mark the highlighted option as selected, so that mark counts only on the others. A search highlights its
 * best match, and may say so only later.
 * @param {Element} option
 */
function isMarkedAsChosen(option) {
  const owners = [focusedElement(), ...widget].flatMap((each) => each ?? []);
  const isHighlighted = owners.some((owner) => attribute(owner, 'aria-activedescendant') === option.id ||
    (owner instanceof HTMLInputElement && owner.value !== ''));
  return closest(option, `[aria-checked=true]${isHighlighted ? '' : ', [aria-selected=true]'}`) !== null;
}
