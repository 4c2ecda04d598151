"""The subjects after an artist has moved them, given them paths or rearranged the shots."""

from collections.abc import Sequence

import numpy as np

from ..motion import motion
from ..record import point
from ..stage import Subject, Waypoint
from ..value import Trajectory
from .state import Edits, ShotEdit, SubjectEdit

Marks = dict[str, list[list[Waypoint]]]  # by subject, then by shot


def edited_blocking(
    plan: Trajectory, edits: Edits, rows: list[tuple[str, ShotEdit]], sources: list[int | None]
) -> tuple[dict[str, Subject], Marks]:
    """`rows` are the edited shots in order, and `sources` the index in the plan that each comes from."""
    planned = {subject.id: subject for subject in plan.stage.subjects}
    added = {name: edit.added.replace(id=name) for name, edit in edits.subjects.items() if edit.added}
    subjects: dict[str, Subject] = {}
    marks: Marks = {}
    for name, subject in (planned | added).items():
        edit = edits.subjects.get(name, SubjectEdit())
        if edit.removed:
            continue
        last = Waypoint(shot="start", at=0, position=subject.position, facing=subject.facing, posture=subject.posture)
        first, drift, marks[name] = _shifted([last], edit.offset, edit.turn)[0], np.zeros(3), []
        path: list[Waypoint] = []
        for (shot_id, shot_edit), source in zip(rows, sources, strict=True):
            own = [last]
            from_plan = source is not None and name not in added
            if source is not None and from_plan:
                own = _shifted(within(subject, plan.marks(name, source), shot_edit.span), drift)
            if name in shot_edit.paths:
                # Later shots take up where the artist's path ends, not where the plan's did.
                drift = drift + np.subtract(shot_edit.paths[name][-1].position, own[-1].position) * from_plan
                own = list(shot_edit.paths[name])
            last = own[-1]
            placed = _shifted(own, edit.offset, edit.turn if len(own) == 1 else 0)
            if len(placed) > 1 or not _same_state(placed[0], path[-1] if path else first):
                path += [mark if mark.shot == shot_id else mark.replace(shot=shot_id) for mark in placed]
            marks[name].append(placed)
        size = edit.size or subject.size
        subjects[name] = subject.replace(position=first.position, facing=first.facing, size=size, path=path)
    return subjects, marks


def mark_at(subject: Subject, marks: Sequence[Waypoint], at: float) -> Waypoint:
    now = motion(subject, marks, np.array([at]), 1)
    before = [marks[0], *(mark for mark in marks if mark.at <= at)][-1]
    return before.replace(at=at, position=point(now.positions[0]), facing=round(float(now.facings[0]), 4), ease="flow")


def within(subject: Subject, marks: Sequence[Waypoint], span: tuple[float, float]) -> list[Waypoint]:
    """The waypoints of a part of a shot, as a shot of its own."""
    start, end = span
    if len(marks) == 1 or span == (0, 1):
        return list(marks)
    inner = [mark for mark in marks if start + 1e-4 < mark.at < end - 1e-4]
    # Cutting a curve changes its pace, unless it is pinned along the way.
    pins = [at for at in np.linspace(start, end, 6)[1:-1] if all(abs(at - mark.at) > 0.02 for mark in inner)]
    kept = sorted([*inner, *(mark_at(subject, marks, at) for at in (start, *pins, end))], key=lambda mark: mark.at)
    return [mark.replace(at=(mark.at - start) / (end - start)) for mark in kept]


def _shifted(marks: list[Waypoint], offset: np.ndarray | tuple[float, ...], turn: float = 0) -> list[Waypoint]:
    if not turn and not any(offset):
        return marks
    return [mark.replace(position=point(np.add(mark.position, offset)), facing=mark.facing + turn) for mark in marks]


def _same_state(a: Waypoint, b: Waypoint) -> bool:
    return (a.position, a.facing, a.posture, a.reach) == (b.position, b.facing, b.posture, b.reach)
