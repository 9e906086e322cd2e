// Finds which elements a delegating click listener looks for. Runs in the page's own world, which alone can see the
// listener's source.
import { apply, hook, stringify } from './hook.js';

const CLICK_EVENT = /^(?:(?:dbl)?click|(?:mouse|pointer)(?:down|up))$/;
const MAX_TARGETS = 500;
const MAX_SELECTORS = 500;
const MAX_SOURCE_CHARS = 20_000;
const { toString } = Function.prototype;

/**
 * The ways in which a listener tests the clicked element, each with the selector that means the same.
 * @type {[RegExp, (word: string) => string][]}
 */
const TESTS = [
  [/\.(?:closest|matches|is)(?:\?\.)?\(\s*(?:'([^'\\]+)'|"([^"\\]+)"|`([^`$\\]+)`)/g, (selector) => selector],
  [/\.(?:tagName|nodeName|localName)(?:\.to\w+Case\(\))?\s*[=!]==?\s*['"`](\w+)/g, (tag) => tag.toLowerCase()],
  [/\.(?:classList\.contains|hasClass)\(\s*['"`]([\w-]+)/g, (name) => `.${name}`],
  [/target\.id\s*[=!]==?\s*['"`]([\w-]+)/g, (id) => `#${id}`],
  [/target\??\.dataset\??\.(\w+)/g, (key) => `[data-${key.replace(/[A-Z]/g, '-$&').toLowerCase()}]`],
  [/target\.(?:get|has)Attribute\(\s*['"`](data-[\w-]+)/g, (name) => `[${name}]`],
  [/\.(cell|row)Index\b/g, (kind) => (kind === 'cell' ? 'td' : 'tr')],
];

/**
 * @param {import('./hook.js').Channel} channel
 * @param {(target: object, type: string) => void} onListener Told of each listener that the page adds.
 */
export function hookDelegation(channel, onListener) {
  /**
   * The targets whose listeners may delegate, held weakly.
   * @type {WeakRef<EventTarget>[]}
   */
  let targets = [];
  /** @type {WeakMap<EventTarget, Set<string>>} */
  const selectorsByTarget = new WeakMap();
  /** @type {WeakMap<Function, string[]>} */
  const known = new WeakMap();
  const selectorsOf = (/** @type {unknown} */ listener) => {
    if (typeof listener !== 'function') return [];
    if (!known.has(listener)) known.set(listener, selectorsIn(apply(toString, listener, [])));
    return known.get(listener) ?? [];
  };
  /** @type {(target: EventTarget, selectors: string[]) => void} */
  const record = (target, selectors) => {
    if (!selectorsByTarget.has(target) && targets.length < MAX_TARGETS) {
      targets.push(new WeakRef(target));
      selectorsByTarget.set(target, new Set());
    }
    const recorded = selectorsByTarget.get(target);
    for (const selector of selectors) if (recorded && recorded.size < MAX_SELECTORS) recorded.add(selector);
  };
  hook(EventTarget.prototype, 'addEventListener', (call, [type, listener], target) => {
    try {
      onListener(target ?? window, type);
      if (typeof type === 'string' && CLICK_EVENT.test(type)) {
        const selectors = selectorsOf(listener);
        const mayDelegate = selectors.length > 0 || (jQueryKeys(target).length > 0 && target.firstElementChild);
        if (mayDelegate) record(target ?? window, selectors);
      }
    } catch {
      // The page has broken a built-in that we rely on. Its own call must still succeed.
    }
    return call();
  });
  channel.on('delegation', () => {
    targets = targets.filter((target) => target.deref());
    const added = targets.flatMap((target) => target.deref() ?? [])
      .map((target) => ({ target, selectors: selectorsByTarget.get(target) ?? [] }));
    const roots = [window, document, document.body, ...(document.body?.querySelectorAll(':scope > div, main') ?? [])];
    const assigned = roots.map((target) => ({ target, selectors: selectorsOf(Object(target).onclick) }));
    for (const { target, selectors } of [...added, ...assigned]) {
      const all = [...selectors, ...jQuerySelectors(target)];
      if (target && all.length > 0) channel.send(target, 'delegation-answer', stringify(all));
    }
  });
}

/** @param {string} source */
function selectorsIn(source) {
  if (source.length > MAX_SOURCE_CHARS || !/\btarget\b/.test(source)) return [];
  return TESTS.flatMap(([pattern, toSelector]) =>
    [...source.matchAll(pattern)].map((match) => toSelector(match[1] ?? match[2] ?? match[3])),
  );
}

/**
 * jQuery adds one listener of its own, and keeps each handler's selector in a property of the element.
 * @param {any} target
 * @returns {string[]}
 */
function jQuerySelectors(target) {
  const events = jQueryKeys(target).flatMap((key) => Object.entries(Reflect.get(target, key)?.events ?? {}));
  return events.flatMap(([type, handlers]) =>
    CLICK_EVENT.test(type) ? handlers.flatMap((/** @type {{selector?: string}} */ each) => each.selector || []) : [],
  );
}

/** @param {unknown} target */
function jQueryKeys(target) {
  return target instanceof Node ? Object.keys(target).filter((key) => /^jQuery\d+$/.test(key)) : [];
}
