// Lists the page's images.
import { allRoots, collapseWhitespace } from './dom.js';

/** @param {number} limit */
export function listImages(limit) {
  const images = allRoots().flatMap((root) => [...root.querySelectorAll('img')]);
  const listed = images.map(({ currentSrc, src, alt, naturalWidth, naturalHeight }) => ({
    src: currentSrc || src,
    alt: collapseWhitespace(alt),
    width: naturalWidth,
    height: naturalHeight,
  }));
  return listed.filter(({ src }) => src && src !== location.href && !src.startsWith('data:')).slice(0, limit);
}
