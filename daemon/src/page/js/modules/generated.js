// Finds the elements with CSS generated text (`::before`, `::after`) by scanning the style sheets. Reading every
// element's pseudo-element styles instead would double a snapshot's time.
import { matches, parentOf, rootOf, shadowOf } from './dom.js';

const PSEUDO = /(?<!\\)::?(?:before|after)(?![\w-])/g;
const MEANINGFUL = /attr\(|"[^"]*[\p{L}\p{N}\p{Sc}%][^"]*"/u;
/** Matching more selectors than this costs more than it saves. */
const MAX_SELECTORS = 40;
const MAX_RESCANNED_RULES = 100;

/**
 * @typedef {object} Scan
 * @property {string[]} all The selectors of all rules that set `content`.
 * @property {string[]} meaningful The selectors of the rules whose `content` has words, numbers or prices.
 * @property {boolean} isWhole False if the scan may have missed some rules.
 */

/** @type {WeakMap<CSSStyleSheet, Scan & {count: number}>} */
const scanned = new WeakMap();
/** During a tree walk, a selector that matches every element with generated text; '' if we have no such selector. */
let generatedTextSelector = '';

/**
 * Scans the style sheets, then calls `walk` with the elements whose generated text has words, numbers or prices.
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
      // Some selectors, such as those with a namespace prefix, are valid only inside their own style sheet.
    }
  }
  generatedTextSelector =
    scan.isWhole && scan.all.length <= MAX_SELECTORS && scan.all.every(isValid) ? scan.all.join() : '';
  try {
    walk(generating);
  } finally {
    generatedTextSelector = '';
  }
}

/** @param {Element} element */
export function mayGenerateText(element) {
  if (!generatedTextSelector || matches(element, generatedTextSelector)) return true;
  // We do not scan shadow roots' style sheets, which can style the shadow tree, its host and slotted elements.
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
    for (const selector of own.all) scan.all.push(selector);
    for (const selector of own.meaningful) scan.meaningful.push(selector);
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
