// Builds files from bytes that the daemon sends, and hands them to the page with the events that a person would cause.
import { clickAreasOf, clickablePoints } from './click-points.js';
import { elementAt } from './dom.js';
import { elementOf } from './registry.js';
import { fileField } from './uploads.js';

/** @type {{name: string, type: string, chunks: Blob[]}[]} */
let staged = [];
/** @type {Point | undefined} */
let dragPoint;

/** @param {{name: string, type: string}[]} files */
export function beginStaging(files) {
  staged = files.map((file) => ({ ...file, chunks: [] }));
}

/**
 * @param {number} file Its index among those of `beginStaging`.
 * @param {string} base64
 */
export function stageChunk(file, base64) {
  const text = atob(base64);
  staged[file].chunks.push(new Blob([new Uint8Array(text.length).map((_, index) => text.charCodeAt(index))]));
}

function stagedTransfer() {
  const transfer = new DataTransfer();
  for (const { name, type, chunks } of staged) transfer.items.add(new File(chunks, name, { type }));
  return transfer;
}

/** Gives the staged files to the chosen field. With none, its chooser counts as cancelled. */
export function giveStagedFiles() {
  const [field, { files }] = [fileField(), stagedTransfer()];
  staged = [];
  if (!field) return;
  if (files.length > 0) field.files = files;
  for (const type of files.length > 0 ? ['input', 'change'] : ['cancel']) {
    field.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
  }
}

/**
 * Sends a drag event with the staged files to whatever is now at the point where the drag entered the element. That
 * may be a drop zone that an earlier event has brought up.
 * @param {number} id
 * @param {'dragenter' | 'dragover' | 'dragleave' | 'drop'} type
 */
export function dragStagedFiles(id, type) {
  const element = elementOf(id);
  if (type === 'dragenter') dragPoint = element ? clickablePoints(element, clickAreasOf(element), true)[0] : undefined;
  if (!dragPoint) return;
  const { x: clientX, y: clientY } = dragPoint;
  const options = { dataTransfer: stagedTransfer(), clientX, clientY, bubbles: true, cancelable: true, composed: true };
  if (type === 'drop' || type === 'dragleave') staged = [];
  elementAt(dragPoint)?.dispatchEvent(new DragEvent(type, options));
}
