// The plan, its edits and their history. The server applies every operation and bakes the result.
import { followDrag } from "./dom.mjs";

const CAST_CHUNK = 32; // frames asked for at once
const UNDO_STEPS = 200;

/** @type {(text: string) => Float32Array} */
function floats(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return new Float32Array(bytes.buffer);
}

/** @type {(set: {key: string, solids: string, clouds: Record<string, string>}) => View["set"]} */
const decodedSet = ({ key, solids, clouds }) => ({
  key,
  solids: floats(solids),
  clouds: Object.fromEntries(Object.entries(clouds).map(([world, points]) => [world, floats(points)])),
});

export class Session {
  /** @type {View | null} */
  view = null;
  /** Why nothing can be shown, or why the last operation was refused. */
  message = "";
  /** @type {string | null} "" with nothing connected, null until a connected plan has arrived */
  plan = null;
  edits = "";
  /** The playhead, counted over all shots. Each answer brings that frame's cast. */
  frame = 0;
  /** @type {string[]} */
  past = [];
  /** @type {string[]} */
  future = [];
  #shownEdits = "";
  #opened = "";
  #queue = Promise.resolve();
  /** @type {Map<string, Cast[]>} */
  #casts = new Map();
  #fetchingCast = false;
  #host;
  #changed;

  /**
   * @param {Host} host
   * @param {() => void} changed
   */
  constructor(host, changed) {
    this.#host = host;
    this.#changed = changed;
  }

  /**
   * Show what the node holds.
   * @param {string | null} plan
   * @param {string} edits
   */
  open(plan, edits) {
    const opening = JSON.stringify([plan, edits]);
    if (opening === this.#opened) return;
    this.#opened = opening;
    this.#enqueue(async () => {
      if (plan === this.plan && edits === this.edits && this.view) return;
      if (edits !== this.edits) [this.past, this.future] = [[], []];
      [this.plan, this.edits] = [plan, edits];
      await this.#reload();
    });
  }

  retry() {
    return this.#enqueue(() => this.#reload());
  }

  settled() {
    return this.#queue;
  }

  /** @param {Operation} operation */
  operate(...operation) {
    return this.#enqueue(async () => this.#commit(await this.#ask(this.edits, operation)));
  }

  /** One undo step out of many tries, each made on the edits as they were before the first. */
  gesture() {
    /** @type {Operation | null} */
    let waiting = null;
    /** @type {string | null} */
    let reached = null;
    let tried = false;
    return {
      attempt: (/** @type {Operation} */ operation) => {
        // Only the newest try is sent, so a slow answer never makes a backlog.
        if (!waiting) {
          this.#enqueue(async () => {
            const newest = waiting;
            waiting = null;
            reached = (await this.#ask(this.edits, newest)) ?? reached;
          });
        }
        [waiting, tried] = [operation, true];
      },
      end: (/** @type {boolean} */ completed) => {
        if (tried) this.#enqueue(async () => (completed ? this.#commit(reached) : this.#reload()));
      },
    };
  }

  /**
   * @param {HTMLElement} target
   * @param {PointerEvent} press
   * @param {(by: Pixel, at: Pixel) => Operation} operationAt
   */
  drag(target, press, operationAt) {
    const { attempt, end } = this.gesture();
    followDrag(target, press, (by, at) => attempt(operationAt(by, at)), end);
  }

  undo() {
    return this.#travel("past", "future");
  }

  redo() {
    return this.#travel("future", "past");
  }

  startOver() {
    return this.#enqueue(async () => {
      this.#commit("");
      await this.#reload();
    });
  }

  /**
   * The cast in one frame of a shot if it has arrived. What is missing there, or soon after, is asked for.
   * @param {number} index
   * @param {number} frame
   */
  cast(index, frame) {
    const shots = this.view?.shots ?? [];
    /** @type {(shot: Shot, frame: number) => Cast | undefined} */
    const held = (shot, frame) => this.#casts.get(shot.castKey)?.[shot.still ? 0 : frame];
    let start = shots.slice(0, index).reduce((sum, shot) => sum + shot.frames, 0);
    const first = start + frame;
    for (const shot of shots.slice(index, index + 2)) {
      const last = Math.min(shot.frames, first + CAST_CHUNK / 2 - start);
      for (let own = Math.max(first - start, 0); own < last; own++) {
        // During a drag every answer has another cast, and brings the frame that is shown.
        const wanted = start + own === first || this.#shownEdits === this.edits;
        if (wanted && !held(shot, own)) this.#fetchCast(start + own);
      }
      start += shot.frames;
    }
    return held(shots[index], frame);
  }

  /** @param {() => Promise<void>} job */
  #enqueue(job) {
    this.#queue = this.#queue.then(job).then(this.#changed, reportError);
    return this.#queue;
  }

  /** @param {string | null} edits */
  #commit(edits) {
    if (edits === null || edits === this.edits) return;
    this.past = [...this.past.slice(1 - UNDO_STEPS), this.edits];
    this.future = [];
    this.#store(edits);
  }

  /** @param {string} edits */
  #store(edits) {
    this.edits = edits;
    this.#opened = JSON.stringify([this.plan, edits]);
    this.#host.store(edits);
  }

  /**
   * @param {"past" | "future"} from
   * @param {"past" | "future"} to
   */
  #travel(from, to) {
    return this.#enqueue(async () => {
      const edits = this[from].pop();
      if (edits === undefined) return;
      this[to].push(this.edits);
      this.#store(edits);
      await this.#reload();
    });
  }

  async #reload() {
    this.message = "";
    if (this.plan === null || (await this.#ask(this.edits, null)) === null) this.view = null;
  }

  /**
   * @param {string} edits
   * @param {Operation | null} operation
   * @returns {Promise<string | null>} the edits that are now shown, or null if refused
   */
  async #ask(edits, operation) {
    const before = this.view;
    try {
      const answer = await this.#post({ edits, operation: operation?.[0], arguments: operation?.[1] });
      const known = new Map(before?.shots.map((shot) => [shot.key, shot]));
      const { set, shots } = answer.view;
      this.view = {
        ...answer.view,
        plan: this.plan,
        set: set.solids === undefined ? before?.set : decodedSet(set),
        shots: shots.map((/** @type {any} */ s) => known.get(s.key) ?? { ...s, cameras: floats(s.cameras) }),
      };
      const needed = new Set(this.view?.shots.map((shot) => shot.castKey));
      for (const key of this.#casts.keys()) if (!needed.has(key)) this.#casts.delete(key);
      [this.#shownEdits, this.message] = [answer.edits, ""];
      return answer.edits;
    } catch (error) {
      this.message = /** @type {Error} */ (error).message;
      return null;
    }
  }

  /** @param {number} frame */
  async #fetchCast(frame) {
    if (this.#fetchingCast || this.message) return;
    this.#fetchingCast = true;
    try {
      await this.#post({ edits: this.#shownEdits, frame, cast_frames: CAST_CHUNK });
    } catch (error) {
      this.message = /** @type {Error} */ (error).message;
    }
    this.#fetchingCast = false;
    this.#changed();
  }

  /** @param {object} fields */
  async #post(fields) {
    const known = this.view ? [this.view.set, ...this.view.shots].map((part) => part.key) : [];
    const body = JSON.stringify({ plan: this.plan, known, frame: this.frame, ...fields });
    const answer = await this.#host
      .post(body)
      .then((response) => response.json())
      .catch(() => ({ error: "ComfyUI did not answer; check that it is running, then try again." }));
    if (answer.error) throw new Error(answer.error);
    const { key, first, frames } = answer.cast;
    const held = this.#casts.get(key) ?? [];
    for (const [i, cast] of frames.entries()) held[first + i] ??= { ...cast, solids: floats(cast.solids) };
    this.#casts.set(key, held);
    return answer;
  }
}
