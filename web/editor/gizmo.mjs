// The handles on whatever is chosen: three axes, three planes, and knobs that turn and scale.
import { AXES, add, clamp, depthOf, dot, rayThrough, scale, subtract } from "./vectors.mjs";

const AXIS_COLOURS = ["#f2545b", "#5fc860", "#4d8dff"];
const ARM = 62; // pixels
const DEGREES_A_PIXEL = 0.5;
const DOUBLING_PIXELS = 120;

/** @typedef {(by: Pixel, at: Pixel) => Operation} Dragging */

/**
 * @param {Camera} camera
 * @param {Grip} grip
 * @param {Vector} normal
 * @returns {(by: Pixel, at: Pixel) => Vector}
 */
function inPlane(camera, { position }, normal) {
  // Towards the plane's horizon a pixel is worth miles, and past it the ray misses.
  const farthest = 8 * depthOf(camera, position);
  const hit = (/** @type {Pixel} */ pixel) => {
    const ray = rayThrough(camera, pixel);
    const reach = dot(subtract(position, camera.eye), normal) / dot(ray, normal);
    return scale(ray, reach > 0 ? Math.min(reach, farthest) : farthest);
  };
  return (by, at) => {
    const moved = subtract(hit(at), hit([at[0] - by[0], at[1] - by[1]]));
    return add(moved, normal, -dot(moved, normal) / dot(normal, normal));
  };
}

/**
 * Dragging the thing itself keeps its height, unless the floor is seen edge on.
 * @param {Camera} camera
 * @param {Grip} grip
 * @returns {Dragging}
 */
export function freely(camera, grip) {
  const offset = inPlane(camera, grip, Math.abs(camera.forward[1]) > 0.15 ? AXES[1] : camera.forward);
  return (by, at) => grip.move(offset(by, at));
}

/**
 * @param {import("./pen.mjs").Pen} pen
 * @param {Grip} grip
 * @param {(event: PointerEvent, dragging: Dragging) => void} drag
 */
export function drawGizmo(pen, grip, drag) {
  const { camera } = pen;
  const { position, turn } = grip;
  const arm = pen.metres(position, ARM);
  const towards = subtract(position, camera.eye);
  for (const [i, axis] of AXES.entries()) {
    const facing = Math.abs(dot(axis, towards)) / Math.hypot(...towards);
    if (facing < 0.97) {
      const tip = add(position, axis, arm);
      const shaft = pen.line([add(position, axis, 0.25 * arm), tip], AXIS_COLOURS[i], { width: 2 });
      pen.mark(tip, AXIS_COLOURS[i], { radius: 4 });
      const offset = inPlane(camera, grip, add(towards, axis, -dot(towards, axis)));
      pen.onPress(shaft, 6, 3, (event) => drag(event, (by, at) => grip.move(scale(axis, dot(offset(by, at), axis)))));
    }
    if (facing > 0.25) {
      /** @type {(a: number, b: number) => Vector} */
      const at = (a, b) => add(add(position, AXES[(i + 1) % 3], a * arm), AXES[(i + 2) % 3], b * arm);
      const square = [at(0.4, 0.4), at(0.6, 0.4), at(0.6, 0.6), at(0.4, 0.6), at(0.4, 0.4)];
      const offset = inPlane(camera, grip, axis);
      const [a, , c] = pen.line(square, AXIS_COLOURS[i], { fill: 0.35 });
      pen.onPress(c ? [a, c] : [], 8, 3, (event) => drag(event, (by, at) => grip.move(offset(by, at))));
    }
  }
  /** @type {(text: string, down: number, dragging: Dragging) => void} */
  const knob = (text, down, dragging) => {
    const place = add(add(position, camera.right, -0.8 * arm), camera.down, down * arm);
    const pixels = pen.mark(place, pen.theme.ink, { radius: 9, hollow: true, text });
    pen.onPress(pixels, 10, 5, (event) => drag(event, dragging));
  };
  if (turn) knob("↻", -0.6, ([x]) => turn(Math.round(x * DEGREES_A_PIXEL)));
  const resize = grip.scale;
  if (resize) knob("↔", -0.2, ([x]) => resize(clamp(2 ** (x / DOUBLING_PIXELS), 0.01, 100)));
}
