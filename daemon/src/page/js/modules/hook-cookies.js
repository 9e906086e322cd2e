// Keeps a page from setting cookies faster than the browser can store them. Setting one returns at once, so a loop
// would build a queue of many seconds on the thread that every session's requests need. Runs in the page's own world.
import { apply, hook } from './hook.js';

const BATCH = 25;

/** @param {(message: string) => void} report */
export function hookCookies(report) {
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie') ?? {};
  let count = 0;
  /** @type {import('./hook.js').Hook} */
  const paced = (call) => {
    const result = call();
    if (++count % BATCH > 0) return result;
    report('cookies');
    try {
      // Reading waits until the browser has stored the cookies that were set before.
      if (cookie.get) apply(cookie.get, document, []);
    } catch {
      // A sandboxed document has no cookies to read.
    }
    return result;
  };
  hook(cookie, 'set', paced);
  Object.defineProperty(Document.prototype, 'cookie', cookie);
  // A page without HTTPS has no `CookieStore`.
  for (const name of ['set', 'delete']) hook(Reflect.get(window, 'CookieStore')?.prototype ?? {}, name, paced);
}
