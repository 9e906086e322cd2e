// The functions that the daemon calls, by their keys in `FUNCTIONS`, in a frame's isolated world.
import { setChannel } from './channel.js';
import {
  copyFromEditor, endPaste, keyTarget, pasteAndInsert, pasteByEvent, selectedText, stageClipboard,
} from './clipboard.js';
import {
  beginChoice, choiceOutcome, findOption, findOptionByScrolling, keptOnlyLastChoice, searchFieldOfList,
} from './comboboxes.js';
import {
  countSearchableNodes, guessClickListeners, internalsCandidates, loadLazyFrame, possibleShadowHosts, registerNodes,
  setClickListeners, setInternals,
} from './devtools.js';
import {
  acceptsDrop, dropPoint, elementsWithText, isPointerOver, isSorted, pointsAtOffsets, receivedDrop, sortingOutcome,
  sortingPoint, viewportSize, watchDrop,
} from './drag.js';
import {
  afterKey, chooseOption, focusEditor, hideWhatIsTyped, insertLines, insertSecret, prepareField, readField,
  selectAllInEditContext, selectPhrase, textToSearch,
} from './fields.js';
import { blockingOverlay, toParentPoints, toReachableParentPoints } from './geometry.js';
import { listImages } from './images.js';
import { beginBurst, endBurst } from './key-burst.js';
import { expectKey, receivedKey } from './keyboard.js';
import { isUndrawn } from './loading.js';
import { locate } from './locators.js';
import { renderedHtml } from './markup.js';
import { messagesOfNewPage, stopWatchingMessages, takeMessages, watchMessages } from './messages.js';
import { describe } from './names.js';
import { embeddedPdfs, fetchFile } from './pdf.js';
import { beginPerson, endPerson, pickForPerson } from './person.js';
import { reportClosedFields } from './person-text.js';
import { applyPick } from './pickers.js';
import { afterAwaitedBurst, afterAwaitedPress, awaitOutcome } from './pipelining.js';
import {
  afterClick, afterPress, beginHold, endHold, isUnderPointer, prepareClick, prepareClickAtPoint, suppressContextMenu,
} from './pointer.js';
import { portableLocator, rowTexts } from './portable-locators.js';
import { finishReading, isSelectable, readOn, screenCorner, startReading } from './reading.js';
import { canonicalLocale, canonicalTimeZone } from './regions.js';
import { elementOf } from './registry.js';
import { cornersOf, drawAnnotations, prepareCapture, removeAnnotations, reveal } from './screenshots.js';
import { scrollPane, scrollPosition, wheelDistance } from './scrolling.js';
import { approachValue, releaseSlider, sliderState, sliderTravel } from './sliders.js';
import { fullRows } from './snapshot-full.js';
import { shortRows } from './snapshot-short.js';
import { beginStaging, dragStagedFiles, giveStagedFiles, stageChunk } from './staged-files.js';
import { tableCells } from './tables.js';
import { hasPendingAnimation, ignorePendingWork, nextFrame } from './timing.js';
import { buildTree } from './tree.js';
import { awaitFolder, fileField, pickFileField, setUploading, uploadResult } from './uploads.js';

/** @type {Element | null} */
let wantedInSnapshot = null;

/**
 * Makes the next snapshot list this element, which a locator may have found although it is no control.
 * @param {number} id
 */
function includeInSnapshot(id) {
  wantedInSnapshot = elementOf(id);
}

/**
 * Returns the rows as one JSON string, which crosses DevTools much faster than nested arrays.
 * @param {boolean} full
 */
function snapshot(full) {
  const root = buildTree(undefined, wantedInSnapshot);
  wantedInSnapshot = null;
  return JSON.stringify(full ? fullRows(root) : shortRows(root));
}

const SURVEYS = {
  snapshot,
  locate,
  locateAll: (/** @type {import('./locators.js').Step[]} */ steps) => locate(steps, true),
  reportClosedFields,
};

/**
 * Calls a function that looks at the whole frame, and so needs to know which of its nodes have click listeners.
 * @param {Parameters<typeof setClickListeners>[0]} listeners
 * @param {keyof typeof SURVEYS} name
 * @param {any} argument
 */
function survey(listeners, name, argument) {
  setClickListeners(listeners);
  return SURVEYS[name](argument);
}

/**
 * As `survey`, after `guessClickListeners`. The daemon may have to ask again, so the wanted element stays wanted.
 * @param {keyof typeof SURVEYS} name
 * @param {any} argument
 */
function surveyOnGuess(name, argument) {
  const wanted = wantedInSnapshot;
  const answer = SURVEYS[name](argument);
  wantedInSnapshot = wanted;
  return answer;
}

/**
 * Starts to watch for the messages that an action causes, and describes the element that it is for.
 * @param {number} id 0 for the focused element.
 * @param {boolean} wantsRowTexts
 */
function beginAction(id, wantsRowTexts) {
  const target = id ? elementOf(id) : keyTarget();
  endBurst();
  watchMessages(target);
  const description = target && target !== document.body ? describe(target) : '';
  return { description, rowTexts: wantsRowTexts && id && target ? rowTexts(target, description) : [] };
}

/** @param {boolean} isNewPage */
async function yieldToPage(isNewPage) {
  return { isAnimating: await hasPendingAnimation(), title: document.title, isDrawn: isNewPage && !isUndrawn() };
}

const FUNCTIONS = {
  title: () => document.title,
  survey, includeInSnapshot, registerNodes, setInternals, countSearchableNodes,
  internalsCandidates, possibleShadowHosts, loadLazyFrame,
  beginAction, watchMessages, takeMessages, messagesOfNewPage,
  prepareClick, afterPress, beginHold, endHold, afterClick, isUnderPointer,
  toParentPoints, toReachableParentPoints, blockingOverlay,
  suppressContextMenu, prepareClickAtPoint,
  elementsWithText, dropPoint, watchDrop, acceptsDrop, receivedDrop, nextFrame,
  sortingPoint, isSorted, sortingOutcome, pointsAtOffsets, isPointerOver, viewportSize,
  pickFileField, fileField, awaitFolder, setUploading, uploadResult,
  beginStaging, stageChunk, giveStagedFiles, dragStagedFiles,
  prepareField, afterKey, insertLines, insertSecret, hideWhatIsTyped, readField, chooseOption, applyPick,
  focusEditor, selectPhrase, textToSearch, selectAllInEditContext,
  beginChoice, searchFieldOfList, findOption, findOptionByScrolling, choiceOutcome, keptOnlyLastChoice,
  sliderState, approachValue, releaseSlider, sliderTravel,
  expectKey, receivedKey,
  hasKeyTarget: () => keyTarget() !== null, selectedText, copyFromEditor,
  pasteByEvent, pasteAndInsert, stageClipboard, endPaste,
  scrollPane, scrollPosition, wheelDistance,
  startReading, readOn, finishReading, screenCorner, isSelectable, embeddedPdfs, fetchFile, tableCells,
  portableLocator,
  ignorePendingWork, yieldToPage, isUndrawn,
  guessClickListeners, surveyOnGuess, afterAwaitedPress, beginBurst, afterAwaitedBurst, endBurst, awaitOutcome,
  stopWatchingMessages,
  listImages, cornersOf, drawAnnotations, removeAnnotations, reveal, prepareCapture,
  canonicalLocale, canonicalTimeZone,
  renderedHtml,
  beginPerson, endPerson, pickForPerson,
};

/** @param {string} channel The name with which the names of our hooks' events begin. */
export function entry(channel) {
  setChannel(channel);
  return FUNCTIONS;
}
