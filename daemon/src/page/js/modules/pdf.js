// Finds the PDFs that a page embeds, and fetches one with the page's own cookies.
import { attribute, isRendered, queryAll } from './dom.js';

/**
 * The address of the PDF that an element embeds, or ''.
 * @param {Element} element
 */
export function pdfAddressOf(element) {
  const isEmbedding = element instanceof HTMLEmbedElement || element instanceof HTMLIFrameElement;
  const url = isEmbedding ? element.src : element instanceof HTMLObjectElement ? element.data : '';
  return attribute(element, 'type') === 'application/pdf' || /^[^?#]*\.pdf(?:[?#]|$)|^data:application\/pdf/i.test(url)
    ? url
    : '';
}

/** The addresses of the document's PDFs. */
export function embeddedPdfs() {
  const elements = queryAll('embed, object, iframe').filter((element) => isRendered(element));
  return [...new Set(elements.flatMap((element) => pdfAddressOf(element) || []))];
}

/**
 * The file as Base64. Null if the page may not fetch it, or it is over the limit.
 * @param {string} url
 * @param {number} maxBytes
 */
export async function fetchFile(url, maxBytes) {
  try {
    const response = await fetch(url);
    const reader = response.ok ? response.body?.getReader() : null;
    if (!reader) return null;
    const chunks = [];
    for (let size = 0, next; !(next = await reader.read()).done; chunks.push(next.value)) {
      if ((size += next.value.length) > maxBytes) return reader.cancel().then(() => null);
    }
    const encoder = new FileReader();
    encoder.readAsDataURL(new Blob(chunks));
    await new Promise((resolve) => encoder.addEventListener('loadend', resolve));
    return String(encoder.result).split(',')[1];
  } catch {
    return null;
  }
}
