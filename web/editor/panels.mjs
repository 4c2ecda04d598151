// The inspector's three panels, where values are typed.
import { button, element } from "./dom.mjs";
import { Form } from "./form.mjs";
import { gripOf } from "./grips.mjs";
import { clamp, frameOf, subtract } from "./vectors.mjs";

/** @typedef {import("./cursor.mjs").Cursor} Cursor */

/** @type {(values: string[]) => [string, string][]} */
const plainly = (values) => values.map((value) => [value, value]);

const MOVES = [
  ...["static", "dolly in", "dolly out", "zoom in", "zoom out", "dolly zoom in", "dolly zoom out"],
  ...["pan", "truck", "orbit"].flatMap((move) => [`${move} left`, `${move} right`]),
  ...["tilt", "pedestal", "crane"].flatMap((move) => [`${move} up`, `${move} down`]),
  ...["orbit left 360°", "roll clockwise", "roll counterclockwise"],
];

/** @param {Cursor} cursor */
export function cameraPanel(cursor) {
  const form = new Form();
  /** @type {(field: string) => (value: unknown) => Promise<void>} */
  const setting = (field) => (value) => cursor.onShot("set_key", { key: cursor.keyIndex, [field]: value });
  form.row(
    () => `Key ${cursor.keyIndex + 1}/${cursor.shot.keys.length}`,
    button("‹", () => cursor.chooseKey(cursor.index, cursor.keyIndex - 1), "Previous key"),
    button("›", () => cursor.chooseKey(cursor.index, cursor.keyIndex + 1), "Next key"),
    button("Add key", () => cursor.addKey(), "At the playhead (K)"),
    button("Delete key", () => cursor.onShot("delete_key", { key: cursor.keyIndex })),
  );
  form.vector("Position", () => cursor.key.position, setting("position"));
  form.vector("Aim", () => cursor.key.aim, setting("aim"));
  form.scalar("Lens mm", () => cursor.key.lens, setting("lens"));
  form.scalar("Roll °", () => cursor.key.roll, setting("roll"));
  form.scalar(
    "Frame",
    () => frameOf(cursor.shot, cursor.key),
    (frame) => setting("at")(clamp(frame / Math.max(cursor.shot.frames - 1, 1), 0, 1)),
  );
  /** @type {[string, string][]} */
  const eases = [
    ["flow", "Flow through"],
    ["rest", "Come to rest"],
    ["linear", "Linear"],
  ];
  form.choice(
    "Easing",
    () => eases,
    () => cursor.key.ease,
    setting("ease"),
  );
  form.heading("Whole shot");
  wholeShotFields(form, cursor);
  return form;
}

/**
 * @param {Form} form
 * @param {Cursor} cursor
 */
function wholeShotFields(form, cursor) {
  form.choice(
    "Subject",
    () => [["", "None"], ...plainly(cursor.view.subjects.map(({ id }) => id))],
    () => cursor.shot.subject ?? "",
    (id) => cursor.onShot("track", { subject: id || null, tracking: cursor.shot.tracking.replace("none", "aim") }),
  );
  /** @type {[string, string][]} */
  const trackings = [
    ["none", "Only at the keys"],
    ["aim", "Aim locked on it"],
    ["carry", "Travel with it"],
  ];
  form.when(
    () => cursor.shot.subject !== null,
    () =>
      form.choice(
        "Tracking",
        () => trackings,
        () => cursor.shot.tracking,
        (tracking) => cursor.onShot("track", { subject: cursor.shot.subject, tracking }),
      ),
  );
  form.scalar(
    "Shake",
    () => cursor.shot.shake,
    (shake) => cursor.onShot("set_shot", { shake }),
  );
  const moves = element("datalist", { id: `sv-moves-${Math.random()}` });
  moves.append(...MOVES.map((value) => element("option", { value })));
  const words = element("input", { ariaLabel: "Move", placeholder: "orbit left 90°" });
  words.setAttribute("list", moves.id);
  const apply = () => cursor.onShot("apply_move", { words: words.value || words.placeholder });
  words.onkeydown = (event) => event.key === "Enter" && apply();
  form.row("Move", words, moves, button("Apply", apply, "Replace the keys with this move, from the first key"));
  const choosePath = () => cursor.choose({ kind: "path" });
  form.row("", button("Move, turn or scale the path", choosePath, "Or click the path or its frustum"));
}

/** @param {Cursor} cursor */
export function shotPanel(cursor) {
  const form = new Form();
  /** @type {(field: string) => (value: unknown) => Promise<void>} */
  const setting = (field) => (value) => cursor.onShot("set_shot", { [field]: value });
  /** @type {(field: string) => (value: unknown) => Promise<void>} */
  const scene = (field) => (value) => cursor.session.operate("set_scene", { [field]: value });
  /** @param {string} operation */
  const making = async (operation, values = {}) => {
    const count = cursor.view.shots.length;
    await cursor.onShot(operation, values);
    if (cursor.view.shots.length > count) cursor.goTo(cursor.index + 1);
  };
  form.text("Shot caption", () => cursor.shot.caption, setting("caption"));
  form.scalar("Frames", () => cursor.shot.frames, setting("frames"));
  const retake = button("New take", () => setting("take")(cursor.shot.take + 1), "Render this shot with another seed");
  form.scalar("Take", () => cursor.shot.take, setting("take"), retake);
  form.row(
    "",
    button("Add shot", () => making("add_shot")),
    button("Split", () => making("split_shot", { frame: cursor.frame }), "At the playhead"),
    button("Duplicate", () => making("duplicate_shot")),
  );
  form.row(
    "",
    button("Earlier", () => cursor.onShot("reorder_shot", { by: -1 })),
    button("Later", () => cursor.onShot("reorder_shot", { by: 1 })),
    button("Reset shot", () => cursor.onShot("reset_shot"), "Back to the plan"),
    button("Delete shot", () => cursor.onShot("delete_shot")),
  );
  form.heading("Scene");
  form.text("Scene caption", () => cursor.view.caption, scene("caption"));
  form.vector("Picture", () => cursor.view.size, scene("size"), ["width", "height"]);
  form.scalar("Frame rate", () => cursor.view.fps, scene("fps"));
  return form;
}

/** @param {Cursor} cursor */
export function stagePanel(cursor) {
  const form = new Form();
  const subject = () => cursor.view.subjects[cursor.subjectIndex];
  form.choice(
    "Add",
    () => [["", "A person or prop…"], ...plainly(cursor.view.addable)],
    () => "",
    async (form) => {
      const before = new Set(cursor.view.subjects.map(({ id }) => id));
      await cursor.onShot("add_subject", { form });
      const added = cursor.view.subjects.find(({ id }) => !before.has(id));
      if (added) cursor.choose({ kind: "subject", subject: added.id });
    },
  );
  form.choice(
    "Chosen",
    () => [["", "Nobody"], ...plainly(cursor.view.subjects.map(({ id }) => id))],
    () => subject()?.id ?? "",
    (id) => id && cursor.choose({ kind: "subject", subject: id }),
  );
  /** @type {(operation: string, values?: object) => Promise<void>} */
  const change = (operation, values) => cursor.session.operate(operation, { subject: subject().id, ...values });
  const grip = () => /** @type {Grip} */ (gripOf(cursor));
  const facing = () => cursor.cast?.places[cursor.subjectIndex]?.[3] ?? 0;
  form.when(
    () => cursor.subjectIndex >= 0 && gripOf(cursor) !== null,
    () => {
      form.vector(
        "Place",
        () => grip().position,
        (place) => cursor.session.operate(...grip().move(subtract(/** @type {Vector} */ (place), grip().position))),
      );
      form.scalar("Facing °", facing, (degrees) => change("change_subject", { turn: degrees - facing() }));
      form.vector(
        "Size",
        () => subject().size,
        (size) => change("change_subject", { size }),
        ["width", "height", "depth"],
      );
      const addWaypoint = () => cursor.onShot("add_waypoint", { subject: subject().id, at: cursor.at });
      form.row(
        "",
        button("Add waypoint", addWaypoint, "Where it is at the playhead; drag the dot to send it elsewhere"),
        button("Reset subject", () => change("reset_subject"), "Back to the plan's place, facing and size"),
        button("Delete", () => cursor.deleteChosen(), "The chosen waypoint or subject"),
      );
    },
  );
  return form;
}
