// What the daemon can call in a frame's isolated world.
import { afterKey, chooseOption, insertLines, insertSecret, prepareField, readField } from './fields.js';
import { fullRows } from './full.js';
import { liftPoints, liftReachable, wallBefore } from './geometry.js';
import { expectKey, heardKey, selectedText } from './keyboard.js';
import { markup } from './markup.js';
import { forgetWork, isRevealing, nextFrame } from './motion.js';
import { applyPick } from './pickers.js';
import { cornersOf, drawMarks, eraseMarks, listImages } from './pictures.js';
import { aimAtPoint, dropPoint, elementsSaying, heardDrop } from './places.js';
import { afterClick, afterPress, aim, expectMenu, isUnderPointer } from './pointer.js';
import { paneNow, scrollPane, wheelDistance } from './scrolling.js';
import { shortRows } from './short.js';
import { buildTree } from './tree.js';
import { adopt, adoptInternals, census, customElementsInView, possibleHosts, setListening, wakeFrame } from './unseen.js';
import { fileField, filesTaken, pickFileField } from './uploads.js';

/**
 * The rows go as one string, which crosses DevTools much faster than nested arrays.
 * @param {boolean} full
 * @param {number[]} listening
 */
function snapshot(full, listening) {
  setListening(listening);
  const root = buildTree();
  return JSON.stringify(full ? fullRows(root) : shortRows(root));
}

async function takeTurn() {
  return { revealing: await isRevealing(), title: document.title };
}

export const entry = {
  title: () => document.title,
  snapshot, adopt, adoptInternals, census, customElementsInView, possibleHosts, wakeFrame,
  aim, afterPress, afterClick, isUnderPointer, liftPoints, liftReachable, wallBefore,
  expectMenu, aimAtPoint, elementsSaying, dropPoint, heardDrop, nextFrame,
  pickFileField, fileField, filesTaken,
  prepareField, afterKey, insertLines, insertSecret, readField, chooseOption, applyPick,
  expectKey, heardKey, selectedText,
  scrollPane, paneNow, wheelDistance,
  forgetWork, takeTurn,
  listImages, cornersOf, drawMarks, eraseMarks,
  markup,
};
