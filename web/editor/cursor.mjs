// Where the artist is in the plan: the playhead, the key in hand and what is chosen on the stage.
import { clamp, frameOf } from "./vectors.mjs";

export class Cursor {
  index = 0;
  /** Within the shot. */
  frame = 0;
  keyIndex = 0;
  /** @type {Chosen} */
  chosen = { kind: "key" };
  /** The last cast that arrived, which stands in while the next is on its way. @type {Cast | undefined} */
  cast;
  #shotId = "";
  #changed;

  /**
   * @param {import("./session.mjs").Session} session
   * @param {() => void} changed
   */
  constructor(session, changed) {
    this.session = session;
    this.#changed = changed;
  }

  /** Parts of the editor are drawn, and take input, only while there is a view. */
  get view() {
    return /** @type {View} */ (this.session.view);
  }

  get shot() {
    return this.view.shots[this.index];
  }

  get key() {
    return this.shot.keys[this.keyIndex];
  }

  get at() {
    return this.frame / Math.max(this.shot.frames - 1, 1);
  }

  get isOnKey() {
    return frameOf(this.shot, this.key) === this.frame;
  }

  /** -1 unless a subject or one of its waypoints is chosen. */
  get subjectIndex() {
    const { chosen } = this;
    return "subject" in chosen ? this.view.subjects.findIndex(({ id }) => id === chosen.subject) : -1;
  }

  get total() {
    return this.startOf(this.view.shots.length);
  }

  /** @param {number} index */
  startOf(index) {
    return this.view.shots.slice(0, index).reduce((sum, shot) => sum + shot.frames, 0);
  }

  /** Stay with the same shot in a new view, and let go of whatever has left it. */
  settle() {
    const found = this.view.shots.findIndex(({ id }) => id === this.#shotId);
    this.index = found < 0 ? Math.min(this.index, this.view.shots.length - 1) : found;
    this.#shotId = this.shot.id;
    this.frame = Math.min(this.frame, this.shot.frames - 1);
    this.keyIndex = Math.min(this.keyIndex, this.shot.keys.length - 1);
    const { chosen } = this;
    if ("subject" in chosen && this.subjectIndex < 0) this.chosen = { kind: "key" };
    else if (chosen.kind === "waypoint" && !this.shot.paths[this.subjectIndex][Math.max(chosen.waypoint, 1)]) {
      this.chosen = { kind: "subject", subject: chosen.subject };
    }
    this.session.frame = this.startOf(this.index) + this.frame;
    this.cast = this.session.cast(this.index, this.frame) ?? this.cast;
  }

  /** @param {number} frame counted over all shots */
  seek(frame) {
    let [index, left] = [0, clamp(Math.floor(frame), 0, this.total - 1)];
    while (left >= this.view.shots[index].frames) left -= this.view.shots[index++].frames;
    this.goTo(index, left);
  }

  /**
   * @param {number} index
   * @param {number} frame
   */
  goTo(index, frame = 0) {
    [this.index, this.frame] = [index, frame];
    this.#shotId = this.shot.id;
    const gaps = this.shot.keys.map((key) => Math.abs(key.at - this.at));
    this.keyIndex = gaps.indexOf(Math.min(...gaps));
    this.choose(this.chosen);
  }

  /**
   * @param {number} index
   * @param {number} keyIndex
   * @param {"key" | "aim"} kind
   */
  chooseKey(index, keyIndex, kind = "key") {
    const shot = this.view.shots[index];
    const own = clamp(keyIndex, 0, shot.keys.length - 1);
    this.goTo(index, frameOf(shot, shot.keys[own]));
    this.keyIndex = own;
    this.choose({ kind });
  }

  /** @param {Chosen} chosen */
  choose(chosen) {
    this.chosen = chosen;
    this.settle();
    this.#changed();
  }

  /**
   * An operation on the shot at the playhead.
   * @param {string} name
   * @param {object} values
   */
  onShot(name, values = {}) {
    return this.session.operate(name, { shot: this.shot.id, ...values });
  }

  async addKey() {
    await this.onShot("add_key", { at: this.at });
    this.goTo(this.index, this.frame);
    this.choose({ kind: "key" });
  }

  deleteChosen() {
    const { chosen } = this;
    if (chosen.kind === "subject") return this.session.operate("delete_subject", { subject: chosen.subject });
    if (chosen.kind === "waypoint") {
      return this.onShot("delete_waypoint", { subject: chosen.subject, waypoint: chosen.waypoint });
    }
    return chosen.kind === "path" ? this.onShot("delete_shot") : this.onShot("delete_key", { key: this.keyIndex });
  }
}
