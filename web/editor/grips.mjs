// What dragging does to each thing that can be chosen.
import { add, mean, scale } from "./vectors.mjs";

/** A tenth of a millimetre keeps the stored edits short. @type {(vector: Vector) => number[]} */
const rounded = (vector) => vector.map((metres) => Math.round(metres * 1e4) / 1e4);

/**
 * @param {import("./cursor.mjs").Cursor} cursor
 * @returns {Grip | null}
 */
export function gripOf({ chosen, shot, key, keyIndex, subjectIndex, view, cast }) {
  if (chosen.kind === "subject") {
    const { subject } = chosen;
    const place = cast?.places[subjectIndex];
    if (!place) return null;
    return {
      position: [place[0], place[1], place[2]],
      move: (by) => ["change_subject", { subject, move: rounded(by) }],
      turn: (turn) => ["change_subject", { subject, turn }],
      scale: (by) => ["change_subject", { subject, size: rounded(scale(view.subjects[subjectIndex].size, by)) }],
    };
  }
  if (chosen.kind === "waypoint") {
    const { subject, waypoint } = chosen;
    const position = shot.paths[subjectIndex][waypoint];
    return {
      position,
      move: (by) => ["set_waypoint", { subject, shot: shot.id, waypoint, position: rounded(add(position, by)) }],
    };
  }
  if (chosen.kind === "path") {
    return {
      position: mean(shot.keys.map(({ position }) => position)),
      move: (by) => ["transform_path", { shot: shot.id, move: rounded(by) }],
      turn: (turn) => ["transform_path", { shot: shot.id, turn }],
      scale: (by) => ["transform_path", { shot: shot.id, scale: by }],
    };
  }
  const field = chosen.kind === "aim" ? "aim" : "position";
  return {
    position: key[field],
    move: (by) => ["set_key", { shot: shot.id, key: keyIndex, [field]: rounded(add(key[field], by)) }],
  };
}
