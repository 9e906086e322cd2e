// Hooks the page's timer and request APIs to report to the work tracker. Runs in the page's own world before the page's
// scripts, and leaves no global behind.
import { hookClipboard } from './hook-clipboard.js';
import { hookDelegation } from './hook-delegation.js';
import { hookFiles } from './hook-files.js';
import { hookKeys } from './hook-keys.js';
import { hookListeners } from './hook-listeners.js';
import { hookLoad } from './hook-load.js';
import { hookSockets } from './hook-sockets.js';
import { Channel, apply, hook, nativeSetTimeout, then } from './hook.js';
import { BACKGROUND, WorkTracker, withOwnMethods } from './work.js';

/** The longest wait for a frame callback or a stream read: off-screen frames never render, and a stream may be idle. */
const CALLBACK_TIMEOUT_MS = 100;
const BEACON_TIMEOUT_MS = 500;
const MAX_REQUEST_KEY = 500;
const WEB_SCHEME = /^(?:https?|about|blob|data|file|filesystem|javascript):/;

/** @typedef {import('./work.js').Work} Work */

/** @param {string} name The name of the daemon's binding, with which the names of our events begin too. */
export function entry(name) {
  const report = Reflect.get(globalThis, name);
  if (!Reflect.deleteProperty(globalThis, name) || typeof report !== 'function') return;
  const [tracker, channel] = [new WorkTracker(report), new Channel(name)];
  channel.on('ignore-work', () => tracker.ignorePending());
  channel.on('work', () => tracker.pending.size > 0 && channel.send(window, 'work-answer', ''));
  // This comes first, so that the tracker counts a queued request as work.
  hookLoad(report);
  hookRendering(tracker);
  hookRequests(tracker);
  hookTimers(tracker);
  hookSockets(tracker);
  hookClipboard(tracker, channel);
  hookFiles(tracker, channel);
  hookKeys(tracker, channel);
  hookDelegation(channel, hookListeners(channel));
  addEventListener('formdata', () => report('form'), true);
  navigation.addEventListener('navigate', (event) => {
    if (event.downloadRequest !== null) report('download');
    if (WEB_SCHEME.test(event.destination.url)) return;
    // For a scheme such as `tel:` the browser would show a prompt that nobody can see, and ignore all input meanwhile.
    event.preventDefault();
    report('external');
  });
  let usesDatabases = false;
  for (const name of ['open', 'deleteDatabase']) {
    hook(IDBFactory.prototype, name, (call) => {
      if (!usesDatabases) report('database');
      usesDatabases = true;
      return call();
    });
  }
  hook(HTMLElement.prototype, 'attachInternals', (call) => (report('internals'), call()));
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

/** @param {WorkTracker} tracker */
function hookRendering(tracker) {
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

/** @param {WorkTracker} tracker */
function hookRequests(tracker) {
  const keyOf = (/** @type {unknown} */ url, /** @type {unknown} */ body) =>
    `${url instanceof Request ? url.url : url} ${typeof body === 'string' ? body : ''}`.slice(0, MAX_REQUEST_KEY);
  hook(window, 'fetch', (call, [url, options]) => {
    const [response, work] = [call(), tracker.start(() => keyOf(url, options?.body), null)];
    // A `keepalive` request is most likely a beacon whose response nothing needs, so we wait for it only briefly.
    if (options?.keepalive) nativeSetTimeout(() => tracker.finish(work), BEACON_TIMEOUT_MS);
    return tracker.follow(response, work);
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
    hook(Response.prototype, name, (call) => tracker.follow(call(), tracker.start(() => '', null)));
  }
  hook(ReadableStreamDefaultReader.prototype, 'read', (call) => {
    const work = tracker.start(() => 'read\n', 0);
    if (work !== BACKGROUND) nativeSetTimeout(() => tracker.finish(work), CALLBACK_TIMEOUT_MS);
    return tracker.follow(call(), work);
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
