// IndexedDB values as JSON, in the form that Playwright's storage state gives them. The tags `blob`, `cryptoKey` and
// `utf16`, and the kinds `view` and `f16`, are our additions for what that form cannot hold.

/** Each level of a value takes three levels of JSON, of which the daemon reads 128. */
const MAX_DEPTH = 36;
const BASE64_CHUNK = 8192;
const CONSTANTS = new Map([undefined, null, NaN, Infinity, -Infinity].map((value) => [String(value), value]));
/** @type {Record<string, string>} */
const VIEWS = {
  i8: 'Int8Array', ui8: 'Uint8Array', ui8c: 'Uint8ClampedArray', i16: 'Int16Array', ui16: 'Uint16Array',
  i32: 'Int32Array', ui32: 'Uint32Array', f16: 'Float16Array', f32: 'Float32Array', f64: 'Float64Array',
  bi64: 'BigInt64Array', bui64: 'BigUint64Array', view: 'DataView',
};

/** Thrown for a value that has no form in JSON, such as a key that the browser does not let scripts export. */
export class CannotEncode extends Error {}

/** Encodes values. Their blobs and keys are filled in once `pending` has resolved. */
export class Encoder {
  /** Whether JSON holds the current value as it is, so that the encoded form is not needed. */
  isPlain = true;
  /** About how much JSON all values so far make. */
  size = 0;
  /** @type {(() => Promise<unknown>)[]} */
  pending = [];
  /** @type {Map<object, number>} */
  ids = new Map();

  /**
   * A record's key or value, under the name that tells which form it has.
   * @param {string} name
   * @param {unknown} value
   */
  field(name, value) {
    this.isPlain = true;
    this.ids.clear();
    const encoded = this.encode(value);
    return this.isPlain ? { [name]: value } : { [`${name}Encoded`]: encoded };
  }

  /**
   * @param {any} value
   * @returns {unknown}
   */
  encode(value, depth = 0) {
    if (depth > MAX_DEPTH) throw new CannotEncode();
    this.size += 8 + (typeof value === 'string' ? value.length : (value?.byteLength ?? 0));
    if (value === null) return { v: 'null' };
    const isNumber = Number.isFinite(value) && !Object.is(value, -0);
    if (isNumber || typeof value === 'boolean' || (typeof value === 'string' && isText(value))) return value;
    const inner = (/** @type {unknown} */ item) => this.encode(item, depth + 1);
    if (!this.ids.has(value)) {
      if (Array.isArray(value)) return { id: this.number(value), a: Array.from(value, inner) };
      if (value && Object.getPrototypeOf(value) === Object.prototype) {
        return { id: this.number(value), o: Object.keys(value).map((k) => ({ k: inner(k), v: inner(value[k]) })) };
      }
    }
    this.isPlain = false;
    return this.encodeSpecial(value, inner);
  }

  /**
   * @param {any} value
   * @param {(item: unknown) => unknown} inner
   */
  encodeSpecial(value, inner) {
    if (this.ids.has(value)) return { ref: this.ids.get(value) };
    if (typeof value === 'string') return { utf16: value.split('').map((unit) => unit.charCodeAt(0)) };
    if (typeof value === 'bigint') return { bi: String(value) };
    if (typeof value !== 'object') return { v: Object.is(value, -0) ? '-0' : String(value) };
    if (value instanceof Date) return { d: value.toJSON() ?? '' };
    if (value instanceof RegExp) return { r: { p: inner(value.source), f: value.flags } };
    if (value instanceof Error) return { e: { n: value.name, m: inner(value.message), s: inner(value.stack ?? '') } };
    if (value instanceof Set) return { id: this.number(value), s: Array.from(value, inner) };
    if (value instanceof Map) {
      return { id: this.number(value), m: Array.from(value, ([k, v]) => ({ k: inner(k), v: inner(v) })) };
    }
    if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
    if (ArrayBuffer.isView(value)) {
      const k = Object.keys(VIEWS).find((kind) => VIEWS[kind] === value.constructor.name);
      return { ta: { b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)), k } };
    }
    if (value instanceof Blob) {
      const file = value instanceof File && { name: inner(value.name), lastModified: value.lastModified };
      const blob = { b: '', type: value.type, ...file };
      this.size += value.size;
      this.pending.push(async () => (blob.b = toBase64(new Uint8Array(await value.arrayBuffer()))));
      return { blob };
    }
    // `CryptoKey` is not defined on a page without HTTPS.
    if (value.constructor.name === 'CryptoKey' && value.extractable) {
      const { name, hash, namedCurve, length } = value.algorithm;
      const cryptoKey = { jwk: {}, algorithm: { name, hash, namedCurve, length }, usages: value.usages };
      this.pending.push(async () => (cryptoKey.jwk = await crypto.subtle.exportKey('jwk', value)));
      return { cryptoKey };
    }
    throw new CannotEncode();
  }

  /** @param {object} value */
  number(value) {
    return this.ids.set(value, this.ids.size + 1).size;
  }
}

/**
 * @param {any} json
 * @param {Map<number, unknown>} seen
 * @returns {Promise<any>}
 */
export async function decode(json, seen = new Map()) {
  if (json === null || typeof json !== 'object') return json;
  const inner = (/** @type {unknown} */ item) => decode(item, seen);
  if ('a' in json || 's' in json) {
    const list = 'a' in json ? /** @type {unknown[]} */ ([]) : new Set();
    seen.set(json.id, list);
    for (const item of json.a ?? json.s) {
      if (list instanceof Set) list.add(await inner(item));
      else list.push(await inner(item));
    }
    return list;
  }
  if ('o' in json || 'm' in json) {
    const table = 'o' in json ? {} : new Map();
    seen.set(json.id, table);
    for (const { k, v } of json.o ?? json.m) {
      const [key, value] = [await inner(k), await inner(v)];
      if (table instanceof Map) table.set(key, value);
      // An assignment would treat the key `__proto__` as the prototype.
      else Object.defineProperty(table, key, { value, enumerable: true });
    }
    return table;
  }
  if ('ref' in json) return seen.get(json.ref);
  if ('v' in json) return json.v === '-0' ? -0 : CONSTANTS.get(json.v);
  if ('utf16' in json) return json.utf16.map((/** @type {number} */ unit) => String.fromCharCode(unit)).join('');
  if ('bi' in json) return BigInt(json.bi);
  if ('d' in json) return new Date(json.d);
  if ('r' in json) return new RegExp(await inner(json.r.p), json.r.f);
  if ('e' in json) {
    return Object.assign(new Error(await inner(json.e.m)), { name: json.e.n, stack: await inner(json.e.s) });
  }
  if ('ab' in json) return fromBase64(json.ab.b);
  if ('ta' in json) return new (Reflect.get(globalThis, VIEWS[json.ta.k]))(fromBase64(json.ta.b));
  if ('blob' in json) {
    const { b, name, ...options } = json.blob;
    const parts = [fromBase64(b)];
    return name === undefined ? new Blob(parts, options) : new File(parts, await inner(name), options);
  }
  const { jwk, algorithm, usages } = json.cryptoKey;
  return crypto.subtle.importKey('jwk', jwk, algorithm, true, usages);
}

/**
 * Half of a surrogate pair is no text, and the daemon's strings cannot hold it.
 * @param {string} string
 */
function isText(string) {
  return !/\p{Surrogate}/u.test(string);
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  let binary = '';
  for (let at = 0; at < bytes.length; at += BASE64_CHUNK) {
    binary += String.fromCharCode(...bytes.subarray(at, at + BASE64_CHUNK));
  }
  return btoa(binary);
}

/** @param {string} text */
function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0)).buffer;
}
