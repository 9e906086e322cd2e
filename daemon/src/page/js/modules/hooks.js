// Hooks the page's timer and request APIs to report to the work tracker. Runs in the page's own world before the page's
// scripts, and leaves no global behind.
import { BACKGROUND, WorkTracker, withOwnMethods } from './work.js';

/** The longest wait for a frame callback or a stream read: off-screen frames never render, and a stream may be idle. */
const CALLBACK_TIMEOUT_MS = 100;
const BEACON_TIMEOUT_MS = 500;
const MAX_REQUEST_KEY = 500;
const WEB_SCHEME = /^(?:https?|about|blob|data|file|filesystem|javascript):/;
// Captured before the page's scripts can replace them.
const { apply } = Reflect;
const { then } = Promise.prototype;

/** @typedef {import('./work.js').Work} Work */
/** @typedef {(call: (...args: any[]) => any, args: any[], self: any) => unknown} Hook */

/** @param {string} channel The name of the daemon's binding, and of the event that it sends. */
export function entry(channel) {
  const report = Reflect.get(globalThis, channel);
  if (!Reflect.deleteProperty(globalThis, channel) || typeof report !== 'function') return;
  const tracker = new WorkTracker(report);
  const nativeSetTimeout = setTimeout.bind(window);
  addEventListener(channel, () => tracker.ignorePending());
  hookRendering(tracker, nativeSetTimeout);
  hookRequests(tracker, nativeSetTimeout);
  hookTimers(tracker);
  addEventListener('formdata', () => report('form'), true);
  navigation.addEventListener('navigate', (event) => {
    if (event.downloadRequest !== null) report('download');
    if (WEB_SCHEME.test(event.destination.url)) return;
    // For a scheme such as `tel:` the browser would show a prompt that nobody can see, and ignore all input meanwhile.
    event.preventDefault();
    report('external');
  });
  hook(HTMLElement.prototype, 'attachInternals', (call) => (report('internals'), call()));
}

/**
 * Wraps `owner[name]` in a proxy, which keeps the function's name, length and `[native code]` string.
 * @param {any} owner
 * @param {string} name
 * @param {Hook} replacement
 */
function hook(owner, name, replacement) {
  if (typeof owner[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], {
    apply: (native, self, args) =>
      replacement((...given) => apply(native, self, given.length > 0 ? given : args), args, self),
  });
}

/** The page's own frames of the current stack trace. Our frames have no URL, which is how we filter them out. */
function callSite() {
  const { stackTraceLimit } = /** @type {{stackTraceLimit?: number}} */ (Error);
  Reflect.set(Error, 'stackTraceLimit', 16);
  const stack = String(new Error().stack);
  Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  return stack
    .split('\n')
    .slice(1)
    .filter((frame) => !/<anonymous>[:)]|at async /.test(frame))
    .map((frame) => `${/[^ (]*:\d+:\d+/.exec(frame)}\n`)
    .join('');
}

/** @param {WorkTracker} tracker */
function hookTimers(tracker) {
  /** @type {Map<unknown, Work>} */
  const timers = withOwnMethods(new Map());
  for (const name of ['setTimeout', 'setInterval']) {
    hook(window, name, (call, [callback, delay, ...rest]) => {
      if (typeof callback !== 'function') return call();
      const id = call(/** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
        const work = timers.get(id) ?? BACKGROUND;
        timers.delete(id);
        return tracker.run(work, () => {
          if (name === 'setInterval') arm(() => work.site);
          return apply(callback, this, args);
        });
      }, delay, ...rest);
      const arm = (/** @type {() => string} */ siteOf) => {
        const work = tracker.start(siteOf, Number(delay) || 0);
        if (work !== BACKGROUND) timers.set(id, work);
      };
      arm(callSite);
      return id;
    });
  }
  for (const name of ['clearTimeout', 'clearInterval']) {
    hook(window, name, (call, [id]) => {
      tracker.finish(timers.get(id) ?? BACKGROUND);
      timers.delete(id);
      return call();
    });
  }
}

/**
 * @param {WorkTracker} tracker
 * @param {typeof setTimeout} nativeSetTimeout
 */
function hookRendering(tracker, nativeSetTimeout) {
  const nativeRequestFrame = requestAnimationFrame.bind(window);
  const startWithTimeout = (/** @type {() => string} */ siteOf) => {
    const work = tracker.start(siteOf, 0);
    if (work !== BACKGROUND) nativeSetTimeout(() => tracker.finish(work), CALLBACK_TIMEOUT_MS);
    return work;
  };
  for (const name of ['requestAnimationFrame', 'requestIdleCallback']) {
    hook(window, name, (call, [callback, ...rest]) => {
      if (typeof callback !== 'function') return call();
      const work = startWithTimeout(callSite);
      return call((/** @type {unknown} */ time) => tracker.run(work, () => callback(time)), ...rest);
    });
  }
  // An observer's first callback comes after the next frame, and often lazy-loads the content that is in view.
  let observing = BACKGROUND;
  for (const { prototype } of [IntersectionObserver, ResizeObserver]) {
    hook(prototype, 'observe', (call) => {
      if (!tracker.pending.has(observing)) {
        const work = (observing = startWithTimeout(() => 'observe\n'));
        if (work !== BACKGROUND) nativeRequestFrame(() => nativeSetTimeout(() => tracker.finish(work)));
      }
      return call();
    });
  }
  hook(Document.prototype, 'startViewTransition', (call) => {
    const [transition, work] = [call(), tracker.start(() => '', null)];
    const finish = () => tracker.finish(work);
    apply(then, transition.finished, [finish, finish]);
    return transition;
  });
  // React schedules its rendering through a message port.
  hook(MessagePort.prototype, 'postMessage', (call) => {
    const result = call();
    const work = tracker.start(() => 'port\n', 0);
    if (work !== BACKGROUND) nativeSetTimeout(() => tracker.finish(work));
    if (work !== BACKGROUND || !tracker.pending.has(tracker.portWork)) tracker.portWork = work;
    return result;
  });
}

/**
 * @param {WorkTracker} tracker
 * @param {typeof setTimeout} nativeSetTimeout
 */
function hookRequests(tracker, nativeSetTimeout) {
  const keyOf = (/** @type {unknown} */ url, /** @type {unknown} */ body) =>
    `${url instanceof Request ? url.url : url} ${typeof body === 'string' ? body : ''}`.slice(0, MAX_REQUEST_KEY);
  const follow = (/** @type {Promise<unknown>} */ promise, /** @type {Work} */ work) =>
    apply(then, promise, [
      (/** @type {unknown} */ value) => tracker.run(work, () => value),
      (/** @type {unknown} */ error) => tracker.run(work, () => { throw error; }),
    ]);
  hook(window, 'fetch', (call, [url, options]) => {
    const [response, work] = [call(), tracker.start(() => keyOf(url, options?.body), null)];
    // A `keepalive` request is most likely a beacon whose response nothing needs, so we wait for it only briefly.
    if (options?.keepalive) nativeSetTimeout(() => tracker.finish(work), BEACON_TIMEOUT_MS);
    return follow(response, work);
  });
  const untilEvent = (/** @type {string[]} */ types) => (/** @type {() => EventTarget} */ call) => {
    const [target, work] = [call(), tracker.start(() => 'database', null)];
    tracker.byTarget.set(target, work);
    for (const type of types) target.addEventListener(type, () => nativeSetTimeout(() => tracker.finish(work)));
    return target;
  };
  hook(IDBFactory.prototype, 'open', untilEvent(['success', 'error', 'blocked']));
  hook(IDBDatabase.prototype, 'transaction', untilEvent(['complete', 'abort']));
  for (const name of ['arrayBuffer', 'blob', 'bytes', 'formData', 'json', 'text']) {
    hook(Response.prototype, name, (call) => follow(call(), tracker.start(() => '', null)));
  }
  hook(ReadableStreamDefaultReader.prototype, 'read', (call) => {
    const work = tracker.start(() => 'read\n', 0);
    if (work !== BACKGROUND) nativeSetTimeout(() => tracker.finish(work), CALLBACK_TIMEOUT_MS);
    return follow(call(), work);
  });

  /** @type {WeakMap<XMLHttpRequest, unknown>} */
  const urls = withOwnMethods(new WeakMap());
  hook(XMLHttpRequest.prototype, 'open', (call, [, url], request) => {
    // Calling `open` again aborts the request in flight without firing `loadend`.
    tracker.finish(tracker.byTarget.get(request) ?? BACKGROUND);
    urls.set(request, url);
    return call();
  });
  hook(XMLHttpRequest.prototype, 'send', (call, [body], request) => {
    const work = tracker.start(() => keyOf(urls.get(request), body), null);
    tracker.byTarget.set(request, work);
    request.addEventListener('loadend', () => tracker.run(work, () => {}), { once: true });
    try {
      return call();
    } catch (error) {
      tracker.finish(work);
      throw error;
    }
  });
}
