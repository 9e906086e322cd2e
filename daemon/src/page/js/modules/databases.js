// Copies an origin's IndexedDB databases out of the browser, and back in. It is a bundle of its own, since most pages
// never need it.
import { CannotEncode, Encoder, decode } from './stored-values.js';

const MAX_DATABASES = 100;
/** Reading more would hold up the call, and the page's own writes, for too long. */
const MAX_RECORDS = 10_000;

/**
 * @typedef {{keyPath?: string, keyPathArray?: string[]}} KeyPath
 * @typedef {KeyPath & {name: string, unique: boolean, multiEntry: boolean}} Index
 * @typedef {Record<string, unknown>} Entry
 * @typedef {KeyPath & {name: string, autoIncrement: boolean, indexes: Index[], records: Entry[]}} Store
 * @typedef {{name: string, version: number, stores: Store[]}} Database
 * @typedef {{name: string, version: number, stores: string[], isWhole: boolean}} Known What the daemon has already.
 */

/**
 * Lists the origin's databases, each with its contents unless those are known.
 * @param {Known[]} known
 * @param {number} maxStoreSize How much JSON one store may make.
 * @param {number} smallSize How much one store may make when there is no room left.
 * @param {number} room How much all of them together may make.
 */
async function read(known, maxStoreSize, smallSize, room) {
  const readings = [];
  for (const { name = '', version } of (await indexedDB.databases()).slice(0, MAX_DATABASES)) {
    const same = known.find((database) => database.name === name && database.version === version);
    const copy = new Copy(maxStoreSize, smallSize, room);
    const database = same?.isWhole ? undefined : await copy.database(name, same?.stores ?? []);
    readings.push({ name, database, oversized: copy.oversized, omitsRecords: copy.omitsRecords });
    ({ room } = copy);
  }
  return JSON.stringify(readings);
}

/** One reading of one database. */
class Copy {
  /** @type {string[]} The stores that are listed without their records, for their size. */
  oversized = [];
  /** Whether some record has no form in JSON. */
  omitsRecords = false;

  /**
   * @param {number} maxStoreSize
   * @param {number} smallSize
   * @param {number} room
   */
  constructor(maxStoreSize, smallSize, room) {
    this.smallSize = smallSize;
    this.maxStoreSize = maxStoreSize;
    this.room = room;
  }

  /**
   * @param {string} name
   * @param {string[]} knownStores These are listed without their records.
   * @returns {Promise<Database>}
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
    const records = knownStores.includes(name) ? [] : await this.records(store);
    if (!records) this.oversized.push(name);
    return { name, autoIncrement, ...describeKeyPath(keyPath), indexes, records: records ?? [] };
  }

  /**
   * Returns undefined if they are too many or too large.
   * @param {IDBObjectStore} store
   */
  async records(store) {
    if ((await outcomeOf(store.count())) > MAX_RECORDS) return undefined;
    const [records, request, encoder] = [/** @type {Entry[]} */ ([]), store.openCursor(), new Encoder()];
    for (let cursor; (cursor = await outcomeOf(request)); cursor.continue()) {
      try {
        const key = store.keyPath === null && encoder.field('key', cursor.key);
        records.push({ ...key, ...encoder.field('value', cursor.value) });
      } catch (error) {
        if (!(error instanceof CannotEncode)) throw error;
        this.omitsRecords = true;
      }
      if (encoder.size > Math.min(this.maxStoreSize, Math.max(this.room, this.smallSize))) return undefined;
    }
    this.room -= encoder.size;
    await Promise.all(encoder.pending.map((fill) => fill()));
    return records;
  }
}

/**
 * Creates the database in an origin that does not have it, whole or not at all. Returns whether it did.
 * @param {string} json A `Database`.
 */
async function write(json) {
  const { name, version, stores } = /** @type {Database} */ (JSON.parse(json));
  const field = (/** @type {Entry} */ record, /** @type {string} */ part) =>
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
  // Two sessions' records may clash in a unique index. Only the later one is then dropped, and not the database.
  for (const [value, key] of entries) store.put(value, key).onerror = (event) => event.preventDefault();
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
