// Paces the work that a page can queue up in the browser, and reports what no event shows. Runs in the page's own
// world.
import { apply, construct, hook, nativeSetTimeout, then } from './hook.js';

/** Each of these costs the browser about as much as `PER_LOAD_REPORT` in `cost.rs`. */
const COOKIES_PER_REPORT = 25;
const TRANSACTIONS_PER_REPORT = 200;
/** It is about as many as a server accepts on one HTTP/2 connection. */
const MAX_UNANSWERED_FETCHES = 128;
/** Chromium itself refuses a process more than 2,700 requests. */
const MAX_QUEUED_FETCHES = 4096;
/** A queued request starts this often even if none is answered, since a server may hold requests open for ever. */
const RELEASE_INTERVAL_MS = 50;

/** @param {(message: string) => void} report */
export function hookLoad(report) {
  let transactions = 0;
  hook(IDBDatabase.prototype, 'transaction', (call) => {
    if (++transactions % TRANSACTIONS_PER_REPORT === 0) report('load');
    return call();
  });
  paceCookies(report);
  paceFetches();
}

/** Every session's cookies wait behind the requests that the browser has been given, so the excess waits here. */
function paceFetches() {
  const [NativePromise, NativeRequest] = [Promise, Request];
  /** @type {(() => void)[]} */
  const queue = [];
  let [unanswered, hasTimer] = [0, false];
  const answered = () => {
    if (--unanswered < MAX_UNANSWERED_FETCHES) queue.shift()?.();
  };
  const count = (/** @type {Promise<Response>} */ response) => {
    unanswered++;
    const rethrow = (/** @type {unknown} */ error) => {
      answered();
      throw error;
    };
    return apply(then, response, [(/** @type {Response} */ value) => (answered(), value), rethrow]);
  };
  const releaseOnTime = () => {
    if (hasTimer || queue.length === 0) return;
    hasTimer = true;
    nativeSetTimeout(() => {
      hasTimer = false;
      queue.shift()?.();
      releaseOnTime();
    }, RELEASE_INTERVAL_MS);
  };
  hook(window, 'fetch', (call, args) => {
    // A `keepalive` request must leave before the page does.
    if (unanswered < MAX_UNANSWERED_FETCHES || args[1]?.keepalive) return count(call());
    return new NativePromise((resolve) => {
      if (queue.length >= MAX_QUEUED_FETCHES) throw new TypeError('Failed to fetch');
      // The page may change its arguments once the call has returned, so they are read now.
      const request = construct(NativeRequest, args);
      queue.push(() => resolve(count(call(request))));
      releaseOnTime();
    });
  });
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
