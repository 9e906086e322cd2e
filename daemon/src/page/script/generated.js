// Which elements a style sheet gives words or prices to. Asking each element would double a snapshot's time.

const PSEUDO = /::?(?:before|after)/g;
const MEANINGFUL = /attr\(|"[^"]*[\p{L}\p{N}\p{Sc}%][^"]*"/u;

/** @type {WeakMap<CSSStyleSheet, {count: number, selectors: string[]}>} */
const scanned = new WeakMap();

export function elementsWithGeneratedText() {
  /** @type {Set<Element>} */
  const found = new Set();
  for (const sheet of [...document.styleSheets, ...document.adoptedStyleSheets]) {
    try {
      const count = sheet.cssRules.length;
      if (scanned.get(sheet)?.count !== count) scanned.set(sheet, { count, selectors: selectorsIn(sheet.cssRules) });
      for (const selector of scanned.get(sheet)?.selectors ?? []) {
        for (const element of document.querySelectorAll(selector)) found.add(element);
      }
    } catch {
      // A sheet from another origin cannot be read.
    }
  }
  return found;
}

/**
 * @param {CSSRuleList} rules
 * @returns {string[]}
 */
function selectorsIn(rules) {
  return [...rules].flatMap((rule) => {
    if (!(rule instanceof CSSStyleRule)) return rule instanceof CSSGroupingRule ? selectorsIn(rule.cssRules) : [];
    return MEANINGFUL.test(rule.style.content) ? [rule.selectorText.replace(PSEUDO, ':is(*)')] : [];
  });
}
