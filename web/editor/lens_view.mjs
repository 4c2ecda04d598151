// The view through the lens at the playhead. Dragging the picture reframes it.
import { box, element } from "./dom.mjs";
import { drawStage } from "./renderer.mjs";
import { AXES, add, clamp, cross, dot, scale, shotCamera } from "./vectors.mjs";

const GATE_MM = 36;
const WHEEL_REST_MS = 300;

export class LensView {
  #canvas = element("canvas");
  #picture = box("sv-picture", this.#canvas, box("sv-thirds"));
  #note = box("sv-note");
  #room = box("sv-room", this.#picture);
  element = box("sv-lens", this.#room, this.#note);
  /** @type {{gesture: ReturnType<import("./session.mjs").Session["gesture"]>, turns: number, timer: number} | null} */
  #wheeling = null;
  #cursor;

  /** @param {import("./cursor.mjs").Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
    this.#picture.title = "Drag to pan and tilt, Shift-drag to truck and pedestal, scroll to dolly";
    this.#picture.onpointerdown = (event) => this.#press(event);
    this.#picture.onwheel = (event) => this.#wheel(event);
  }

  draw() {
    const { view, shot, frame, isOnKey, keyIndex } = this.#cursor;
    const zoom = Math.min(this.#room.clientWidth / view.size[0], this.#room.clientHeight / view.size[1]);
    const width = Math.floor(view.size[0] * zoom);
    this.#picture.style.width = `${width}px`;
    this.#picture.style.height = `${Math.round((width * view.size[1]) / view.size[0])}px`;
    const lens = (shotCamera(shot, frame).focal[0] * GATE_MM) / view.size[0];
    this.#note.textContent = `${lens.toFixed(0)} mm · drag to reframe ${isOnKey ? `key ${keyIndex + 1}` : "the shot"}`;
  }

  paint() {
    const { view, cast, shot } = this.#cursor;
    return drawStage(this.#canvas, { camera: this.#camera(), view, cast, world: shot.world });
  }

  #camera() {
    const { view, shot, frame } = this.#cursor;
    return shotCamera(shot, frame, this.#canvas.clientWidth / view.size[0], view.tile / 50);
  }

  /** @returns {(values: object) => Operation} */
  #reframing() {
    const { shot, isOnKey, keyIndex } = this.#cursor;
    return (values) => ["reframe", { shot: shot.id, key: isOnKey ? keyIndex : null, ...values }];
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const [camera, reframe] = [this.#camera(), this.#reframing()];
    const level = cross(camera.forward, AXES[1]);
    const flatness = Math.hypot(...level);
    const right = flatness > 1e-6 ? scale(level, 1 / flatness) : camera.right;
    const down = cross(camera.forward, right);
    const degrees = (/** @type {number} */ slope) => (Math.atan(slope) * 180) / Math.PI;
    this.#cursor.session.drag(this.#picture, event, (by) => {
      // Pan and tilt are level, and a rolled picture's own axes are not.
      const moved = add(scale(camera.right, by[0] / camera.focal[0]), camera.down, by[1] / camera.focal[1]);
      const [x, y] = [dot(moved, right), dot(moved, down)];
      if (event.shiftKey || event.button) return reframe({ slide: [-x, -y, 0] });
      return reframe({ pan: -degrees(x / Math.max(flatness, 0.3)), tilt: degrees(y) });
    });
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    this.#wheeling ??= { gesture: this.#cursor.session.gesture(), turns: 0, timer: 0 };
    const wheeling = this.#wheeling;
    wheeling.turns += clamp(event.deltaY / 100, -2, 2);
    wheeling.gesture.attempt(this.#reframing()({ slide: [0, 0, 1 - 1.08 ** wheeling.turns] }));
    clearTimeout(wheeling.timer);
    wheeling.timer = setTimeout(() => {
      this.#wheeling = null;
      wheeling.gesture.end(true);
    }, WHEEL_REST_MS);
  }
}
