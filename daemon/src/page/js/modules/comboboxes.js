// Scripted comboboxes, whose options are elements that the page shows once the box is opened or typed into.
import {
  ancestorsOf, attribute, closest, collapseWhitespace, focusedElement, isConnected, isVisible, matches, queryAll,
  queryIn, referencedBy, shownText,
} from './dom.js';
import { nameOf } from './names.js';
import { listChoices, optionNamed } from './pickers.js';
import { elementOf, idOf } from './registry.js';
import { isDisabled, isReadOnly, valueOf } from './states.js';

const COMBOBOX = '[role=combobox], [aria-haspopup=listbox]';
const OPTION = '[role=option]';

/**
 * The box that is being set, with the elements around it. The page may replace the box once it has a value.
 * @type {Element[]}
 */
let widget = [];
/** @type {Element | null} */
let chosen = null;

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
  [widget, chosen] = [ancestorsOf(elementOf(id)).slice(0, 5), null];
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

/**
 * Finds the option with this label in the box's list. If the box names no list, any that is showing will do.
 * @param {string} label
 * @returns {{id: number, label: string, isSelected: boolean} | {offered: string, count: number, isOpen: boolean}}
 */
export function findOption(label) {
  const named = ownLists().flatMap((list) => queryIn(list, `${OPTION}, [role=treeitem], [role=menuitem]`));
  const elements = (named.length > 0 ? named : queryAll(OPTION)).filter((each) => isVisible(each) && !isDisabled(each));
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
  const isMultiple = closest(chosen, '[aria-multiselectable=true]') !== null;
  return { id: idOf(chosen), label: found.label, isSelected: isMultiple && matches(chosen, '[aria-selected=true]') };
}

/**
 * Whether the page took the option. A box may show a short form of it, so a list that has closed counts too.
 * @param {string} label
 */
export function hasTakenChoice(label) {
  if (!chosen || !isConnected(chosen) || !isVisible(chosen)) return true;
  const list = closest(chosen, '[role=listbox]') ?? chosen;
  const around = widget.filter((outer) => isConnected(outer) && !outer.contains(list));
  return matches(chosen, '[aria-selected=true], [aria-checked=true]') ||
    around.some((outer) => shownText(outer).includes(label) || valueOf(outer).includes(label));
}
