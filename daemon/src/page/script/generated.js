// Which elements a style sheet gives text to. Asking each element would double a snapshot's time.
import { matches, parentOf, rootOf, shadowOf } from './dom.js';

const PSEUDO = /(?<!\\)::?(?:before|after)(?![\w-])/g;
const MEANINGFUL = /attr\(|"[^"]*[\p{L}\p{N}\p{Sc}%][^"]*"/u;
/** Matching more selectors than this costs more than it saves. */
const MAX_SELECTORS = 40;
const MAX_RESCANNED_RULES = 100;

/**
 * @typedef {object} Scan
 * @property {string[]} all The selectors of the elements that get content.
 * @property {string[]} meaningful Those that get words or prices.
 * @property {boolean} isWhole Otherwise there may be more.
 */

/** @type {WeakMap<CSSStyleSheet, Scan & {count: number}>} */
const scanned = new WeakMap();
/** During a walk, what every element with generated text matches, if that is known. */
let generators = '';

/**
 * Runs a walk, and gives it the elements that get words or prices.
 * @param {(generating: Set<Element>) => void} walk
 */
export function withGeneratedText(walk) {
  /** @type {Scan} */
  const scan = { all: ['q'], meaningful: [], isWhole: true };
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) addSheet(scan, sheet);
  /** @type {Set<Element>} */
  const generating = new Set();
  const isValid = (/** @type {string} */ selector) => CSS.supports(`selector(:not(${selector}))`);
  for (const selector of scan.meaningful) {
    try {
      for (const element of document.querySelectorAll(selector)) generating.add(element);
    } catch {
      // It means something only in its sheet, as one with a namespace does.
    }
  }
  generators = scan.isWhole && scan.all.length <= MAX_SELECTORS && scan.all.every(isValid) ? scan.all.join() : '';
  try {
    walk(generating);
  } finally {
    generators = '';
  }
}

/** @param {Element} element */
export function mayGenerateText(element) {
  if (!generators || matches(element, generators)) return true;
  // A shadow root's own sheets reach its host and what is slotted into it.
  const parent = parentOf(element);
  return rootOf(element) !== document || shadowOf(element) !== null || parent instanceof HTMLSlotElement;
}

/**
 * @param {Scan} scan
 * @param {CSSStyleSheet} sheet
 */
function addSheet(scan, sheet) {
  try {
    const rules = sheet.cssRules;
    const isSmall = rules.length <= MAX_RESCANNED_RULES;
    let own = scanned.get(sheet);
    if (isSmall || own?.count !== rules.length) {
      own = { all: [], meaningful: [], isWhole: true, count: rules.length };
      addRules(own, rules);
      scanned.set(sheet, own);
    }
    [scan.all, scan.meaningful] = [scan.all.concat(own.all), scan.meaningful.concat(own.meaningful)];
    // A script can rewrite a sheet that it made without changing the number of its rules.
    scan.isWhole &&= own.isWhole && (isSmall || sheet.href !== null);
    for (const rule of rules) {
      if (rule instanceof CSSImportRule && rule.styleSheet) addSheet(scan, rule.styleSheet);
      else if (!(rule instanceof CSSImportRule || rule instanceof CSSLayerStatementRule)) break;
    }
  } catch {
    // A sheet from another origin cannot be read.
    scan.isWhole = false;
  }
}

/**
 * @param {Scan} scan
 * @param {CSSRuleList} rules
 */
function addRules(scan, rules) {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) {
      const { content } = rule.style;
      if (content) scan.all.push(rule.selectorText.replace(PSEUDO, ':is(*)'));
      if (MEANINGFUL.test(content)) scan.meaningful.push(scan.all[scan.all.length - 1]);
      scan.isWhole &&= rule.cssRules.length === 0;
    } else if (rule instanceof CSSGroupingRule) {
      scan.isWhole &&= !(rule instanceof CSSScopeRule);
      addRules(scan, rule.cssRules);
    }
  }
}
