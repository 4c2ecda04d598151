// Vectors and projection, in the conventions of shotverse_core/trajectory.

/** @type {Vector[]} */
export const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];
/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => add(a, b, -1);
/** @type {(a: Vector, times: number) => Vector} */
export const scale = (a, times) => add([0, 0, 0], a, times);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(points: Vector[]) => Vector} */
export const mean = (points) => points.reduce((sum, point) => add(sum, point, 1 / points.length), [0, 0, 0]);
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(camera: Camera, point: Vector) => number} */
export const depthOf = (camera, point) => dot(subtract(point, camera.eye), camera.forward);

/**
 * @param {Camera} camera
 * @param {Vector} point
 * @returns {Pixel | null} null behind the camera
 */
export function project(camera, point) {
  const seen = subtract(point, camera.eye);
  const depth = dot(seen, camera.forward);
  if (depth < camera.near) return null;
  return [
    camera.centre[0] + (camera.focal[0] * dot(seen, camera.right)) / depth,
    camera.centre[1] + (camera.focal[1] * dot(seen, camera.down)) / depth,
  ];
}

/**
 * The direction through a pixel, of depth 1.
 * @param {Camera} camera
 * @param {Pixel} pixel
 */
export function rayThrough(camera, [x, y]) {
  const sideways = add(camera.forward, camera.right, (x - camera.centre[0]) / camera.focal[0]);
  return add(sideways, camera.down, (y - camera.centre[1]) / camera.focal[1]);
}

/**
 * @param {Shot} shot
 * @param {number} frame
 * @param {number} zoom pixels drawn for each pixel of the plan
 * @returns {Camera}
 */
export function shotCamera(shot, frame, zoom = 1, near = 0) {
  const values = shot.cameras.subarray(frame * 16, frame * 16 + 16);
  /** @type {(index: number) => Vector} */
  const column = (index) => [values[index], values[4 + index], values[8 + index]];
  return {
    right: column(0),
    down: column(1),
    forward: column(2),
    eye: column(3),
    focal: [values[12] * zoom, values[13] * zoom],
    centre: [values[14] * zoom, values[15] * zoom],
    near,
  };
}

/** @type {(shot: Shot, key: Key) => number} */
export const frameOf = (shot, key) => Math.round(key.at * (shot.frames - 1));
