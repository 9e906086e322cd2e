// The functions that the daemon calls, by their keys in `entry`, in a frame's isolated world.
import {
  countSearchableNodes, internalsCandidates, loadLazyFrame, possibleShadowHosts, registerNodes, setClickListeners,
  setInternals,
} from './devtools.js';
import { dropPoint, elementsWithText, receivedDrop } from './drag.js';
import { afterKey, chooseOption, insertLines, insertSecret, prepareField, readField } from './fields.js';
import { blockingOverlay, toParentPoints, toReachableParentPoints } from './geometry.js';
import { cornersOf, drawAnnotations, listImages, removeAnnotations } from './images.js';
import { expectKey, receivedKey, selectedText } from './keyboard.js';
import { renderedHtml } from './markup.js';
import { applyPick } from './pickers.js';
import {
  afterClick, afterPress, isUnderPointer, prepareClick, prepareClickAtPoint, suppressContextMenu,
} from './pointer.js';
import { scrollPane, scrollPosition, wheelDistance } from './scrolling.js';
import { fullRows } from './snapshot-full.js';
import { shortRows } from './snapshot-short.js';
import { hasPendingAnimation, ignorePendingWork, nextFrame } from './timing.js';
import { buildTree } from './tree.js';
import { fileField, pickFileField, uploadResult } from './uploads.js';

/**
 * Returns the rows as one JSON string, which crosses DevTools much faster than nested arrays.
 * @param {boolean} full
 * @param {number[]} listenerNodeIds
 */
function snapshot(full, listenerNodeIds) {
  setClickListeners(listenerNodeIds);
  const root = buildTree();
  return JSON.stringify(full ? fullRows(root) : shortRows(root));
}

async function yieldToPage() {
  return { isAnimating: await hasPendingAnimation(), title: document.title };
}

export const entry = {
  title: () => document.title,
  snapshot, registerNodes, setInternals, countSearchableNodes,
  internalsCandidates, possibleShadowHosts, loadLazyFrame,
  prepareClick, afterPress, afterClick, isUnderPointer,
  toParentPoints, toReachableParentPoints, blockingOverlay,
  suppressContextMenu, prepareClickAtPoint,
  elementsWithText, dropPoint, receivedDrop, nextFrame,
  pickFileField, fileField, uploadResult,
  prepareField, afterKey, insertLines, insertSecret, readField, chooseOption, applyPick,
  expectKey, receivedKey, selectedText,
  scrollPane, scrollPosition, wheelDistance,
  ignorePendingWork, yieldToPage,
  listImages, cornersOf, drawAnnotations, removeAnnotations,
  renderedHtml,
};
