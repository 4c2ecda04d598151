// The editor: its parts, playback, keys and the full window. It draws only when something has changed.
import { Cursor } from "./cursor.mjs";
import { box, button, element } from "./dom.mjs";
import { Inspector } from "./inspector.mjs";
import { LensView } from "./lens_view.mjs";
import { Notices } from "./notices.mjs";
import { Session } from "./session.mjs";
import { StageView } from "./stage_view.mjs";
import { Strip } from "./strip.mjs";

document.head.append(element("link", { rel: "stylesheet", href: new URL("editor.css", import.meta.url).href }));

const QUICK_MS = 8;
const FIELDS = "input, select, textarea:not(.sv-keys)";

export class Editor {
  // ComfyUI leaves keys alone, undo included, while a text box has the focus.
  #keys = element("textarea", { className: "sv-keys", readOnly: true, ariaLabel: "Trajectory editor" });
  #play = button("Play", () => this.#togglePlay(), "Space");
  #undo = button("Undo", () => this.session.undo(), "Ctrl+Z");
  #redo = button("Redo", () => this.session.redo(), "Ctrl+Shift+Z");
  #full = button("Full window", () => this.#toggleFull());
  #time = box("sv-time");
  #message = element("div", { className: "sv-message", role: "status" });
  /** @type {{since: number, from: number, last: number} | null} */
  #playing = null;
  /** @type {View | null} */
  #drawnView = null;
  #paintingMs = 0;
  #request = 0;
  #disposed = false;
  #observers;
  #holder;
  #body;
  #parts;
  #pictures;

  /**
   * @param {HTMLElement} holder
   * @param {Host} host
   */
  constructor(holder, host) {
    const changed = () => this.#changed();
    this.#holder = holder;
    this.session = new Session(host, () => {
      if (this.session.view) this.cursor.settle();
      changed();
    });
    this.cursor = new Cursor(this.session, changed);
    this.stage = new StageView(this.cursor, changed);
    this.notices = new Notices(this.cursor);
    const [lens, inspector, strip] = [new LensView(this.cursor), new Inspector(this.cursor), new Strip(this.cursor)];
    this.#parts = [this.stage, lens, inspector, strip];
    this.#pictures = [this.stage, lens];
    const update = button("Update", host.update, "Run the graph as far as this node, and no further");
    const bar = box("sv-bar", update, this.#play, this.#time, this.#message, this.#undo, this.#redo, this.#full);
    this.#body = box("sv-body", this.stage.element, lens.element, inspector.element, strip.element);
    this.root = box("shotverse-editor", this.#keys, bar, this.notices.element, this.#body);
    this.root.dataset.captureWheel = "true";
    // For scripts that drive the editor, such as its tests and benchmark.
    Object.assign(this.root, { editor: this });
    this.#keepInput();
    holder.replaceChildren(this.root);

    const [resizing, theming] = [new ResizeObserver(changed), new MutationObserver(changed)];
    resizing.observe(this.stage.element);
    for (const themed of [document.documentElement, document.body]) {
      theming.observe(themed, { attributeFilter: ["class", "style"] });
    }
    this.#observers = [resizing, theming];
  }

  dispose() {
    this.#disposed = true;
    cancelAnimationFrame(this.#request);
    for (const observer of this.#observers) observer.disconnect();
    this.root.remove();
  }

  #changed() {
    if (!this.#disposed) this.#request ||= requestAnimationFrame((now) => this.#draw(now));
  }

  /** @param {number} now */
  #draw(now) {
    const { session, cursor } = this;
    const visible = session.view !== null && this.root.offsetWidth > 0;
    if (!visible) this.#playing = null;
    const moved = !this.#playing || this.#advance(this.#playing, now);
    this.#request = 0;
    if (this.#playing) this.#changed();
    if (!moved) return;
    this.#body.hidden = !session.view;
    this.#play.disabled = !session.view;
    this.#play.textContent = this.#playing ? "Pause" : "Play";
    [this.#undo.disabled, this.#redo.disabled] = [!session.past.length, !session.future.length];
    this.#message.textContent = this.#message.title = session.view ? session.message : "";
    this.notices.draw();
    if (!visible || !this.stage.element.clientHeight) return;
    const seconds = (session.frame / cursor.view.fps).toFixed(2);
    this.#time.textContent = `Shot ${cursor.index + 1} · frame ${session.frame} of ${cursor.total} · ${seconds} s`;
    for (const part of this.#parts) part.draw();
    this.root.dispatchEvent(new Event("drawn"));
    // With no GPU the pictures are slow, so an answer's paths go to the screen ahead of them.
    if (session.view !== this.#drawnView && this.#paintingMs > QUICK_MS) setTimeout(() => this.#paint());
    else this.#paint();
    this.#drawnView = session.view;
  }

  #paint() {
    if (this.#disposed || !this.session.view) return;
    const start = performance.now();
    try {
      const painted = this.#pictures.filter((picture) => picture.paint());
      if (painted.length) this.#paintingMs = performance.now() - start;
    } catch (error) {
      this.#message.textContent = /** @type {Error} */ (error).message;
    }
    this.root.dispatchEvent(new Event("painted"));
  }

  /**
   * By the clock, so that a slow machine drops frames and keeps time.
   * @param {{since: number, from: number, last: number}} playing
   * @param {number} now
   */
  #advance(playing, now) {
    const { session, cursor } = this;
    if (session.frame !== playing.last) Object.assign(playing, { since: now, from: session.frame });
    const frame = (playing.from + Math.floor(((now - playing.since) * cursor.view.fps) / 1000)) % cursor.total;
    if (frame === playing.last) return false;
    playing.last = frame;
    cursor.seek(frame);
    return true;
  }

  #togglePlay() {
    this.#playing = this.#playing ? null : { since: 0, from: 0, last: -1 };
    this.#changed();
  }

  #toggleFull() {
    const full = this.root.classList.toggle("sv-full");
    (full ? document.body : this.#holder).append(this.root);
    this.#full.textContent = full ? "Close" : "Full window";
    this.#keys.focus({ preventScroll: true });
  }

  /** Nothing that is pressed, typed or scrolled in the editor reaches the graph. */
  #keepInput() {
    const { root } = this;
    const inField = (/** @type {Event} */ event) => event.target instanceof Element && event.target.matches(FIELDS);
    const focus = () => this.#keys.focus({ preventScroll: true });
    // On the way down, so that a half-typed value is stored before the press chooses something else.
    root.addEventListener("pointerdown", (event) => inField(event) || focus(), true);
    root.addEventListener("mousedown", (event) => inField(event) || event.preventDefault());
    root.addEventListener("contextmenu", (event) => inField(event) || event.preventDefault());
    root.addEventListener("change", (event) => event.target instanceof HTMLSelectElement && focus());
    root.addEventListener("keydown", (event) => {
      const command = event.ctrlKey || event.metaKey;
      if (command && ["Enter", "s"].includes(event.key)) {
        focus();
        return; // Run and Save stay ComfyUI's
      }
      event.stopPropagation();
      if (inField(event)) {
        if (event.key === "Escape" || (event.key === "Enter" && event.target instanceof HTMLInputElement)) focus();
      } else if (!(event.target instanceof HTMLButtonElement && [" ", "Enter"].includes(event.key))) {
        const action = this.#shortcut(event.key.toLowerCase(), command, event.shiftKey);
        if (action) event.preventDefault();
        action?.();
      }
      // The graph's undo has seen this event already and reads it a frame later, when auto-queue is on even here.
      if (command) Object.defineProperty(event, "key", { value: "Unidentified" });
    });
    for (const type of ["pointerdown", "wheel", "contextmenu", "dblclick", "copy", "cut", "paste"]) {
      root.addEventListener(type, (event) => event.stopPropagation(), { passive: true });
    }
  }

  /**
   * @param {string} key
   * @param {boolean} command
   * @param {boolean} shift
   * @returns {(() => unknown) | undefined}
   */
  #shortcut(key, command, shift) {
    const { session, cursor } = this;
    if (command) return { z: () => (shift ? session.redo() : session.undo()), y: () => session.redo() }[key];
    if (key === "escape") return () => this.root.classList.contains("sv-full") && this.#toggleFull();
    if (!session.view) return undefined;
    return {
      " ": () => this.#togglePlay(),
      arrowleft: () => cursor.seek(session.frame - 1),
      arrowright: () => cursor.seek(session.frame + 1),
      arrowup: () => cursor.goTo(Math.max(cursor.index - 1, 0)),
      arrowdown: () => cursor.goTo(Math.min(cursor.index + 1, cursor.view.shots.length - 1)),
      k: () => cursor.addKey(),
      delete: () => cursor.deleteChosen(),
      backspace: () => cursor.deleteChosen(),
      a: () => this.stage.frame(),
      f: () => this.stage.frame([cursor.shot]),
    }[key];
  }
}
