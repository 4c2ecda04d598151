// Lines, marks and labels at places in the world, and the parts of them that take a press.
import { add, depthOf, project, subtract } from "./vectors.mjs";

/** @typedef {{points: Pixel[], reach: number, rank: number, press: (event: PointerEvent) => void}} Target */

export class Pen {
  /** @type {Target[]} */
  targets = [];

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {{ink: string, paper: string}} theme
   */
  constructor(context, camera, theme) {
    this.context = context;
    this.camera = camera;
    this.theme = theme;
    Object.assign(context, { lineJoin: "round", lineCap: "round", font: "600 11px sans-serif", textAlign: "center" });
  }

  /**
   * The metres that so many pixels span at a point.
   * @param {Vector} point
   * @param {number} pixels
   */
  metres(point, pixels) {
    return (depthOf(this.camera, point) * pixels) / this.camera.focal[1];
  }

  /**
   * @param {Vector[]} points
   * @param {string} colour
   * @param {{width?: number, alpha?: number, dashed?: boolean, fill?: number}} style
   * @returns {Pixel[]}
   */
  line(points, colour, { width = 1, alpha = 1, dashed = false, fill = 0 } = {}) {
    const { context } = this;
    const pixels = this.#inFront(points).flatMap((point) => {
      const pixel = project(this.camera, point);
      return pixel ? [pixel] : [];
    });
    context.beginPath();
    for (const pixel of pixels) context.lineTo(...pixel);
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: width, globalAlpha: fill });
    if (fill) context.fill();
    context.globalAlpha = alpha;
    context.setLineDash(dashed ? [3, 4] : []);
    context.stroke();
    context.setLineDash([]);
    context.globalAlpha = 1;
    return pixels;
  }

  /**
   * @param {Vector} point
   * @param {string} colour
   * @param {{radius: number, hollow?: boolean, text?: string}} style
   * @returns {Pixel[]}
   */
  mark(point, colour, { radius, hollow = false, text = "" }) {
    const { context, theme } = this;
    const pixel = project(this.camera, point);
    if (!pixel) return [];
    context.beginPath();
    context.arc(...pixel, radius, 0, 2 * Math.PI);
    context.fillStyle = hollow ? theme.paper : colour;
    context.strokeStyle = hollow ? colour : theme.paper;
    context.lineWidth = hollow ? 2 : 1;
    context.fill();
    context.stroke();
    context.fillStyle = hollow ? colour : "#111";
    if (text) context.fillText(text, pixel[0], pixel[1] + 4);
    return [pixel];
  }

  /**
   * @param {Vector} point
   * @param {string} text
   */
  label(point, text) {
    const { context, theme } = this;
    const pixel = project(this.camera, point);
    if (!pixel) return;
    Object.assign(context, { strokeStyle: theme.paper, fillStyle: theme.ink, lineWidth: 3 });
    context.strokeText(text, pixel[0], pixel[1] - 7, 120);
    context.fillText(text, pixel[0], pixel[1] - 7, 120);
  }

  /**
   * Of the targets within reach of a press, the highest rank takes it, then the nearest, then the last drawn.
   * @param {Pixel[]} points
   * @param {number} reach
   * @param {number} rank
   * @param {Target["press"]} press
   */
  onPress(points, reach, rank, press) {
    if (points.length) this.targets.push({ points, reach, rank, press });
  }

  /** @param {Pixel} pixel */
  targetAt(pixel) {
    const near = this.targets
      .toReversed()
      .map((target) => ({ target, away: distanceToLine(pixel, target.points) }))
      .filter(({ target, away }) => away <= target.reach);
    return near.sort((a, b) => b.target.rank - a.target.rank || a.away - b.away)[0]?.target;
  }

  /**
   * With a point added wherever the line passes behind the viewpoint.
   * @param {Vector[]} points
   */
  #inFront(points) {
    const beyond = points.map((point) => depthOf(this.camera, point) - 1.01 * this.camera.near);
    return points.flatMap((point, i) =>
      beyond[i] * beyond[i - 1] < 0
        ? [add(point, subtract(points[i - 1], point), beyond[i] / (beyond[i] - beyond[i - 1])), point]
        : [point],
    );
  }
}

/**
 * @param {Pixel} pixel
 * @param {Pixel[]} points
 */
function distanceToLine([x, y], points) {
  return points.reduce((least, [ax, ay], i) => {
    const [bx, by] = points[i + 1] ?? points[i];
    const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
    const share = Math.min(Math.max(along, 0), 1);
    return Math.min(least, Math.hypot(x - ax - share * (bx - ax), y - ay - share * (by - ay)));
  }, Infinity);
}
