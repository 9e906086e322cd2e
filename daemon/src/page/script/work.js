// Which of a page's timers and requests are worth waiting for. Runs in the page's own world.
//
// Each piece of work remembers the work that started it. It counts unless it descends from
// background work, is a long timer, or closes a loop, as polling and endless animations do.

const LONGEST_TIMER_MS = 500;
/** A timer this short drives an animation or renders in slices; a longer one that repeats is polling. */
const FAST_MS = 50;
/** How long a fast loop is waited for while it adds nothing to the page. */
const LOOP_GRACE_MS = { afterInput: 500, otherwise: 100 };
const MAX_DEPTH = 64;
/** Enough for the promise chains of HTTP libraries. */
const MICROTASK_HOPS = 32;
const INPUT_EVENT = /^(?:pointer|mouse|key|focus|composition)|^(?:click|beforeinput|input|change|submit|blur)$/;
const RECURRING_EVENT = /^(?:animationiteration|timeupdate|mousemove|pointermove)$/;

/**
 * @typedef {object} Work
 * @property {number} era Work of an earlier era is background.
 * @property {Work | null} parent
 * @property {string} site Where it was started: a stack, or a request's address.
 * @property {number | null} delay Null for a request.
 * @property {boolean} afterInput
 * @property {number} since When its loop last made progress.
 * @property {number} size The number of elements at that time, once it is in a loop.
 */

/** @type {Work} */
export const BACKGROUND = { era: -1, parent: null, site: '', delay: 0, afterInput: false, since: 0, size: 0 };

/**
 * Gives a collection its own copy of its methods, which the page may later replace on the prototype.
 * @template {object} T
 * @param {T} collection
 */
export function pristine(collection) {
  return Object.defineProperties(collection, Object.getOwnPropertyDescriptors(Object.getPrototypeOf(collection)));
}

export class Ledger {
  era = 0;
  /** @type {Set<Work>} */
  pending = pristine(new Set());
  /** @type {Work | null} */
  running = null;
  /**
   * The work whose end an object's events announce.
   * @type {WeakMap<object, Work>}
   */
  byTarget = pristine(new WeakMap());
  portWork = BACKGROUND;
  // Taken now, since pages replace these.
  later = queueMicrotask.bind(window);
  now = performance.now.bind(performance);
  elements = document.getElementsByTagName('*');

  /** @param {(state: string) => void} report */
  constructor(report) {
    this.report = report;
  }

  /** From now on, everything that is under way is background. */
  forget() {
    this.era++;
    this.pending.clear();
    this.report('idle');
  }

  /**
   * @param {() => string} siteOf Called only if needed, since stacks are costly.
   * @param {number | null} delay
   * @returns {Work}
   */
  start(siteOf, delay) {
    try {
      const parent = this.cause();
      if (parent.era !== this.era || (delay ?? 0) > LONGEST_TIMER_MS) return BACKGROUND;
      const work = { ...parent, parent, site: siteOf(), delay, since: this.now(), size: 0 };
      if (delay === null ? isPolling(work) : this.isEndless(work, delay)) return BACKGROUND;
      if (this.pending.add(work).size === 1) this.report('busy');
      return work;
    } catch {
      // The page has broken something that we use. Its own call must still go through.
      return BACKGROUND;
    }
  }

  /** @param {Work} work */
  finish(work) {
    if (this.pending.delete(work) && this.pending.size === 0) this.report('idle');
  }

  /**
   * Makes `work` the cause of what its callback and the promises behind it start, then finishes it.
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
        if (hops-- > 0) return this.later(hop);
        if (this.running === work) this.running = null;
        this.finish(work);
      };
      hop();
    }
  }

  /** @returns {Work} */
  cause() {
    const event = window.event?.isTrusted ? window.event : null;
    const target = event?.target;
    const root = { ...BACKGROUND, era: this.era, afterInput: event ? INPUT_EVENT.test(event.type) : false };
    if (this.running) return this.running;
    if (target instanceof MessagePort) return this.portWork;
    if (target instanceof WebSocket || target instanceof EventSource || target instanceof Worker) return BACKGROUND;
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
    // A first round has the loop's own frames on its stack, and below them those of whoever began it.
    const isEarlierRound = (/** @type {Work} */ earlier) => earlier.delay !== null && earlier.site.startsWith(work.site);
    if (delay > FAST_MS) {
      const first = ancestors.findLast((earlier) => isEarlierRound(earlier) && Number(earlier.delay) > FAST_MS);
      // What follows input is more often a few steps than polling.
      return first !== undefined && !(work.afterInput && this.now() + delay - first.since <= LOOP_GRACE_MS.afterInput);
    }
    const slow = ancestors.findIndex((earlier) => earlier.delay === null || earlier.delay > FAST_MS);
    const round = ancestors.slice(0, slow < 0 ? undefined : slow).find(isEarlierRound);
    if (!round) return false;
    work.parent = round.parent;
    work.size = this.elements.length;
    if (work.size > round.size) return false;
    [work.since, work.size] = [round.since, round.size];
    return this.now() - round.since > (work.afterInput ? LOOP_GRACE_MS.afterInput : LOOP_GRACE_MS.otherwise);
  }
}

/** @param {Work} work */
function ancestorsOf(work) {
  const ancestors = [];
  for (let earlier = work.parent; earlier?.parent; earlier = earlier.parent) ancestors.push(earlier);
  return ancestors;
}

/**
 * A few repeats of a request may be retries. Requests that differ only in a number may be pages of a
 * list, or polls with a timestamp.
 * @param {Work} request
 */
function isPolling(request) {
  const shapeOf = (/** @type {Work} */ { site }) => site.replace(/[\d.]+/g, '');
  const ancestors = ancestorsOf(request);
  const alike = request.site ? ancestors.filter((earlier) => shapeOf(earlier) === shapeOf(request)) : [];
  const [maxAlike, maxSame] = request.afterInput ? [12, 4] : [5, 2];
  const same = alike.filter(({ site }) => site === request.site);
  return ancestors.length > MAX_DEPTH || alike.length >= maxAlike || same.length >= maxSame;
}
