// The viewpoint of the stage view.
import { add, clamp, cross, dot, mean, scale, subtract } from "./vectors.mjs";

// Focal lengths in picture heights. Through a very long lens, top and side views are as good as orthographic.
const PERSPECTIVE = 1.3;
const FLAT = 60;
const RADIANS_A_PIXEL = 0.008;

export class Orbit {
  /** @type {Vector} */
  target = [0, 1, 0];
  /** Metres that the picture's height spans at the target. */
  span = 8;
  yaw = 0.6;
  pitch = 0.55;
  lens = PERSPECTIVE;

  get distance() {
    return this.span * this.lens;
  }

  /**
   * @param {Pixel} size
   * @returns {Camera}
   */
  camera([width, height]) {
    const level = Math.cos(this.pitch);
    const forward = scale([Math.sin(this.yaw) * level, Math.sin(this.pitch), Math.cos(this.yaw) * level], -1);
    /** @type {Vector} */
    const right = [Math.cos(this.yaw), 0, -Math.sin(this.yaw)];
    return {
      eye: add(this.target, forward, -this.distance),
      right,
      down: cross(forward, right),
      forward,
      focal: [this.lens * height, this.lens * height],
      centre: [width / 2, height / 2],
      near: this.distance * (this.lens === FLAT ? 0.3 : 0.02),
    };
  }

  /** @param {"3D" | "Top" | "Side" | "Front"} name */
  face(name) {
    const views = { "3D": [0.6, 0.55], Top: [0, Math.PI / 2], Side: [Math.PI / 2, 0], Front: [0, 0] };
    [this.yaw, this.pitch] = views[name];
    this.lens = name === "3D" ? PERSPECTIVE : FLAT;
  }

  /** @param {Pixel} by */
  turn([x, y]) {
    this.yaw -= x * RADIANS_A_PIXEL;
    this.pitch = clamp(this.pitch + y * RADIANS_A_PIXEL, -0.2, Math.PI / 2);
    this.lens = PERSPECTIVE;
  }

  /**
   * @param {Pixel} by
   * @param {Pixel} size
   */
  pan([x, y], size) {
    const { right, down } = this.camera(size);
    this.target = add(add(this.target, right, (-x * this.span) / size[1]), down, (-y * this.span) / size[1]);
  }

  /**
   * What is under the pointer stays there.
   * @param {number} factor
   * @param {Pixel} at
   * @param {Pixel} size
   */
  zoom(factor, at, size) {
    const [x, y] = [at[0] - size[0] / 2, at[1] - size[1] / 2];
    this.pan([-x, -y], size);
    this.span = clamp(this.span * factor, 1e-3, 1e6);
    this.pan([x, y], size);
  }

  /**
   * @param {Vector[]} points
   * @param {Pixel} size
   */
  frame(points, size) {
    const { right, down, forward } = this.camera(size);
    this.target = mean(points);
    for (const axis of [right, down]) {
      const along = points.map((point) => dot(subtract(point, this.target), axis));
      const [low, high] = [Math.min, Math.max].map((pick) => along.reduce((a, b) => pick(a, b)));
      this.target = add(this.target, axis, (low + high) / 2);
    }
    const needed = points.map((point) => {
      const seen = subtract(point, this.target);
      const across = Math.max(Math.abs(dot(seen, down)), (Math.abs(dot(seen, right)) * size[1]) / size[0]);
      return 2.6 * across - dot(seen, forward) / this.lens;
    });
    this.span = needed.reduce((a, b) => Math.max(a, b), 0) || 4;
  }
}
