// Labelled fields that are built once and kept up to date, so that typing is never interrupted.
import { box, element } from "./dom.mjs";

export class Form {
  element = box("sv-form");
  /** @type {(() => void)[]} */
  #refreshers = [];
  #parent = this.element;

  refresh() {
    for (const refresh of this.#refreshers) refresh();
  }

  /**
   * The fields that `fill` adds show, and are read, only while `shown` holds.
   * @param {() => boolean} shown
   * @param {() => void} fill
   */
  when(shown, fill) {
    const [outer, before] = [this.#parent, this.#refreshers];
    const group = outer.appendChild(box("sv-form"));
    [this.#parent, this.#refreshers] = [group, []];
    fill();
    const own = this.#refreshers;
    [this.#parent, this.#refreshers] = [outer, before];
    before.push(() => {
      group.hidden = !shown();
      if (!group.hidden) for (const refresh of own) refresh();
    });
  }

  /**
   * @param {string | (() => string)} label
   * @param {HTMLElement[]} fields
   */
  row(label, ...fields) {
    const name = element("span");
    this.#refreshers.push(() => {
      const text = typeof label === "string" ? label : label();
      if (name.textContent !== text) name.textContent = text;
    });
    this.#parent.append(box("sv-row", ...(label ? [name] : []), ...fields));
  }

  /** @param {string} text */
  heading(text) {
    this.#parent.append(box("sv-heading", text));
  }

  /**
   * @param {string} name
   * @param {() => number} read
   * @param {(value: number) => unknown} write
   */
  number(name, read, write) {
    const input = element("input", { type: "number", step: "any", ariaLabel: name, title: name });
    const shown = () => String(Math.round(read() * 1e3) / 1e3);
    return this.#bind(input, shown, (text) => text && write(Number(text)));
  }

  /**
   * @param {string} label
   * @param {() => number[]} read
   * @param {(value: number[]) => unknown} write
   */
  vector(label, read, write, parts = ["x", "y", "z"]) {
    const fields = parts.map((part, i) =>
      this.number(
        `${label} ${part}`,
        () => read()[i],
        (value) => write(read().with(i, value)),
      ),
    );
    this.row(label, ...fields);
  }

  /**
   * @param {string} label
   * @param {() => number} read
   * @param {(value: number) => unknown} write
   * @param {HTMLElement[]} beside
   */
  scalar(label, read, write, ...beside) {
    this.row(label, this.number(label, read, write), ...beside);
  }

  /**
   * @param {string} label
   * @param {() => string} read
   * @param {(value: string) => unknown} write
   */
  text(label, read, write) {
    this.row("", this.#bind(element("textarea", { ariaLabel: label, placeholder: label, rows: 3 }), read, write));
  }

  /**
   * @param {string} label
   * @param {() => [value: string, text: string][]} options
   * @param {() => string} read
   * @param {(value: string) => unknown} write
   */
  choice(label, options, read, write) {
    const select = element("select", { ariaLabel: label });
    let listed = "";
    this.#refreshers.push(() => {
      if (JSON.stringify(options()) === listed) return;
      listed = JSON.stringify(options());
      select.replaceChildren(...options().map(([value, text]) => element("option", { value }, text)));
    });
    this.row(label, this.#bind(select, read, write));
  }

  /**
   * @template {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field
   * @param {Field} field
   * @param {() => string} read
   * @param {(value: string) => unknown} write
   */
  #bind(field, read, write) {
    let typing = false;
    field.addEventListener("input", () => {
      typing = true;
    });
    field.addEventListener("blur", () => {
      typing = false;
    });
    field.addEventListener("change", () => {
      typing = false;
      write(field.value);
    });
    this.#refreshers.push(() => {
      if (!typing && field.value !== read()) field.value = read();
    });
    return field;
  }
}
