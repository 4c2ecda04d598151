// What the stage view draws over the stage: every shot's path, keys and frustum, and the subjects' names and paths.
import { shotColour } from "./dom.mjs";
import { add, rayThrough, shotCamera } from "./vectors.mjs";

const MOST_PATH_POINTS = 96;
const QUIET = 0.6;

/**
 * @typedef {import("./pen.mjs").Pen} Pen
 * @typedef {import("./cursor.mjs").Cursor} Cursor
 * @typedef {(choose: () => void) => (event: PointerEvent) => void} Taking chooses a thing and starts to drag it
 */

/** @type {WeakMap<Shot, Vector[]>} */
const paths = new WeakMap();

/** @param {Shot} shot */
export function pathOf(shot) {
  const count = Math.min(shot.frames, MOST_PATH_POINTS);
  const frameAt = (/** @type {number} */ i) => Math.round((i * (shot.frames - 1)) / Math.max(count - 1, 1));
  const path = paths.get(shot) ?? Array.from({ length: count }, (_, i) => shotCamera(shot, frameAt(i)).eye);
  paths.set(shot, path);
  return path;
}

/**
 * @param {Pen} pen
 * @param {Cursor} cursor
 * @param {Taking} taking
 */
export function drawShots(pen, cursor, taking) {
  const { shots, size } = cursor.view;
  // A shot in another world has no place in this one.
  const order = [...shots.keys()].filter((index) => index !== cursor.index && shots[index].world === cursor.shot.world);
  for (const index of [...order, cursor.index]) {
    const [shot, colour, current] = [shots[index], shotColour(index), index === cursor.index];
    const path = pen.line(pathOf(shot), colour, current ? { width: 3 } : { width: 1.5, alpha: QUIET });
    const choosePath = () => {
      if (!current) cursor.goTo(index);
      cursor.choose({ kind: "path" });
    };
    pen.onPress(path, 5, 1, taking(choosePath));
    const frustum = drawFrustum(pen, shotCamera(shot, current ? cursor.frame : 0), size, colour, current);
    pen.onPress(frustum, 4, 1, taking(choosePath));
    if (current) {
      pen.line([cursor.key.position, cursor.key.aim], colour, { dashed: true });
      const aim = pen.mark(cursor.key.aim, colour, { radius: 5, hollow: true });
      const chooseAim = () => cursor.chooseKey(index, cursor.keyIndex, "aim");
      pen.onPress(aim, 8, 4, taking(chooseAim));
    }
    // The key in hand goes last, and so on top: the keys of a pan all stand in one place.
    const inHand = current ? cursor.keyIndex : 0;
    for (const i of [...[...shot.keys.keys()].filter((other) => other !== inHand), inHand]) {
      const style = i === inHand ? { radius: 8, text: String(index + 1) } : { radius: current ? 5 : 3 };
      const chooseKey = () => cursor.chooseKey(index, i);
      const rank = current ? 4 : 2;
      pen.onPress(pen.mark(shot.keys[i].position, colour, style), 9, rank, taking(chooseKey));
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Pixel} size
 * @param {string} colour
 * @param {boolean} current
 */
function drawFrustum(pen, camera, [width, height], colour, current) {
  /** @type {Pixel[]} */
  const corners = [
    [0, 0],
    [width, 0],
    [width, height],
    [0, height],
  ];
  const rays = corners.map((corner) => rayThrough(camera, corner));
  const length = pen.metres(camera.eye, current ? 58 : 34) / Math.hypot(...rays[0]);
  const [a, b, c, d] = rays.map((ray) => add(camera.eye, ray, length));
  const alpha = current ? 1 : QUIET;
  pen.line([a, camera.eye, b, camera.eye, c, camera.eye, d], colour, { alpha });
  return pen.line([a, b, c, d, a], colour, { alpha, fill: current ? 0.25 : 0.08 });
}

/**
 * @param {Pen} pen
 * @param {Cursor} cursor
 * @param {Taking} taking
 */
export function drawSubjects(pen, cursor, taking) {
  for (const [i, { id: subject, size }] of cursor.view.subjects.entries()) {
    const place = cursor.cast?.places[i];
    if (!place) continue;
    /** @type {Vector} */
    const foot = [place[0], place[1], place[2]];
    const head = add(foot, [0, place[4], 0]);
    const reach = Math.min(Math.max(Math.max(size[0], size[2]) / 2 / pen.metres(foot, 1), 8), 40);
    const chooseSubject = () => cursor.choose({ kind: "subject", subject });
    pen.onPress(pen.line([foot, head], pen.theme.ink, { alpha: 0 }), reach, 0, taking(chooseSubject));
    pen.label(head, subject);
    const path = cursor.shot.paths[i];
    if (path.length < 2) continue;
    pen.line(path, pen.theme.ink, { dashed: true, alpha: QUIET });
    if (i !== cursor.subjectIndex) continue;
    for (const [waypoint, position] of path.entries()) {
      const chooseWaypoint = () => cursor.choose({ kind: "waypoint", subject, waypoint });
      pen.onPress(pen.mark(position, pen.theme.ink, { radius: 4 }), 7, 4, taking(chooseWaypoint));
    }
  }
}
