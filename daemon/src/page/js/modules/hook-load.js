// Reports the work that a page makes for the browser and that no event shows. Runs in the page's own world.
import { apply, hook } from './hook.js';

/** Each of these costs the browser about as much as `PER_LOAD_REPORT` in `cost.rs`. */
const COOKIES_PER_REPORT = 25;
const TRANSACTIONS_PER_REPORT = 200;

/** @param {(message: string) => void} report */
export function hookLoad(report) {
  let transactions = 0;
  hook(IDBDatabase.prototype, 'transaction', (call) => {
    if (++transactions % TRANSACTIONS_PER_REPORT === 0) report('load');
    return call();
  });
  paceCookies(report);
}

/**
 * Setting a cookie returns at once, so a loop would build a queue of many seconds on the thread that every session's
 * requests need.
 * @param {(message: string) => void} report
 */
function paceCookies(report) {
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, 'cookie') ?? {};
  let count = 0;
  /** @type {import('./hook.js').Hook} */
  const paced = (call) => {
    const result = call();
    if (++count % COOKIES_PER_REPORT > 0) return result;
    report('load');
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
