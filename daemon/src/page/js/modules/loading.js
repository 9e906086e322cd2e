// Tells whether a page that has loaded is still waiting for its scripts to draw it.
import { boxOf, isVisible, matches, queryAll, queryIn, shownText, unclobbered } from './dom.js';

const CONTENT = 'a[href], button, input, select, textarea, iframe, embed, object, canvas, video, img, [role=button]';
const LOADING = /^(?:loading|please wait|starting|connecting|initiali[sz]ing)\b.{0,40}$/i;
/** A page with this many elements has been drawn, whatever they are. */
const MAX_SHELL_ELEMENTS = 300;

export function isUndrawn() {
  const { body, scripts } = document;
  if (!body || scripts.length === 0 || body.getElementsByTagName('*').length > MAX_SHELL_ELEMENTS) return false;
  const isShown = (/** @type {Element} */ element) => isVisible(element) && boxOf(element).width > 1;
  const isEmpty = (/** @type {Element} */ element) =>
    !shownText(element) &&
    !queryIn(element, '*').some((inner) => inner.shadowRoot || (matches(inner, CONTENT) && isShown(inner)));
  const isWaiting = (/** @type {Element} */ element) =>
    LOADING.test(shownText(element)) || element.getAttribute('aria-busy') === 'true' || isEmpty(element);
  const mains = queryAll('main, [role=main]').filter(isShown);
  if (mains.length > 0 && mains.every(isWaiting)) return true;
  const text = unclobbered(body).innerText.trim();
  if (LOADING.test(text) || body.getAttribute('aria-busy') === 'true') return true;
  const hasShadowText = queryAll('*').some((element) => element.shadowRoot?.textContent?.trim());
  const expectsMore = document.querySelector('script[src], body :not(script, style)') !== null;
  return !text && expectsMore && !hasShadowText && !queryAll(CONTENT).some(isShown);
}
