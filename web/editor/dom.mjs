// Building elements and following drags. Strings only ever become text nodes.

const SHOT_COLOURS = ["#4da3ff", "#ff9f43", "#3ecf8e", "#e66fd2", "#e8c930", "#9b8cff", "#ff6b6b", "#2fc6d6"];
const SLOP = 3; // pixels that a click may wander before it is a drag

/** @type {(index: number) => string} */
export const shotColour = (index) => SHOT_COLOURS[index % SHOT_COLOURS.length];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & {style?: string}} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @type {(className: string, ...children: (Node | string)[]) => HTMLDivElement} */
export const box = (className, ...children) => element("div", { className }, ...children);

/** @type {(label: string, onclick: () => void, title?: string) => HTMLButtonElement} */
export const button = (label, onclick, title = "") => element("button", { type: "button", onclick, title }, label);

/**
 * In the element's own pixels, whatever the graph's zoom.
 * @param {HTMLElement} target
 * @param {MouseEvent} event
 * @returns {Pixel}
 */
export function pixelOf(target, event) {
  const bounds = target.getBoundingClientRect();
  const zoom = target.offsetWidth / bounds.width;
  return [(event.clientX - bounds.left) * zoom, (event.clientY - bounds.top) * zoom];
}

/**
 * @param {HTMLElement} target
 * @param {PointerEvent} press
 * @param {(by: Pixel, at: Pixel) => void} moved
 * @param {(completed: boolean) => void} ended
 */
export function followDrag(target, press, moved, ended = () => {}) {
  const start = pixelOf(target, press);
  const over = new AbortController();
  let dragging = false;
  /** @param {PointerEvent} event */
  const move = (event) => {
    const at = pixelOf(target, event);
    dragging ||= Math.hypot(at[0] - start[0], at[1] - start[1]) >= SLOP;
    if (dragging) moved([at[0] - start[0], at[1] - start[1]], at);
  };
  /** @param {boolean} completed */
  const end = (completed) => {
    over.abort();
    ended(completed);
  };
  /** @param {KeyboardEvent} event */
  const escaping = (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    end(false);
  };
  const { signal } = over;
  target.setPointerCapture(press.pointerId);
  // pointermove is held back until the next frame, by when the server could have answered.
  const moving = "onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove";
  target.addEventListener(/** @type {"pointermove"} */ (moving), move, { signal });
  target.addEventListener("pointerup", () => end(true), { signal });
  target.addEventListener("pointercancel", () => end(false), { signal });
  window.addEventListener("keydown", escaping, { signal, capture: true });
}

/**
 * The canvas's context, cleared, with as many pixels as the screen gives it and units of CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const pixels = [width, height].map((side) => Math.max(Math.round(side * devicePixelRatio), 1));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(pixels[0] / width, 0, 0, pixels[1] / height, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}
