// Finding and making elements. Text only ever enters the page as text.

const TOAST_MS = 6000;
let toastTimer = 0;

/**
 * @template {typeof HTMLElement} T
 * @param {string} id
 * @param {T} [kind]
 * @returns {InstanceType<T>}
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`The page has no fitting #${id}.`);
  return /** @type {InstanceType<T>} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<NoInfer<HTMLElementTagNameMap[K]>>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * Leaves an unchanged text alone, so that a screen reader does not say it again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} text */
export function toast(text) {
  byId('toast').textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId('toast').textContent = ''), TOAST_MS);
}

/** @param {'list' | 'session' | 'ended'} shown */
export function showMain(shown) {
  for (const main of document.querySelectorAll('main')) main.hidden = main.id !== shown;
}

/**
 * @param {string} heading
 * @param {boolean} needsPerson
 */
export function setHeading(heading, needsPerson = false) {
  setText(byId('heading'), heading);
  document.title = `${needsPerson ? 'Needs you · ' : ''}${heading} · hermesd`;
}
