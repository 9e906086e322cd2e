// What the hooks in the page's own world share. Built-ins are captured here before the page's scripts can replace them.

export const { apply, construct } = Reflect;
export const { then } = Promise.prototype;
export const { stringify } = JSON;
export const nativeSetTimeout = setTimeout.bind(window);
const { addEventListener, dispatchEvent } = EventTarget.prototype;
const { preventDefault } = Event.prototype;
const NativeCustomEvent = CustomEvent;
const readDetail = /** @type {() => string} */ (Object.getOwnPropertyDescriptor(CustomEvent.prototype, 'detail')?.get);

/** @typedef {(call: (...args: any[]) => any, args: any[], self: any) => unknown} Hook */

/**
 * Wraps `owner[name]` in a proxy, which keeps the function's name, length and `[native code]` string.
 * @param {any} owner
 * @param {string} name
 * @param {Hook} replacement
 */
export function hook(owner, name, replacement) {
  if (typeof owner[name] !== 'function') return;
  owner[name] = new Proxy(owner[name], {
    apply: (native, self, args) =>
      replacement((...given) => apply(native, self, given.length > 0 ? given : args), args, self),
  });
}

/**
 * Like `hook`, for a property's getter.
 * @param {object} owner
 * @param {string} name
 * @param {Hook} replacement
 */
export function hookGetter(owner, name, replacement) {
  const descriptor = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  hook(descriptor, 'get', replacement);
  Object.defineProperty(owner, name, descriptor);
}

/** The page's end of the events that `channel.js` sends and receives in our isolated world. */
export class Channel {
  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /**
   * @param {string} topic
   * @param {(detail: string) => void} handle
   */
  on(topic, handle) {
    const listener = (/** @type {Event} */ event) => {
      apply(preventDefault, event, []);
      try {
        handle(apply(readDetail, event, []));
      } catch {
        // The page has broken a built-in that we rely on. An error of ours must not show up among its own.
      }
    };
    apply(addEventListener, window, [`${this.name}:${topic}`, listener]);
  }

  /**
   * @param {EventTarget} target The worlds share no objects, so the event's target is how we pass an element.
   * @param {string} topic
   * @param {string} detail
   * @returns {boolean} False if a listener said no.
   */
  send(target, topic, detail) {
    const options = { detail, composed: true, cancelable: true };
    return apply(dispatchEvent, target, [new NativeCustomEvent(`${this.name}:${topic}`, options)]);
  }
}
