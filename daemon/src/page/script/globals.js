// Each look-up on the window crosses into the browser, which adds up to a fifth of a walk. The modules share one scope,
// so these stand in for the globals without being imported.
export const {
  getComputedStyle, Element, NodeList, ShadowRoot, SVGElement, Text,
  HTMLAnchorElement, HTMLAreaElement, HTMLBodyElement, HTMLDetailsElement, HTMLElement, HTMLFormElement, HTMLHtmlElement,
  HTMLImageElement, HTMLInputElement, HTMLMeterElement, HTMLOListElement, HTMLOptGroupElement, HTMLOptionElement,
  HTMLProgressElement, HTMLSelectElement, HTMLSlotElement, HTMLTableCellElement, HTMLTextAreaElement,
} = window;
