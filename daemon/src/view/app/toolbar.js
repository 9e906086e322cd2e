// The tabs, the address, and back, forward and reload.
import { byId, make } from './dom.js';

const HISTORY = /** @type {const} */ (['back', 'forward', 'reload']);

export class Toolbar {
  #address = byId('address', HTMLInputElement);
  #url = '';
  #shownTabs = '';

  /** @param {import('./connection.js').Connection} connection */
  constructor(connection) {
    /** @param {Destination} to */
    this.go = (to) => void connection.send({ type: 'navigate', to });
    for (const name of HISTORY) byId(name).addEventListener('click', () => this.go({ name }));
    byId('toolbar').addEventListener('submit', (event) => {
      event.preventDefault();
      if (this.#address.readOnly || !this.#address.value.trim()) return;
      this.go({ name: 'open', url: this.#address.value });
      byId('keys').focus({ preventScroll: true });
    });
    this.#address.addEventListener('focus', () => this.#address.select());
    this.#address.addEventListener('blur', () => (this.#address.value = this.#url));
  }

  /**
   * @param {PageOverview} page
   * @param {boolean} hasControl
   */
  show({ tabs, canGoBack, canGoForward, isLoading }, hasControl) {
    const isBeingEdited = document.activeElement === this.#address && this.#address.value !== this.#url;
    this.#url = tabs.find((tab) => tab.isCurrent)?.url ?? '';
    if (!isBeingEdited && this.#address.value !== this.#url) this.#address.value = this.#url;
    this.#address.readOnly = !hasControl;
    const isPossible = { back: canGoBack, forward: canGoForward, reload: tabs.length > 0 };
    for (const name of HISTORY) byId(name, HTMLButtonElement).disabled = !hasControl || !isPossible[name];
    byId('toolbar').ariaBusy = String(isLoading);
    this.#showTabs(tabs, hasControl);
  }

  /**
   * @param {PageOverview['tabs']} tabs
   * @param {boolean} hasControl
   */
  #showTabs(tabs, hasControl) {
    const shown = JSON.stringify([tabs, hasControl]);
    if (shown === this.#shownTabs) return;
    this.#shownTabs = shown;
    const focused = document.activeElement?.id;
    const items = tabs.map(({ number: tab, title, url, isCurrent }) => {
      const name = title || url;
      const switcher = make('button', { id: `tab-${tab}`, className: 'one-line', title: url, dir: 'auto' }, name);
      [switcher.ariaCurrent, switcher.disabled] = [String(isCurrent), !hasControl];
      switcher.onclick = () => this.go({ name: 'switch_tab', tab });
      const closer = make('button', { id: `close-${tab}`, className: 'icon', ariaLabel: `Close ${name}` }, '×');
      closer.hidden = !hasControl || tabs.length < 2;
      closer.onclick = () => this.go({ name: 'close_tab', tab });
      return make('li', {}, switcher, closer);
    });
    byId('tabs').replaceChildren(...items);
    if (focused && /^(?:tab|close)-/.test(focused)) document.getElementById(focused)?.focus();
  }
}
