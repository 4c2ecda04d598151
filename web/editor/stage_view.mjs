// The stage from outside, where cameras and subjects are dragged.
import { box, button, element, followDrag, freshContext, pixelOf } from "./dom.mjs";
import { drawGizmo, freely } from "./gizmo.mjs";
import { gripOf } from "./grips.mjs";
import { Orbit } from "./orbit.mjs";
import { Pen } from "./pen.mjs";
import { drawStage } from "./renderer.mjs";
import { drawShots, drawSubjects, pathOf } from "./stage_marks.mjs";
import { add } from "./vectors.mjs";

const FACES = /** @type {const} */ (["3D", "Top", "Side", "Front"]);

export class StageView {
  orbit = new Orbit();
  #solids = element("canvas");
  #marks = element("canvas", { className: "sv-marks" });
  /** @type {Pen | undefined} */
  #pen;
  /** What the viewpoint was last fitted to: a new plan or a new size asks for another fit. */
  #framed = ["", ""];
  /** Whether the artist has chosen a viewpoint, which is then left alone. */
  #steered = false;
  #cursor;
  #changed;

  /**
   * @param {import("./cursor.mjs").Cursor} cursor
   * @param {() => void} changed
   */
  constructor(cursor, changed) {
    this.#cursor = cursor;
    this.#changed = changed;
    const faces = FACES.map((name) =>
      button(name, () => {
        this.orbit.face(name);
        this.frame();
      }),
    );
    const framing = [
      button("Frame all", () => this.frame(), "Show every shot (A)"),
      button("Frame shot", () => this.frame([cursor.shot]), "Show this shot (F)"),
    ];
    this.element = box("sv-stage", this.#solids, this.#marks, box("sv-faces", ...faces, ...framing));
    this.#marks.onpointerdown = (event) => this.#press(event);
    this.#marks.onpointermove = (event) => {
      const over = !event.buttons && this.#pen?.targetAt(pixelOf(this.#marks, event));
      this.#marks.style.cursor = event.buttons ? "grabbing" : over ? "move" : "grab";
    };
    this.#marks.onwheel = (event) => {
      event.preventDefault();
      this.orbit.zoom(1.2 ** Math.max(Math.min(event.deltaY / 100, 2), -2), pixelOf(this.#marks, event), this.#size);
      this.#steer();
    };
  }

  /** @returns {Pixel} */
  get #size() {
    return [this.#marks.clientWidth, this.#marks.clientHeight];
  }

  get camera() {
    return this.orbit.camera(this.#size);
  }

  frame(shots = this.#cursor.view.shots) {
    this.#fit(shots);
    this.#steered = shots !== this.#cursor.view.shots;
    this.#changed();
  }

  draw() {
    const cursor = this.#cursor;
    const { view, session } = cursor;
    const framing = [view.plan, String(this.#size)];
    if (!this.#steered && framing.some((part, i) => part !== this.#framed[i])) this.#fit(view.shots);
    this.#framed = framing;
    const { camera } = this;
    const { color: ink, backgroundColor: paper } = getComputedStyle(this.element);
    const pen = new Pen(freshContext(this.#marks), camera, { ink, paper });
    /** @type {import("./stage_marks.mjs").Taking} */
    const taking = (choose) => (event) => {
      choose();
      const grip = gripOf(cursor);
      if (grip) session.drag(this.#marks, event, freely(camera, grip));
    };
    drawSubjects(pen, cursor, taking);
    drawShots(pen, cursor, taking);
    const grip = gripOf(cursor);
    if (grip) drawGizmo(pen, grip, (event, dragging) => session.drag(this.#marks, event, dragging));
    this.#pen = pen;
  }

  paint() {
    const { view, cast, shot } = this.#cursor;
    const { distance, span } = this.orbit;
    // Walls and trees between the viewpoint and the action would hide it.
    const tops = view.subjects.map(({ size }, i) => size[1] + shot.paths[i][0][1]);
    const headroom = 0.9 * (tops.length ? Math.min(...tops) : 3 * view.tile);
    return drawStage(this.#solids, {
      camera: this.camera,
      view,
      cast,
      world: shot.world,
      cutaway: [distance + 0.3 * span, headroom],
    });
  }

  /** @param {Shot[]} shots */
  #fit(shots) {
    const { subjects } = this.#cursor.view;
    const points = shots.flatMap((shot) => [
      ...pathOf(shot),
      ...shot.keys.map(({ aim }) => aim),
      ...shot.paths.flatMap((path, i) =>
        subjects[i].id === shot.subject ? [...path, add(path[0], [0, subjects[i].size[1], 0])] : [],
      ),
    ]);
    this.orbit.frame(points, this.#size);
  }

  #steer() {
    this.#steered = true;
    this.#changed();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const plain = event.button === 0 && !event.shiftKey;
    const target = plain && this.#pen?.targetAt(pixelOf(this.#marks, event));
    if (target) return target.press(event);
    let last = [0, 0];
    followDrag(this.#marks, event, (by) => {
      /** @type {Pixel} */
      const step = [by[0] - last[0], by[1] - last[1]];
      last = by;
      if (plain) this.orbit.turn(step);
      else this.orbit.pan(step, this.#size);
      this.#steer();
    });
  }
}
