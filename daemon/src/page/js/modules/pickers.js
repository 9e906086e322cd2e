// Fields whose value is picked, not typed. Their pickers are drawn outside the page and depend on
// the locale, so the value is set directly and the page gets the events that a picker would send.
import { clip, collapseWhitespace, scrollIntoView } from './dom.js';
import { obstacle } from './registry.js';

const FORMATS = new Map(Object.entries({
  color: 'a colour as #rrggbb',
  date: 'a date as YYYY-MM-DD',
  'datetime-local': 'a date and time as YYYY-MM-DDTHH:MM',
  month: 'a month as YYYY-MM',
  range: 'a number',
  time: 'a 24-hour time as HH:MM',
  week: 'a week as YYYY-Www',
}));
const MAX_LISTED_CHOICES = 40;

/**
 * A validated value that `applyPick` will set. Validating and setting are separate calls so that the daemon can tell
 * whether a dialog opened before the change or because of it.
 * @type {{field: HTMLElement, set: () => void} | null}
 */
let pick = null;

/** @param {HTMLInputElement} input */
export function hasNativePicker(input) {
  return FORMATS.has(input.type);
}

/**
 * @param {HTMLInputElement} input
 * @param {string} text
 * @returns {string | Obstacle} The value that the field should hold after `applyPick`.
 */
export function pickValue(input, text) {
  const wanted = text.trim();
  // The browser silently replaces an invalid value, so we try the value on a scratch input first.
  const trial = document.createElement('input');
  for (const name of /** @type {const} */ (['type', 'min', 'max', 'step'])) trial[name] = input[name];
  trial.value = wanted;
  if (input.type === 'range' && (wanted === '' || Number(wanted) !== trial.valueAsNumber)) {
    const steps = `from ${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
    return obstacle('invalid_value', `takes a number ${steps}`);
  }
  if (input.type === 'color' ? !/^#[\da-f]{6}$/i.test(wanted) : wanted !== '' && trial.value === '') {
    return obstacle('invalid_value', `takes ${FORMATS.get(input.type)}`);
  }
  if (trial.validity.rangeUnderflow || trial.validity.rangeOverflow) {
    return obstacle('invalid_value', `takes values from ${input.min || 'any'} to ${input.max || 'any'}`);
  }
  pick = { field: input, set: () => (input.value = trial.value) };
  return trial.value;
}

/**
 * @param {HTMLSelectElement} select
 * @param {(HTMLOptionElement | string)[]} choices Options, or their labels or values.
 * @returns {string | Obstacle} The value that the field should hold after `applyPick`.
 */
export function pickOptions(select, choices) {
  const options = [...select.options];
  const shown = options.filter((option) => getComputedStyle(option).display !== 'none');
  if (choices.length !== 1 && !select.multiple) return obstacle('invalid_value', 'takes exactly one choice');
  const chosen = choices.map((choice) => (typeof choice === 'string' ? optionNamed(shown, choice) : choice));
  if (chosen.includes(undefined)) {
    const labels = shown.filter((each) => !each.matches(':disabled')).map(({ label }) => label);
    return obstacle('invalid_value', `has no such choice. It offers ${listChoices(labels)}`);
  }
  if (chosen.some((option) => option?.matches(':disabled'))) {
    return obstacle('disabled', 'offers that choice only as a disabled one');
  }
  pick = { field: select, set: () => options.forEach((each) => (each.selected = chosen.includes(each))) };
  return options.filter((option) => chosen.includes(option)).map(({ label }) => collapseWhitespace(label)).join(', ');
}

/**
 * @template {{label: string, value?: string}} T
 * @param {T[]} options
 * @param {string} text
 */
export function optionNamed(options, text) {
  const wanted = collapseWhitespace(text);
  return (
    options.find(({ label }) => collapseWhitespace(label) === wanted) ??
    options.find(({ value }) => value === text) ??
    options.find(({ label }) => collapseWhitespace(label).toLowerCase() === wanted.toLowerCase())
  );
}

/**
 * The labels to list in an error.
 * @param {string[]} labels
 */
export function listChoices(labels) {
  const listed = labels.slice(0, MAX_LISTED_CHOICES)
    .map((label) => JSON.stringify(clip(collapseWhitespace(label), 60)));
  const more = labels.length > MAX_LISTED_CHOICES ? `, and ${labels.length - MAX_LISTED_CHOICES} more` : '';
  return (listed.join(', ') || 'none') + more;
}

export function applyPick() {
  if (!pick) return;
  const { field, set } = pick;
  pick = null;
  scrollIntoView(field, { block: 'nearest', inline: 'nearest', behavior: 'instant' });
  field.focus();
  set();
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}
