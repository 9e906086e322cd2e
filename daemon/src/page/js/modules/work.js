// Decides which of a page's timers and requests are worth waiting for. Runs in the page's own world.
//
// Each piece of work records the work that started it. We wait for a piece of work unless it descends from background
// work, is a long timer, or repeats an ancestor, as polling and endless animations do.
import { apply, then } from './hook.js';

const MAX_TIMER_MS = 500;
/** A repeating timer this short drives an animation or incremental rendering. A longer one is polling. */
const FAST_TIMER_MS = 50;
/** How long we keep waiting for a fast loop that adds no elements to the page. */
const LOOP_GRACE_MS = { afterInput: 500, otherwise: 100 };
const MAX_DEPTH = 64;
/** How many microtasks after a callback still count as its work; enough for the promise chains of HTTP libraries. */
const MICROTASK_HOPS = 32;
const INPUT_EVENT = /^(?:pointer|mouse|key|focus|composition)|^(?:click|beforeinput|input|change|submit|blur)$/;
const RECURRING_EVENT = /^(?:animationiteration|timeupdate|mousemove|pointermove)$/;

/**
 * @typedef {object} Work
 * @property {number} generation Work from an earlier generation than the tracker's is background work.
 * @property {Work | null} parent
 * @property {string} site Identifies the work: a stack trace, or a request's URL and body.
 * @property {number | null} delay Null for a request.
 * @property {boolean} afterInput
 * @property {number} since When the work started or, in a fast loop, when the loop last added elements.
 * @property {number} size The page's element count at that time. Set only for work in a fast loop.
 */

/** @type {Work} */
export const BACKGROUND = { generation: -1, parent: null, site: '', delay: 0, afterInput: false, since: 0, size: 0 };

/**
 * Gives a collection its own copy of its methods, which the page may later replace on the prototype.
 * @template {object} T
 * @param {T} collection
 */
export function withOwnMethods(collection) {
  return Object.defineProperties(collection, Object.getOwnPropertyDescriptors(Object.getPrototypeOf(collection)));
}

export class WorkTracker {
  generation = 0;
  /** @type {Set<Work>} */
  pending = withOwnMethods(new Set());
  /** @type {Work | null} */
  running = null;
  /**
   * Maps an event target, such as an XMLHttpRequest, to the work whose completion its events report.
   * @type {WeakMap<object, Work>}
   */
  byTarget = withOwnMethods(new WeakMap());
  portWork = BACKGROUND;
  // Captured before the page's scripts run, since pages may replace these functions.
  queueMicrotask = queueMicrotask.bind(window);
  now = performance.now.bind(performance);
  elements = document.getElementsByTagName('*');

  /** @param {(state: string) => void} report */
  constructor(report) {
    this.report = report;
  }

  /** Treats all pending work, and any work that it starts later, as background work. */
  ignorePending() {
    this.generation++;
    this.pending.clear();
    this.report('idle');
  }

  /** Whether a timer or a rendering callback is about to run. */
  hasShortTimer() {
    let found = false;
    this.pending.forEach(({ delay }) => (found ||= delay !== null && delay <= FAST_TIMER_MS));
    return found;
  }

  /**
   * @param {() => string} siteOf Called only if needed, since capturing a stack trace is slow.
   * @param {number | null} delay
   * @returns {Work}
   */
  start(siteOf, delay) {
    try {
      const parent = this.cause();
      if (parent.generation !== this.generation || (delay ?? 0) > MAX_TIMER_MS) return BACKGROUND;
      const work = { ...parent, parent, site: siteOf(), delay, since: this.now(), size: 0 };
      if (delay === null ? isPolling(work) : this.isEndless(work, delay)) return BACKGROUND;
      if (this.pending.add(work).size === 1) this.report('busy');
      return work;
    } catch {
      // The page has broken a built-in that we rely on. The page's own call must still succeed, so do not throw.
      return BACKGROUND;
    }
  }

  /** @param {Work} work */
  finish(work) {
    if (this.pending.delete(work) && this.pending.size === 0) this.report('idle');
  }

  /**
   * Runs `callback` with `work` as the cause of anything that it or its promise chain starts, then finishes `work`.
   * @template T
   * @param {Work} work
   * @param {() => T} callback
   */
  run(work, callback) {
    this.running = work;
    try {
      return callback();
    } finally {
      let hops = MICROTASK_HOPS;
      const hop = () => {
        if (hops-- > 0) return this.queueMicrotask(hop);
        if (this.running === work) this.running = null;
        this.finish(work);
      };
      hop();
    }
  }

  /**
   * Returns a promise that settles as `promise` does, with `work` as the cause of whatever follows from that.
   * @param {Promise<unknown>} promise
   * @param {Work} work
   */
  follow(promise, work) {
    return apply(then, promise, [
      (/** @type {unknown} */ value) => this.run(work, () => value),
      (/** @type {unknown} */ error) => this.run(work, () => { throw error; }),
    ]);
  }

  /** @returns {Work} */
  cause() {
    const event = window.event?.isTrusted ? window.event : null;
    const target = event?.target;
    const root = {
      ...BACKGROUND,
      generation: this.generation,
      afterInput: event ? INPUT_EVENT.test(event.type) : false,
    };
    if (this.running) return this.running;
    if (target instanceof MessagePort) return this.portWork;
    if (target instanceof WebSocket) return this.byTarget.get(target) ?? BACKGROUND;
    if (target instanceof EventSource || target instanceof Worker) return BACKGROUND;
    if (event && RECURRING_EVENT.test(event.type)) return BACKGROUND;
    return (target && this.byTarget.get(target)) || root;
  }

  /**
   * @param {Work} work
   * @param {number} delay
   */
  isEndless(work, delay) {
    const ancestors = ancestorsOf(work);
    if (ancestors.length > MAX_DEPTH) return true;
    // A loop's first iteration has the starter's frames below the loop's own on its stack, so compare by prefix.
    const isEarlierIteration = (/** @type {Work} */ earlier) =>
      earlier.delay !== null && earlier.site.startsWith(work.site);
    if (delay > FAST_TIMER_MS) {
      const first = ancestors.findLast(
        (earlier) => isEarlierIteration(earlier) && Number(earlier.delay) > FAST_TIMER_MS,
      );
      // A timer that repeats after input is more often a few steps than polling, so it gets a grace period.
      return first !== undefined && !(work.afterInput && this.now() + delay - first.since <= LOOP_GRACE_MS.afterInput);
    }
    const slow = ancestors.findIndex((earlier) => earlier.delay === null || earlier.delay > FAST_TIMER_MS);
    const iteration = ancestors.slice(0, slow < 0 ? undefined : slow).find(isEarlierIteration);
    if (!iteration) return false;
    work.parent = iteration.parent;
    work.size = this.elements.length;
    if (work.size > iteration.size) return false;
    [work.since, work.size] = [iteration.since, iteration.size];
    return this.now() - iteration.since > (work.afterInput ? LOOP_GRACE_MS.afterInput : LOOP_GRACE_MS.otherwise);
  }
}

/** @param {Work} work */
function ancestorsOf(work) {
  const ancestors = [];
  for (let earlier = work.parent; earlier?.parent; earlier = earlier.parent) ancestors.push(earlier);
  return ancestors;
}

/**
 * Whether a request has repeated often enough to count as polling. A few identical requests may be retries, and more
 * are allowed if they differ only in a number, since those may be pages of a list.
 * @param {Work} request
 */
function isPolling(request) {
  const shapeOf = (/** @type {Work} */ { site }) => site.replace(/[\d.]+/g, '');
  const ancestors = ancestorsOf(request);
  const similar = request.site ? ancestors.filter((earlier) => shapeOf(earlier) === shapeOf(request)) : [];
  const [maxSimilar, maxSame] = request.afterInput ? [12, 4] : [5, 2];
  const same = similar.filter(({ site }) => site === request.site);
  return ancestors.length > MAX_DEPTH || similar.length >= maxSimilar || same.length >= maxSame;
}
