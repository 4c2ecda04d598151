// The panels behind their tabs. Choosing something on the stage brings up its panel.
import { box, button } from "./dom.mjs";
import { cameraPanel, shotPanel, stagePanel } from "./panels.mjs";

export class Inspector {
  #shown = 0;
  #chosen;
  #cursor;
  #panels;
  #tabs;

  /** @param {import("./cursor.mjs").Cursor} cursor */
  constructor(cursor) {
    this.#cursor = cursor;
    this.#chosen = cursor.chosen;
    this.#panels = [cameraPanel, shotPanel, stagePanel].map((build) => build(cursor));
    this.#tabs = ["Camera", "Shot", "Stage"].map((name, i) => {
      const show = () => {
        this.#shown = i;
        this.draw();
      };
      return Object.assign(button(name, show), { role: "tab" });
    });
    const panels = box("sv-panels", ...this.#panels.map((panel) => panel.element));
    this.element = box("sv-inspector", box("sv-tabs", ...this.#tabs), panels);
  }

  draw() {
    const { chosen } = this.#cursor;
    if (chosen !== this.#chosen) this.#shown = "subject" in chosen ? 2 : 0;
    this.#chosen = chosen;
    for (const [i, panel] of this.#panels.entries()) {
      panel.element.hidden = i !== this.#shown;
      this.#tabs[i].ariaSelected = String(i === this.#shown);
    }
    this.#panels[this.#shown].refresh();
  }
}
