// The mouse, a pen and the wheel on the picture.
import { modifiersOf } from './input.js';

const [LEFT, RIGHT] = [0, 2];
/** The pixels in a wheel event's unit, by its `deltaMode`: a pixel, a line or a page. */
const WHEEL_UNITS = [1, 40, 600];

/** @param {MouseEvent} event */
export const pointOf = ({ clientX, clientY }) => ({ x: clientX, y: clientY });

/**
 * @param {import('./screen.js').Screen} screen
 * @param {import('./input.js').InputSender} input
 * @param {import('./keyboard.js').Keyboard} keyboard
 */
export function followMouse(screen, input, keyboard) {
  const { canvas } = screen;
  /**
   * @param {'pointerdown' | 'pointermove' | 'pointerup' | 'pointercancel'} type
   * @param {(event: PointerEvent) => void} listener
   */
  const on = (type, listener) =>
    canvas.addEventListener(type, (event) => input.hasControl && event.pointerType !== 'touch' && listener(event));
  on('pointerdown', (event) => {
    if (event.button !== LEFT && event.button !== RIGHT) return;
    // A drag goes on when the pointer leaves the picture.
    canvas.setPointerCapture(event.pointerId);
    keyboard.focus(false, pointOf(event));
    input.press(pointOf(event), event.timeStamp, event.button === RIGHT, modifiersOf(event));
  });
  on('pointermove', (event) => input.move(pointOf(event), modifiersOf(event)));
  on('pointerup', (event) => input.lift(pointOf(event), modifiersOf(event)));
  on('pointercancel', () => input.release());
  // Pressing on the picture would otherwise take the focus from the field that receives the keys.
  for (const type of ['mousedown', 'contextmenu']) {
    canvas.addEventListener(type, (event) => input.hasControl && event.preventDefault());
  }
  canvas.addEventListener('wheel', (event) => {
    // A pinch on a touchpad arrives as the wheel with Control.
    if (!event.ctrlKey && !input.hasControl) return;
    event.preventDefault();
    if (event.ctrlKey) return screen.zoomBy(Math.exp(-event.deltaY / 300), pointOf(event));
    const unit = WHEEL_UNITS[event.deltaMode];
    const rest = screen.panBy({ x: event.deltaX * unit, y: event.deltaY * unit });
    if (rest.x || rest.y) input.wheel(pointOf(event), rest, modifiersOf(event));
  }, { passive: false });
}
