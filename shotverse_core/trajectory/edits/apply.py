"""A plan and edits to the edited trajectory."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from pydantic import ValidationError

from ...errors import ShotVerseError
from ...limits import MAX_FRAMES, MAX_SHOTS
from ..bake import bake
from ..conform import conform, resample
from ..grid import STRIDE
from ..motion import positions_at
from ..record import point
from ..shot import DensePath, Key, Shot
from ..stage import Subject, Waypoint
from ..value import Trajectory
from .blocking import edited_blocking
from .state import Anchor, Camera, Edits, ShotEdit, damaged_edits

# What is edited when no plan is connected. Stored edits rest on it, so it never changes.
BLANK = Trajectory(shots=(Shot(id="first", frames=81, keys=(Key(at=0, position=(0, 1.6, 5), aim=(0, 1.1, 0)),)),))
_UNEDITED = ShotEdit()


def apply_edits(plan: Trajectory, edits: Edits) -> Trajectory:
    if edits == Edits():
        return plan
    try:
        return _apply(conform(plan, size=edits.size) if edits.size else plan, edits)
    except ValidationError as error:
        raise damaged_edits(error) from None


def shot_order(plan: Trajectory, edits: Edits) -> list[str]:
    """The artist's order. A shot that is new upstream goes after the one that it follows there."""
    planned = [shot.id for shot in plan.shots]
    known = {*planned, *(shot_id for shot_id, edit in edits.shots.items() if edit.added)}
    order = [shot_id for shot_id in dict.fromkeys(edits.order) if shot_id in known]
    placed = set(order)
    for i, shot_id in enumerate(planned):
        if shot_id not in placed:
            order.insert(order.index(planned[i - 1]) + 1 if i else 0, shot_id)
    order += sorted(known - set(order))
    return [shot_id for shot_id in order if not edits.shots.get(shot_id, _UNEDITED).removed] or planned[:1]


def anchors_of(subject: Subject, marks: Sequence[Waypoint], keys: Sequence[Key]) -> tuple[Anchor, ...]:
    return tuple((*point(place), subject.size[1]) for place in positions_at(marks, np.array([k.at for k in keys])))


def _apply(plan: Trajectory, edits: Edits) -> Trajectory:
    index = {shot.id: i for i, shot in enumerate(plan.shots)}
    rows = [(shot_id, edits.shots.get(shot_id, _UNEDITED)) for shot_id in shot_order(plan, edits)]
    sources = [index.get(edit.source or shot_id) for shot_id, edit in rows]
    planned = [BLANK.shots[0] if source is None else plan.shots[source] for source in sources]
    lengths = [edit.frames or shot.frames for (_, edit), shot in zip(rows, planned, strict=True)]
    if is_on_grid(plan):
        lengths = [STRIDE * max(round(frames / STRIDE), 1) + (i == 0) for i, frames in enumerate(lengths)]
    if sum(lengths) > MAX_FRAMES or len(rows) > MAX_SHOTS:
        raise ShotVerseError(f"That is over {MAX_FRAMES:,} frames or {MAX_SHOTS} shots; shorten or remove a shot.")

    subjects, marks = edited_blocking(plan, edits, rows, sources)
    before = {subject.id: subject for subject in plan.stage.subjects}
    shots = []
    for i, ((shot_id, edit), source, shot) in enumerate(zip(rows, sources, planned, strict=True)):
        fields = {name: value for name in ("caption", "take", "shake") if (value := getattr(edit, name)) is not None}
        fields |= {"id": shot_id, "frames": lengths[i]}
        camera = edit.camera
        if shot.dense:
            fields["dense"] = _dense(shot.dense, edit, lengths[i], plan.size)
        elif camera is None and shot.subject and source is not None and shot.keys[0].aim:
            then = plan.marks(shot.subject, source)
            if shot.subject not in subjects or (subjects[shot.subject].size, marks[shot.subject][i]) != (
                before[shot.subject].size,
                then,
            ):
                anchors = anchors_of(before[shot.subject], then, shot.keys)
                camera = Camera(keys=shot.keys, subject=shot.subject, tracking=shot.tracking, anchors=anchors)
        if camera and not shot.dense:
            subject = subjects.get(camera.subject or "")
            keys = _following(camera, subject, marks[subject.id][i]) if subject else camera.keys
            fields |= {"keys": keys, "subject": camera.subject, "tracking": camera.tracking}
        if fields.get("subject", shot.subject) not in subjects:
            fields |= {"subject": None, "tracking": "none"}
        if edit.camera:
            fields["direction"] = ""  # the script's words no longer describe it
        shots.append(shot.replace(**fields))
    caption = plan.caption if edits.caption is None else edits.caption
    stage = plan.stage.replace(subjects=tuple(subjects.values()))
    return plan.replace(caption=caption, fps=edits.fps or plan.fps, stage=stage, shots=shots)


def is_on_grid(plan: Trajectory) -> bool:
    """Such a plan stays on the grid however it is edited. Footage keeps its own frames."""
    ends = accumulate(shot.frames for shot in plan.shots)
    return all(end % STRIDE == 1 for end in ends) and not any(shot.dense for shot in plan.shots)


def _following(camera: Camera, subject: Subject, marks: Sequence[Waypoint]) -> tuple[Key, ...]:
    anchors = anchors_of(subject, marks, camera.keys)
    if not camera.anchors or anchors == camera.anchors:
        return camera.keys
    keys = []
    for key, then, now in zip(camera.keys, np.array(camera.anchors), np.array(anchors), strict=True):
        aim = now[:3] + (key.aim - then[:3]) * now[3] / then[3]
        position = key.position + (now[:3] - then[:3]) * (camera.tracking == "carry")
        keys.append(key.replace(position=point(position), aim=point(aim)))
    return tuple(keys)


def _dense(path: DensePath, edit: ShotEdit, frames: int, size: tuple[int, int]) -> DensePath:
    path = resample(path, frames, edit.span)
    if edit.camera is None or edit.camera.keys == edit.camera.fitted:
        return path
    (edited, edited_K), (fitted, fitted_K) = (
        bake(Shot(id="keys", frames=frames, keys=keys), (), size, 1)
        for keys in (edit.camera.keys, edit.camera.fitted or edit.camera.keys)
    )
    # The detail is the path as the fitted camera sees it, and rides on the edited one.
    c2w, K = bake(Shot(id="path", frames=frames, dense=path), (), size, 1)
    K[:, :2, :2] *= edited_K[:, :1, :1] / fitted_K[:, :1, :1]
    return DensePath.of(edited @ np.linalg.inv(fitted) @ c2w, K)
