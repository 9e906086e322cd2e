// Copies an origin's IndexedDB databases out of the browser, and back in. It is a bundle of its own, since most pages
// never need it.
import { CannotEncode, Encoder, decode } from './stored-values.js';

const MAX_DATABASES = 100;

/**
 * @typedef {{keyPath?: string, keyPathArray?: string[]}} KeyPath
 * @typedef {KeyPath & {name: string, unique: boolean, multiEntry: boolean}} Index
 * @typedef {KeyPath & {name: string, autoIncrement: boolean, indexes: Index[], records: Record<string, unknown>[]}} Store
 * @typedef {{name: string, version: number, stores: Store[]}} Database
 * @typedef {{name: string, version: number, stores: string[], isWhole: boolean}} Known What the daemon need not be sent.
 */

/**
 * Lists the origin's databases, each with its contents unless those are known or too large.
 * @param {Known[]} known
 * @param {number} room How much JSON all of them together may make.
 * @param {number} maxSize How much one of them may make.
 */
async function read(known, room, maxSize) {
  const readings = [];
  for (const { name = '', version } of (await indexedDB.databases()).slice(0, MAX_DATABASES)) {
    const same = known.find((database) => database.name === name && database.version === version);
    const copy = new Copy(Math.min(room, maxSize));
    const database = same?.isWhole ? undefined : await copy.database(name, same?.stores ?? []);
    room -= database ? copy.size : 0;
    readings.push({ name, version, database, isTooLarge: copy.isTooLarge(), omitted: copy.omitted });
  }
  return JSON.stringify(readings);
}

/** One reading of one database. */
class Copy {
  size = 0;
  /** How many records have no form in JSON. */
  omitted = 0;
  /** @type {Encoder['pending']} */
  pending = [];

  /** @param {number} maxSize */
  constructor(maxSize) {
    this.maxSize = maxSize;
  }

  isTooLarge() {
    return this.size > this.maxSize;
  }

  /**
   * @param {string} name
   * @param {string[]} knownStores These are listed without their records.
   * @returns {Promise<Database | undefined>}
   */
  async database(name, knownStores) {
    const opening = indexedDB.open(name);
    // The page has just deleted the database, and opening it would make it again.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    const database = await outcomeOf(opening);
    const names = [...database.objectStoreNames];
    // One transaction makes the stores agree with each other. It still finishes after `close`, which is called at
    // once so that the page's next upgrade need not wait for us.
    const transaction = names.length > 0 ? database.transaction(names) : undefined;
    database.close();
    const copying = names.map((store) => transaction && this.store(transaction.objectStore(store), knownStores));
    const stores = /** @type {Store[]} */ (await Promise.all(copying));
    if (this.isTooLarge()) return undefined;
    await Promise.all(this.pending.map((fill) => fill()));
    return { name, version: database.version, stores };
  }

  /**
   * @param {IDBObjectStore} store
   * @param {string[]} knownStores
   */
  async store(store, knownStores) {
    const indexes = Array.from(store.indexNames, (name) => {
      const { unique, multiEntry, keyPath } = store.index(name);
      return { name, unique, multiEntry, ...describeKeyPath(keyPath) };
    });
    const { name, autoIncrement, keyPath } = store;
    const [records, request] = [/** @type {Store['records']} */ ([]), !knownStores.includes(name) && store.openCursor()];
    for (let cursor; request && (cursor = await outcomeOf(request)) && !this.isTooLarge(); cursor.continue()) {
      try {
        records.push({ ...(keyPath === null && this.field('key', cursor.key)), ...this.field('value', cursor.value) });
      } catch (error) {
        if (!(error instanceof CannotEncode)) throw error;
        this.omitted += 1;
      }
    }
    return { name, autoIncrement, ...describeKeyPath(keyPath), indexes, records };
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  field(name, value) {
    const encoder = new Encoder();
    const encoded = encoder.encode(value);
    this.size += encoder.size;
    this.pending.push(...encoder.pending);
    return encoder.isPlain ? { [name]: value } : { [`${name}Encoded`]: encoded };
  }
}

/**
 * Creates the database in an origin that does not have it, whole or not at all. Returns whether it did.
 * @param {string} json A `Database`.
 */
async function write(json) {
  const { name, version, stores } = /** @type {Database} */ (JSON.parse(json));
  const field = (/** @type {Store['records'][0]} */ record, /** @type {string} */ part) =>
    `${part}Encoded` in record ? decode(record[`${part}Encoded`]) : record[part];
  const entriesOf = (/** @type {Store} */ { records }) =>
    Promise.all(records.map(async (record) => [await field(record, 'value'), await field(record, 'key')]));
  try {
    const entries = await Promise.all(stores.map(entriesOf));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      try {
        stores.forEach((store, at) => fillStore(opening.result, store, entries[at]));
      } catch {
        opening.transaction?.abort();
      }
    };
    (await outcomeOf(opening)).close();
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {IDBDatabase} database
 * @param {Store} description
 * @param {any[][]} entries Each record's value and key.
 */
function fillStore(database, { name, autoIncrement, keyPath, keyPathArray, indexes }, entries) {
  const store = database.createObjectStore(name, { autoIncrement, keyPath: keyPathArray ?? keyPath });
  for (const index of indexes) store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
  for (const [value, key] of entries) store.put(value, key);
}

/** @param {string | string[] | null} keyPath */
function describeKeyPath(keyPath) {
  return Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcomeOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export const entry = { read, write };
