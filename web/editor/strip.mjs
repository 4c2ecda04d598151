// The shots along time, with their captions, cuts and keys, and the playhead.
import { box, element, followDrag, pixelOf, shotColour } from "./dom.mjs";
import { clamp } from "./vectors.mjs";

const LEAST_SHOT_PIXELS = 56;

/** @type {(share: number) => string} */
const percent = (share) => `${100 * share}%`;

export class Strip {
  #playhead = box("sv-playhead");
  #shots = box("sv-shots");
  #track = box("sv-track", this.#shots, this.#playhead);
  element = box("sv-strip", this.#track);
  /** @type {{shot: Shot, element: HTMLElement}[]} */
  #built = [];
  #shownFrame = -1;
  #cursor;

  /** @param {import("./cursor.mjs").Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
    this.#track.onpointerdown = (event) => {
      const seek = (/** @type {Pixel} */ at) => cursor.seek((at[0] / this.#track.offsetWidth) * cursor.total);
      seek(pixelOf(this.#track, event));
      followDrag(this.#track, event, (_, at) => seek(at));
    };
    this.element.onwheel = (event) => {
      event.preventDefault();
      this.element.scrollLeft += event.deltaX + event.deltaY;
    };
  }

  draw() {
    const { view, index, keyIndex, total, session } = this.#cursor;
    const built = view.shots.map((shot, i) =>
      this.#built[i]?.shot === shot ? this.#built[i] : { shot, element: this.#build(shot, i) },
    );
    for (const [i, { element }] of this.#built.entries()) {
      if (!built[i]) element.remove();
      else if (built[i].element !== element) element.replaceWith(built[i].element);
    }
    this.#shots.append(...built.slice(this.#built.length).map(({ element }) => element));
    this.#built = built;
    for (const marked of this.#shots.querySelectorAll(".sv-current")) marked.classList.remove("sv-current");
    built[index].element.classList.add("sv-current");
    built[index].element.querySelectorAll(".sv-key")[keyIndex].classList.add("sv-current");
    this.#track.style.minWidth = `${view.shots.length * LEAST_SHOT_PIXELS}px`;
    this.#playhead.style.left = percent((session.frame + 0.5) / total);
    if (session.frame !== this.#shownFrame) {
      const x = this.#playhead.offsetLeft;
      this.element.scrollLeft = clamp(this.element.scrollLeft, x + 20 - this.element.clientWidth, x - 20);
      this.#shownFrame = session.frame;
    }
  }

  /**
   * @param {Shot} shot
   * @param {number} index
   */
  #build(shot, index) {
    const cursor = this.#cursor;
    /** @type {(event: PointerEvent, operation: (frames: number) => Operation) => void} */
    const dragFrames = (event, operation) => {
      event.stopPropagation();
      const framesAPixel = cursor.total / this.#track.offsetWidth;
      cursor.session.drag(this.#track, event, ([x]) => operation(Math.round(x * framesAPixel)));
    };
    const last = Math.max(shot.frames - 1, 1);
    const keys = shot.keys.map(({ at }, key) =>
      element("div", {
        className: "sv-key",
        title: "Drag to retime this key",
        style: `left: clamp(9px, ${percent((at * last + 0.5) / shot.frames)}, calc(100% - 11px))`,
        onpointerdown: (event) => {
          cursor.chooseKey(index, key);
          const retimed = (/** @type {number} */ by) => clamp(Math.round(at * last + by) / last, 0, 1);
          dragFrames(event, (by) => ["set_key", { shot: shot.id, key, at: retimed(by) }]);
        },
      }),
    );
    const cut = element("div", {
      className: "sv-cut",
      title: "Drag to move this cut",
      onpointerdown: (event) => dragFrames(event, (by) => ["move_cut", { shot: shot.id, by }]),
    });
    const number = element("b", {}, `${index + 1}${shot.edited ? "*" : ""} `);
    const style = `flex-grow: ${shot.frames}; --sv-shot: ${shotColour(index)}`;
    const caption = box("sv-caption", number, shot.caption);
    return element("div", { className: "sv-shot", style, title: shot.caption }, caption, ...keys, cut);
  }
}
