// Each look-up of a global on the window calls into the browser, which adds up to a fifth of a tree walk's time. So the
// bundler makes the other modules use these copies instead (esbuild's --inject).
export const {
  getComputedStyle, Element, NodeList, ShadowRoot, SVGElement, Text,
  HTMLAnchorElement, HTMLAreaElement, HTMLBodyElement, HTMLButtonElement, HTMLDetailsElement, HTMLElement,
  HTMLFormElement, HTMLHtmlElement, HTMLImageElement, HTMLInputElement, HTMLMeterElement, HTMLOListElement,
  HTMLOptGroupElement, HTMLOptionElement, HTMLProgressElement, HTMLSelectElement, HTMLSlotElement,
  HTMLTableCellElement, HTMLTextAreaElement,
} = window;
