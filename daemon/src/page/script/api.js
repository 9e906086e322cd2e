// What the daemon can call in a frame's isolated world.
import { afterKey, chooseOption, insertLines, prepareField, readField, selectedText } from './fields.js';
import { fullRows } from './full.js';
import { liftPoints, liftReachable } from './geometry.js';
import { forgetWork, isRevealing, nextFrame } from './motion.js';
import { cornersOf, drawMarks, eraseMarks, listImages } from './pictures.js';
import { afterPress, aim, checkedNow, isUnderPointer, liftGuard } from './pointer.js';
import { paneNow, scrollPane } from './scrolling.js';
import { shortRows } from './short.js';
import { buildTree } from './tree.js';
import { adopt, adoptInternals, census, customElementsInView, possibleHosts, setListening } from './unseen.js';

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

export const entry = {
  title: () => document.title,
  snapshot, adopt, adoptInternals, census, customElementsInView, possibleHosts,
  aim, afterPress, checkedNow, isUnderPointer, liftGuard, liftPoints, liftReachable,
  prepareField, afterKey, insertLines, readField, chooseOption, selectedText,
  scrollPane, paneNow,
  forgetWork, isRevealing, nextFrame,
  listImages, cornersOf, drawMarks, eraseMarks,
};
