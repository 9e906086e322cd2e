// Sets up the globals of an agent's script, and runs it. `worker.rs` calls `start`, and then what that returns.
/* exported start */

/**
 * @typedef {Record<string, any>} Fields
 * @typedef {{code: string, args: Fields, functions: Record<string, {tool: string, positional: string[]}>}} Job
 */

/**
 * @param {Job} job
 * @param {(message: string, awaitsAnswer: boolean) => string} exchange Sends a message to the daemon.
 */
function start({ code, args, functions }, exchange) {
  const MAX_LOGS = 100;
  const MAX_LOG_CHARS = 20_000;
  /** The engine puts this many lines before a function's body. */
  const HEADER_LINES = 2;
  /** The arguments that are given by position although they are objects. */
  const OBJECT_ARGUMENTS = ['input', 'params'];
  const { parse, stringify } = JSON;
  /** @type {Map<unknown, unknown>} Each rejected promise that nothing has caught, with its reason. */
  const uncaught = new Map();
  /** @type {WeakMap<object, string>} The code of each error that stands for a failed call. */
  const codes = new WeakMap();
  /** @type {WeakMap<object, string | undefined>} For each result, the address from before its call. */
  const urlsBefore = new WeakMap();
  /** @type {string | undefined} */
  let url;
  /** @type {{value: unknown} | {error: unknown} | undefined} */
  let outcome;
  let logCount = 0;
  /** @type {string[]} The words of the recorded inputs that `args` has replaced. */
  let replacedWords = [];

  /** @type {(value: unknown) => string} */
  const toJson = (value) => stringify(value, (_, part) => {
    if (part instanceof Promise) throw new TypeError('a promise was passed on in place of its value; await it');
    if (part instanceof Error) return { ...part, message: part.message };
    if (typeof part === 'bigint') return String(part);
    return part instanceof Map ? Object.fromEntries(part) : part instanceof Set ? [...part] : part;
  });

  /** @type {(failure: Fields) => Error} */
  const errorOf = (failure) => {
    const error = Object.assign(new Error(failure.error), failure);
    codes.set(error, failure.code);
    return error;
  };

  /** A snapshot may show a column's header in capitals that only a style gives it. */
  const anyCase = new Proxy({}, {
    get(inherited, key, row) {
      const column = Object.keys(row).find((each) => typeof key === 'string' && each.toLowerCase() === key.toLowerCase());
      return column === undefined ? Reflect.get(inherited, key, row) : row[column];
    },
  });
  const inAnyCase = (/** @type {object} */ row) => (Array.isArray(row) ? row : Object.setPrototypeOf(row, anyCase));

  /**
   * Values before the object of arguments stand for those that the tool's command takes by position.
   * @param {Job['functions'][string]} wanted
   * @param {unknown[]} given
   */
  async function call({ tool, positional }, given) {
    const isFields = (/** @type {unknown} */ value) => typeof value === 'object' && value !== null && !Array.isArray(value);
    const named = given.map((value, index) =>
      isFields(value) && !OBJECT_ARGUMENTS.includes(positional[index]) && !(value instanceof Promise)
        ? value
        : { [positional[index] ?? `argument ${index + 1}`]: value });
    const result = parse(exchange(toJson({ call: { tool, arguments: Object.assign({}, ...named) } }), true));
    if (result.success === false) throw errorOf(result);
    if (tool === 'find') return result.result;
    if (tool === 'rows') return result.result.map(inAnyCase);
    urlsBefore.set(result, url);
    url = result.url ?? result.tabs?.find((/** @type {Fields} */ tab) => tab.current)?.url ?? url;
    return result;
  }

  /**
   * A recorded script's inputs: `args`, over the values that were recorded. Null marks one that must be given.
   * @param {Fields} recorded
   */
  function inputs(recorded) {
    const all = { ...recorded, ...args };
    for (const name of Object.keys(args)) {
      if (typeof all[name] === 'number') all[name] = String(all[name]);
      if (Array.isArray(recorded[name]) && typeof all[name] === 'string') all[name] = [all[name]];
    }
    const unknown = Object.keys(args).find((name) => !Object.hasOwn(recorded, name));
    const missing = Object.keys(all).find((name) => all[name] === null);
    const replaced = Object.keys(recorded).filter((name) => stringify(all[name]) !== stringify(recorded[name]));
    replacedWords = replaced.flatMap((name) => wordsOf(String(recorded[name] ?? '')));
    const kept = Object.keys(recorded).filter((name) => !Object.hasOwn(args, name));
    const problem = [
      unknown !== undefined && `has no input ${stringify(unknown)}`,
      missing !== undefined && `needs ${missing} in args`,
      ...replaced.flatMap((name) => kept.filter((other) => repeats(recorded, other, name))
        .map((other) => `needs ${other} in args too, since that repeats the recorded ${name}`)),
    ].find(Boolean);
    if (!problem) return all;
    throw errorOf({ code: 'invalid_arguments', error: `It ${problem}. It takes: ${Object.keys(recorded).join(', ')}.` });
  }

  /**
   * Whether an input would still lead to the old record if another were replaced, as a search for a new user's name would.
   * @param {Fields} recorded
   * @param {string} kept
   * @param {string} replaced
   */
  function repeats(recorded, kept, replaced) {
    const names = Object.keys(recorded);
    const phraseOf = (/** @type {string} */ name) => ` ${wordsOf(String(recorded[name] ?? '')).join(' ')} `;
    const [own, old] = [phraseOf(kept), phraseOf(replaced)];
    if (own.trim().length < 2 || old.trim().length < 2) return false;
    if (own === old) return true;
    const earlier = names.slice(0, names.indexOf(replaced));
    if (earlier.includes(kept)) return false;
    if (!isUrl(kept)) return !isUrl(replaced) && !Array.isArray(recorded[replaced]) && old.includes(own);
    // An earlier address with the same words shows that they are the site's own, as "admin" may be.
    return own.includes(old) && !earlier.some((name) => isUrl(name) && phraseOf(name).includes(old));
  }

  /** @param {string} name An input's. */
  function isUrl(name) {
    return /^url\d*$/.test(name);
  }

  /**
   * Stops a recorded script if a step has not done what it did before. `ok` asks only that any page loads well.
   * @param {Fields} result
   * @param {{ok?: boolean, newPage?: boolean | string, otherHost?: boolean, checked?: boolean, download?: boolean}} recorded
   */
  function expect(result, { newPage, otherHost, checked, download }) {
    const pathOf = (/** @type {string | undefined} */ address) => address?.split(/[?#]/)[0];
    const hasStayed = !result.url || (!result.new_tab && pathOf(result.url) === pathOf(urlsBefore.get(result)));
    const [host, hostBefore] = [result.url, urlsBefore.get(result)].map((address) => address?.split(/[/?#]/)[2]);
    const difference = [
      result.status >= 400 && `the site answered with HTTP ${result.status}`,
      result.load_error && `the next page could not be loaded (${result.load_error})`,
      newPage && hasStayed && 'it did not lead to another page',
      typeof newPage === 'string' && !hasStayed && !isLike(result.url, newPage) && `it did not lead to ${newPage}`,
      newPage && !otherHost && hostBefore && host !== hostBefore && `it led to another host, ${host}`,
      download && !result.downloads && 'it downloaded nothing',
      checked !== undefined && result.checked !== checked && `the box is ${checked ? 'not ' : ''}checked`,
    ].find(Boolean);
    if (!difference) return result;
    const error = `The step was done, but unlike when it was recorded, ${difference}. Take a browser_snapshot.`;
    throw errorOf({ code: 'page_changed', error });
  }

  /**
   * A part of a path may differ if it is an id, which has digits, or came from an input that has been replaced.
   * @param {string} address
   * @param {string} recordedPath
   */
  function isLike(address, recordedPath) {
    const [now, then] = [address.replace(/^\w+:\/\/[^/]*|[?#].*/g, ''), recordedPath].map((path) => path.split('/'));
    const mayDiffer = (/** @type {string} */ part, /** @type {string} */ newPart) =>
      (/\d/.test(part) && /\d/.test(newPart)) || wordsOf(part).some((word) => replacedWords.includes(word));
    return now.length === then.length && then.every((part, index) => part === now[index] || mayDiffer(part, now[index]));
  }

  /** @param {string} text Plain, or escaped as in a URL. */
  function wordsOf(text) {
    try {
      text = decodeURIComponent(text);
    } catch {
      // Plain text can have a percent sign.
    }
    return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  }

  /** @param {unknown[]} values */
  function log(...values) {
    if (++logCount > MAX_LOGS + 1) return;
    const line = values.map((value) => (typeof value === 'object' ? toJson(value) : String(value))).join(' ');
    const shown = line.length > MAX_LOG_CHARS ? `[${line.length} characters]` : line;
    exchange(stringify({ log: logCount > MAX_LOGS ? '[Later lines are left out.]' : shown }), false);
  }

  /** @param {any} error */
  function describe(error) {
    const line = /<input>:(\d+)/.exec(error?.stack ?? '')?.[1];
    const message = codes.has(error) ? error.message : error instanceof Error ? String(error) : toJson(error);
    const lastLine = code.split('\n').length;
    const place = line && Math.max(Math.min(Number(line) - HEADER_LINES, lastLine), 1);
    return stringify({ failed: { message: message ?? 'undefined', code: codes.get(error), line: place } });
  }

  const tools = Object.fromEntries(Object.entries(functions).map(([name, wanted]) =>
    [name, (/** @type {unknown[]} */ ...given) => call(wanted, given)]));
  const console = { log, info: log, debug: log, warn: log, error: log };
  Object.assign(globalThis, { tools, args, console, inputs, expect });

  return {
    async run() {
      try {
        outcome = { value: await (async () => {}).constructor(code)() };
      } catch (error) {
        outcome = { error };
      }
    },
    /** @type {(promise: unknown, reason: unknown, isCaught: boolean) => void} */
    track: (promise, reason, isCaught) => void (isCaught ? uncaught.delete(promise) : uncaught.set(promise, reason)),
    /** The last message, once nothing is left to run. A call that failed unawaited fails the script too. */
    report() {
      if (outcome && 'error' in outcome) return describe(outcome.error);
      if (uncaught.size > 0) return describe([...uncaught.values()][0]);
      if (!outcome) return describe(new Error('it waits for a promise that nothing will settle'));
      try {
        return `{"done":${toJson(outcome.value) ?? 'null'}}`;
      } catch (error) {
        return describe(error);
      }
    },
  };
}
