"""What the browser draws. Large parts carry a digest, and are left out when the browser has them already."""

import base64
from typing import Any

import numpy as np

from ..previz import materials
from ..previz.scene import set_solids, subject_solids
from ..previz.solids import Kind, Solids
from ..store import digest
from ..trajectory import Stage, Trajectory
from ..trajectory.geometry import lenses_of
from ..trajectory.motion import Motion, motion
from .session import Session
from .stage_operations import ADDABLE

_MOST_POINTS, _POINT_RADIUS = 3000, 0.003
_CROWN = 0.07  # of a person's height, above the highest joint


def describe(session: Session, known: set[str]) -> dict[str, Any]:
    t = session.result
    set_key = digest(t.stage.model_dump_json(include={"props"}), _glance(t.stage))
    return {
        "caption": t.caption,
        "fps": t.fps,
        "size": t.size,
        "tile": t.stage.tile,
        "addable": list(ADDABLE),
        "subjects": [{"id": s.id, "form": s.form, "size": s.size} for s in t.stage.subjects],
        "set": {"key": set_key} | ({} if set_key in known else _set(t.stage)),
        "shots": [_shot(session, index, known) for index in range(len(t.shots))],
        "lost": _lost(session),
    }


def describe_cast(t: Trajectory, index: int, first: int, count: int) -> dict[str, Any]:
    """The subjects' solids and places for some frames of one shot."""
    shot = t.shots[index]
    still = _is_still(t, index)
    frames = range(1) if still else range(first, min(first + count, shot.frames))
    times = np.zeros(1) if still else shot.times
    motions = [motion(s, t.marks(s.id, index), times, shot.frames / t.fps) for s in t.stage.subjects]
    return {
        "key": _cast_key(t, index),
        "first": frames.start,
        "frames": [
            {
                "solids": _solids(subject_solids(motions, frame, range(len(motions)))),
                "places": [_place(m, frame) for m in motions],
            }
            for frame in frames
        ],
    }


def _glance(stage: Stage) -> list[object]:
    """Enough of the points to tell them from others."""
    return [(cloud.world, len(cloud.points), cloud.points[0], cloud.points[-1]) for cloud in stage.clouds]


def _set(stage: Stage) -> dict[str, Any]:
    clouds = {}
    for cloud in stage.clouds:
        points = np.array(cloud.points[:: len(cloud.points) // _MOST_POINTS + 1])
        # Further from the middle they are larger, and so stay visible from the cameras.
        radii = _POINT_RADIUS * np.maximum(np.linalg.norm(points, axis=1), np.median(np.linalg.norm(points, axis=1)))
        each = np.ones(len(points), int)
        dots = Solids(each * Kind.BOX, radii[:, None, None] * np.eye(3), points, each * materials.of_subject(4))
        clouds[cloud.world] = _solids(dots)
    return {"solids": _solids(set_solids(stage.props)), "clouds": clouds}


def _shot(session: Session, index: int, known: set[str]) -> dict[str, Any]:
    t = session.result
    shot, cast = t.shots[index], _cast_key(t, index)
    edit = session.edits.shots.get(shot.id)
    key = digest(shot.model_dump_json(), edit and edit.model_dump_json(), cast, t.size, t.fps)
    if key in known:
        return {"key": key}
    c2w, K = t.cameras(index)
    return {
        "key": key,
        "castKey": cast,
        "still": _is_still(t, index),
        "edited": edit is not None,
        "added": edit is not None and edit.added,
        "dense": shot.dense is not None,
        **shot.model_dump(include={"id", "world", "frames", "caption", "take", "shake", "subject", "tracking"}),
        "keys": [key.model_dump(exclude={"rotation"}) for key in session.camera(shot.id).keys],
        "cameras": _floats(np.c_[c2w[:, :3].reshape(-1, 12), lenses_of(K)]),
        "paths": [[mark.position for mark in t.marks(s.id, index)] for s in t.stage.subjects],
    }


def _place(moving: Motion, frame: int) -> list[float]:
    position, height = moving.positions[frame], moving.subject.size[1]
    if moving.subject.form == "person":
        height = moving.joints(frame)[:, 1].max() - position[1] + _CROWN * height
    return [*position.tolist(), float(moving.facings[frame]), float(height)]


def _is_still(t: Trajectory, index: int) -> bool:
    return all(len(t.marks(subject.id, index)) == 1 for subject in t.stage.subjects)


def _cast_key(t: Trajectory, index: int) -> str:
    states = [
        (s.id, s.form, s.size, [(m.at, m.position, m.facing, m.posture, m.reach, m.ease) for m in t.marks(s.id, index)])
        for s in t.stage.subjects
    ]
    return digest(states, t.shots[index].frames, t.fps)


def _lost(session: Session) -> list[dict[str, Any]]:
    """Edits that show nowhere: their shot or subject was deleted here, or has left the script."""
    shown = {shot.id for shot in session.result.shots}, {subject.id for subject in session.result.stage.subjects}
    planned = {shot.id for shot in session.plan.shots}, {subject.id for subject in session.plan.stage.subjects}
    shots = [
        {"kind": "shot", "id": name, "label": edit.label, "deleted": name in planned[0]}
        for name, edit in session.edits.shots.items()
        if name not in shown[0]
    ]
    return shots + [
        {"kind": "subject", "id": name, "label": name, "deleted": name in planned[1]}
        for name in session.edits.subjects
        if name not in shown[1]
    ]


def _solids(solids: Solids) -> str:
    """Sixteen numbers each: kind, three axes, centre and colour."""
    colours = materials.PALETTE[solids.materials, 0] / 255
    return _floats(np.c_[solids.kinds, solids.axes.transpose(0, 2, 1).reshape(-1, 9), solids.centres, colours])


def _floats(values: np.ndarray) -> str:
    return base64.b64encode(values.astype("<f4").tobytes()).decode()
