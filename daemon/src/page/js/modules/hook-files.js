// Lets an upload answer `showOpenFilePicker`, and reports when the page reads dropped files. Runs in the page's own
// world.
import { apply, hook, hookGetter, then } from './hook.js';

/**
 * @param {import('./work.js').WorkTracker} tracker
 * @param {import('./hook.js').Channel} channel
 */
export function hookFiles(tracker, channel) {
  let isUploading = false;
  channel.on('uploading', (detail) => (isUploading = detail === 'true'));
  // DevTools can give files only to a file input, so during an upload one stands in for the picker.
  hook(window, 'showOpenFilePicker', (call, [options]) => {
    if (!isUploading) return call();
    const input = Object.assign(document.createElement('input'), { type: 'file', multiple: !!options?.multiple });
    return new Promise((resolve) => {
      input.addEventListener('change', () => resolve([...(input.files ?? [])].map(readOnlyHandle)));
      input.click();
    });
  });
  for (const name of ['files', 'items']) {
    hookGetter(DataTransfer.prototype, name, (call) => {
      if (isUploading && window.event?.type === 'drop') tracker.report('drop-read');
      return call();
    });
  }
  // A file that a script drops for a remote browser is not on its disk, so the browser has no entry or handle for it.
  const stagedFile = (/** @type {DataTransferItem} */ item) =>
    isUploading && window.event?.isTrusted === false ? item.getAsFile() : null;
  hook(DataTransferItem.prototype, 'webkitGetAsEntry', (call, _, item) => {
    const file = stagedFile(item);
    return file ? entryOf(file) : call();
  });
  hook(DataTransferItem.prototype, 'getAsFileSystemHandle', (call, _, item) => {
    const file = stagedFile(item);
    return file ? Promise.resolve(readOnlyHandle(file)) : call();
  });
  // Reading a file is the first thing that a page does with an upload, so it is work to wait for.
  for (const name of ['arrayBuffer', 'text']) {
    hook(Blob.prototype, name, (call) => tracker.follow(call(), tracker.start(() => '', null)));
  }
  for (const name of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText']) {
    hook(FileReader.prototype, name, (call, _, reader) => {
      const [result, work] = [call(), tracker.start(() => '', null)];
      tracker.byTarget.set(reader, work);
      const ended = new Promise((resolve) => reader.addEventListener('loadend', resolve, { once: true }));
      apply(then, ended, [() => tracker.run(work, () => {})]);
      return result;
    });
  }
}

/**
 * An object that acts as a `FileSystemFileEntry`.
 * @param {File} file
 */
function entryOf(file) {
  const give = (/** @type {(file: File) => void} */ receive) => void setTimeout(() => receive(file));
  return { isFile: true, isDirectory: false, name: file.name, fullPath: `/${file.name}`, file: give };
}

/**
 * An object that acts as a `FileSystemFileHandle` which may be read but not written.
 * @param {File} file
 */
function readOnlyHandle(file) {
  const permission = async (/** @type {{mode?: string}} */ { mode } = {}) =>
    mode === 'readwrite' ? 'denied' : 'granted';
  const handle = {
    kind: 'file',
    name: file.name,
    getFile: async () => file,
    queryPermission: permission,
    requestPermission: permission,
    isSameEntry: async (/** @type {unknown} */ other) => other === handle,
    createWritable: () => Promise.reject(new DOMException('The file is read-only.', 'NotAllowedError')),
  };
  return Object.setPrototypeOf(handle, FileSystemFileHandle.prototype);
}
