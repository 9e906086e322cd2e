// Tells the ledger of the page's timers and requests. Runs in the page's own world, before its
// scripts, and leaves no global behind.
import { BACKGROUND, Ledger, pristine } from './work.js';

/** Frames out of sight are not drawn, and a stream may stay silent. */
const PATIENCE_MS = 100;
const BEACON_PATIENCE_MS = 500;
const MAX_REQUEST_KEY = 500;
const WEB_SCHEME = /^(?:https?|about|blob|data|file|filesystem|javascript):/;
// Taken before the page can replace them.
const { apply } = Reflect;
const { then } = Promise.prototype;

/** @typedef {import('./work.js').Work} Work */
/** @typedef {(call: (...args: any[]) => any, args: any[], self: any) => unknown} Hook */

/** @param {string} channel The name of the daemon's binding, and of the event that it sends. */
export function entry(channel) {
  const report = Reflect.get(globalThis, channel);
  if (!Reflect.deleteProperty(globalThis, channel) || typeof report !== 'function') return;
  const ledger = new Ledger(report);
  const after = setTimeout.bind(window);
  addEventListener(channel, () => ledger.forget());
  hookRendering(ledger, after);
  hookRequests(ledger, after);
  hookTimers(ledger);
  addEventListener('formdata', () => report('form'), true);
  navigation.addEventListener('navigate', (event) => {
    if (event.downloadRequest !== null) report('download');
    if (WEB_SCHEME.test(event.destination.url)) return;
    // The browser would put up a prompt that nobody can see, and ignore all input until it is answered.
    event.preventDefault();
    report('external');
  });
  hook(HTMLElement.prototype, 'attachInternals', (call) => (report('internals'), call()));
}

/**
 * A proxy keeps the function's name, length and native look.
 * @param {any} owner
 * @param {string} name
 * @param {Hook} replacement
 */
function hook(owner, name, replacement) {
  if (typeof owner[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], {
    apply: (native, self, args) => replacement((...given) => apply(native, self, given.length > 0 ? given : args), args, self),
  });
}

/** The page's own frames on the stack. Ours have no URL. */
function callSite() {
  const { stackTraceLimit } = /** @type {{stackTraceLimit?: number}} */ (Error);
  Reflect.set(Error, 'stackTraceLimit', 16);
  const stack = String(new Error().stack);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  return stack.split('\n').slice(1).filter((frame) => !/<anonymous>[:)]|at async /.test(frame)).map((frame) => `${/[^ (]*:\d+:\d+/.exec(frame)}\n`).join('');
}

/** @param {Ledger} ledger */
function hookTimers(ledger) {
  /** @type {Map<unknown, Work>} */
  const timers = pristine(new Map());
  for (const name of ['setTimeout', 'setInterval']) {
    hook(window, name, (call, [callback, delay, ...rest]) => {
      if (typeof callback !== 'function') return call();
      const id = call(/** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
        const work = timers.get(id) ?? BACKGROUND;
        timers.delete(id);
        return ledger.run(work, () => {
          if (name === 'setInterval') arm(() => work.site);
          return apply(callback, this, args);
        });
      }, delay, ...rest);
      const arm = (/** @type {() => string} */ siteOf) => {
        const work = ledger.start(siteOf, Number(delay) || 0);
        if (work !== BACKGROUND) timers.set(id, work);
      };
      arm(callSite);
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    hook(window, name, (call, [id]) => {
      ledger.finish(timers.get(id) ?? BACKGROUND);
      timers.delete(id);
      return call();
    });
  }
}

/**
 * @param {Ledger} ledger
 * @param {typeof setTimeout} after
 */
function hookRendering(ledger, after) {
  const beforeFrame = requestAnimationFrame.bind(window);
  const startBriefly = (/** @type {() => string} */ siteOf) => {
    const work = ledger.start(siteOf, 0);
    if (work !== BACKGROUND) after(() => ledger.finish(work), PATIENCE_MS);
    return work;
  };
  for (const name of ['requestAnimationFrame', 'requestIdleCallback']) {
    hook(window, name, (call, [callback, ...rest]) => {
      if (typeof callback !== 'function') return call();
      const work = startBriefly(callSite);
      return call((/** @type {unknown} */ time) => ledger.run(work, () => callback(time)), ...rest);
    });
  }
  // An observer's first report comes after the next frame, and often loads what is in view.
  let observing = BACKGROUND;
  for (const { prototype } of [IntersectionObserver, ResizeObserver]) {
    hook(prototype, 'observe', (call) => {
      if (!ledger.pending.has(observing)) {
        const work = (observing = startBriefly(() => 'observe\n'));
        if (work !== BACKGROUND) beforeFrame(() => after(() => ledger.finish(work)));
      }
      return call();
    });
  }
  hook(Document.prototype, 'startViewTransition', (call) => {
    const [transition, work] = [call(), ledger.start(() => '', null)];
    const finish = () => ledger.finish(work);
    apply(then, transition.finished, [finish, finish]);
    return transition;
  });
  // React schedules its rendering through a message port.
  hook(MessagePort.prototype, 'postMessage', (call) => {
    const result = call();
    const work = ledger.start(() => 'port\n', 0);
    if (work !== BACKGROUND) after(() => ledger.finish(work));
    if (work !== BACKGROUND || !ledger.pending.has(ledger.portWork)) ledger.portWork = work;
    return result;
  });
}

/**
 * @param {Ledger} ledger
 * @param {typeof setTimeout} after
 */
function hookRequests(ledger, after) {
  const keyOf = (/** @type {unknown} */ url, /** @type {unknown} */ body) =>
    `${url instanceof Request ? url.url : url} ${typeof body === 'string' ? body : ''}`.slice(0, MAX_REQUEST_KEY);
  const follow = (/** @type {Promise<unknown>} */ promise, /** @type {Work} */ work) =>
    apply(then, promise, [
      (/** @type {unknown} */ value) => ledger.run(work, () => value),
      (/** @type {unknown} */ error) => ledger.run(work, () => { throw error; }),
    ]);
  hook(window, 'fetch', (call, [url, options]) => {
    const [response, work] = [call(), ledger.start(() => keyOf(url, options?.body), null)];
    // It is most likely a beacon, whose answer nothing needs.
    if (options?.keepalive) after(() => ledger.finish(work), BEACON_PATIENCE_MS);
    return follow(response, work);
  });
  const untilEvent = (/** @type {string[]} */ types) => (/** @type {() => EventTarget} */ call) => {
    const [target, work] = [call(), ledger.start(() => 'database', null)];
    ledger.byTarget.set(target, work);
    for (const type of types) target.addEventListener(type, () => after(() => ledger.finish(work)));
    return target;
  };
  hook(IDBFactory.prototype, 'open', untilEvent(['success', 'error', 'blocked']));
  hook(IDBDatabase.prototype, 'transaction', untilEvent(['complete', 'abort']));
  for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
    hook(Response.prototype, name, (call) => follow(call(), ledger.start(() => '', null)));
  }
  hook(ReadableStreamDefaultReader.prototype, 'read', (call) => {
    const work = ledger.start(() => 'read\n', 0);
    if (work !== BACKGROUND) after(() => ledger.finish(work), PATIENCE_MS);
    return follow(call(), work);
  });

  /** @type {WeakMap<XMLHttpRequest, unknown>} */
  const urls = pristine(new WeakMap());
  hook(XMLHttpRequest.prototype, 'open', (call, [, url], request) => {
    // Opening again drops the request under way without a `loadend`.
    ledger.finish(ledger.byTarget.get(request) ?? BACKGROUND);
    urls.set(request, url);
    return call();
  });
  hook(XMLHttpRequest.prototype, 'send', (call, [body], request) => {
    const work = ledger.start(() => keyOf(urls.get(request), body), null);
    ledger.byTarget.set(request, work);
    request.addEventListener('loadend', () => ledger.run(work, () => {}), { once: true });
    try {
      return call();
    } catch (error) {
      ledger.finish(work);
      throw error;
    }
  });
}
