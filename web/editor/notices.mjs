// What the artist must know: why nothing is shown, and edits whose shot or subject is gone.
import { box, button, element } from "./dom.mjs";

export class Notices {
  element = box("sv-notices");
  #shown = "";
  #cursor;

  /** @param {import("./cursor.mjs").Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
  }

  draw() {
    const { view, message, plan, edits } = this.#cursor.session;
    const state = JSON.stringify([view?.lost, view ? "" : message, plan === null, !edits]);
    if (state === this.#shown) return;
    this.#shown = state;
    this.element.replaceChildren(...(view ? view.lost.map((lost) => this.#lost(lost)) : [this.#blocked()]));
  }

  #blocked() {
    const { session } = this.#cursor;
    if (session.plan === null) return box("sv-blocked", "Press Update to fetch the plan.");
    if (!session.message) return box("sv-blocked", "Loading…");
    const startOver = button("Start over", () => session.startOver(), "Drop the edits. Undo brings them back.");
    const remedies = [button("Try again", () => session.retry()), ...(session.edits ? [startOver] : [])];
    return box("sv-blocked", element("p", { role: "alert" }, session.message), box("sv-row", ...remedies));
  }

  /** @param {View["lost"][number]} lost */
  #lost({ kind, id, label, deleted }) {
    const cursor = this.#cursor;
    /** @type {(text: string, operation: string, values: () => object) => HTMLElement} */
    const action = (text, operation, values) => button(text, () => cursor.session.operate(operation, { ...values() }));
    const text = deleted ? `Deleted ${kind}: ${label}` : `An edited ${kind} has left the script: ${label}`;
    const actions =
      kind === "subject"
        ? [
            action(deleted ? "Restore" : "Discard", deleted ? "restore_subject" : "reset_subject", () => ({
              subject: id,
            })),
          ]
        : [action("Restore", "restore_edit", () => ({ edit: id }))];
    if (kind === "shot" && !deleted) {
      actions.push(
        action("Apply to this shot", "restore_edit", () => ({ edit: id, onto: cursor.shot.id })),
        action("Discard", "discard_edit", () => ({ edit: id })),
      );
    }
    return box("sv-row sv-lost", element("span", { title: text }, text), ...actions);
  }
}
