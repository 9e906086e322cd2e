// The live picture: drawing it, zooming it, and turning a place on it into a place in the page.
import { byId, setText } from './dom.js';

const HEADER_BYTES = 12;
const MAX_ZOOM = 6;
const ZOOM_STEP = 1.5;

export class Screen {
  canvas = byId('picture', HTMLCanvasElement);
  /** The tab that the picture is of, and the size of its page. */
  shown = { tab: 0, width: 1, height: 1 };
  #stage = byId('stage');
  #zoom = 1;

  /** @param {import('./connection.js').Connection} connection */
  constructor(connection) {
    connection.on('picture', (bytes) => void this.#draw(bytes).finally(() => connection.send({ type: 'drawn' })));
    for (const [id, factor] of Object.entries({ 'zoom-in': ZOOM_STEP, 'zoom-out': 1 / ZOOM_STEP })) {
      byId(id).addEventListener('click', () => {
        const { x, y, width, height } = this.#stage.getBoundingClientRect();
        this.zoomBy(factor, { x: x + width / 2, y: y + height / 2 });
      });
    }
  }

  /** How many of the page's pixels one of the viewer's stands for. */
  get scale() {
    return this.shown.width / this.canvas.getBoundingClientRect().width;
  }

  get isZoomed() {
    return this.#zoom > 1;
  }

  /** @param {Point} point In the viewer's window. */
  toPage({ x, y }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: (x - left) * this.scale, y: (y - top) * this.scale };
  }

  /**
   * @param {number} factor
   * @param {Point} fixed The point of the viewer's window that should go on showing the same place.
   */
  zoomBy(factor, fixed) {
    const before = this.toPage(fixed);
    this.#zoom = Math.min(Math.max(this.#zoom * factor, 1), MAX_ZOOM);
    this.#stage.style.setProperty('--zoom', String(this.#zoom));
    const after = this.toPage(fixed);
    this.panBy({ x: (before.x - after.x) / this.scale, y: (before.y - after.y) / this.scale });
  }

  /**
   * Moves the zoomed picture, and returns what is left of the distance once its edge is reached.
   * @param {Point} distance
   */
  panBy({ x, y }) {
    const { scrollLeft, scrollTop } = this.#stage;
    this.#stage.scrollBy(x, y);
    const rest = (/** @type {number} */ wanted, /** @type {number} */ moved) => (moved === 0 ? wanted : 0);
    return { x: rest(x, this.#stage.scrollLeft - scrollLeft), y: rest(y, this.#stage.scrollTop - scrollTop) };
  }

  /** @param {string | null} why Why there is no picture. With null, the last one stays until the next comes. */
  explainAbsence(why) {
    setText(byId('no-picture'), why ?? 'Waiting for the first picture…');
    if (why !== null) [this.canvas.hidden, byId('no-picture').hidden] = [true, false];
  }

  /** @param {ArrayBuffer} bytes */
  async #draw(bytes) {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes, HEADER_BYTES)], { type: 'image/jpeg' }));
    const [tab, width, height] = [0, 4, 8].map((offset) => new DataView(bytes).getFloat32(offset));
    this.shown = { tab, width, height };
    if (this.canvas.width !== image.width || this.canvas.height !== image.height) {
      [this.canvas.width, this.canvas.height] = [image.width, image.height];
    }
    this.#stage.style.setProperty('--shape', String(image.width / image.height));
    this.canvas.getContext('2d', { alpha: false })?.drawImage(image, 0, 0);
    image.close();
    [this.canvas.hidden, byId('no-picture').hidden] = [false, true];
  }
}
