// Treats a message on a WebSocket as a request, since some applications do all their work over one. Runs in the page's
// own world.
import { construct, hook, nativeSetTimeout } from './hook.js';
import { BACKGROUND } from './work.js';

/** Nothing says whether a message will be answered, or which answer is the last, so these times decide. */
const FIRST_ANSWER_MS = 400;
const NEXT_ANSWER_MS = 150;
/** A socket that streams for this long is a feed, which we stop waiting for. */
const MAX_EXCHANGE_MS = 1500;

/** @param {import('./work.js').WorkTracker} tracker */
export function hookSockets(tracker) {
  /** @type {(socket: WebSocket, work: import('./work.js').Work) => void} */
  const end = (socket, work) => {
    if (tracker.byTarget.get(socket) === work) tracker.byTarget.delete(socket);
    tracker.finish(work);
  };
  window.WebSocket = new Proxy(WebSocket, {
    construct(native, args, subclass) {
      const [socket, work] = [construct(native, args, subclass), tracker.start(() => 'connect', null)];
      if (work === BACKGROUND) return socket;
      tracker.byTarget.set(socket, work);
      const finish = () => end(socket, work);
      // The page's own listeners run after ours, and what they send must still count as this work's.
      socket.addEventListener('open', () => nativeSetTimeout(finish));
      socket.addEventListener('close', finish);
      nativeSetTimeout(finish, MAX_EXCHANGE_MS);
      return socket;
    },
  });
  WebSocket.prototype.constructor = WebSocket;
  hook(WebSocket.prototype, 'send', (call, _, socket) => {
    const result = call();
    const earlier = tracker.byTarget.get(socket) ?? BACKGROUND;
    if (earlier.site === 'socket' && tracker.pending.has(earlier)) return result;
    const work = tracker.start(() => 'socket', null);
    if (work === BACKGROUND) return result;
    tracker.byTarget.set(socket, work);
    const began = tracker.now();
    let answers = 0;
    const finishIfQuiet = (/** @type {number} */ seen, /** @type {number} */ delay) =>
      nativeSetTimeout(() => {
        if (answers !== seen && tracker.now() - began < MAX_EXCHANGE_MS) return;
        socket.removeEventListener('message', onAnswer);
        end(socket, work);
      }, delay);
    const onAnswer = () => finishIfQuiet(++answers, NEXT_ANSWER_MS);
    socket.addEventListener('message', onAnswer);
    finishIfQuiet(0, FIRST_ANSWER_MS);
    return result;
  });
}
