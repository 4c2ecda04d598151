"""Changes to the people and things on the stage."""

from itertools import count

import numpy as np

from ..errors import ShotVerseError
from ..trajectory import Subject, Waypoint
from ..trajectory.edits import SubjectEdit
from ..trajectory.edits.blocking import mark_at
from ..trajectory.geometry import direction, facing_of
from ..trajectory.record import Degrees, Point, Share, point
from ..trajectory.stage import Extent, Form
from .session import Session

ADDABLE: dict[Form, tuple[float, float, float]] = {
    "person": (0.52, 1.75, 0.32), "box": (1, 1, 1), "cylinder": (0.6, 2.4, 0.6), "ball": (1, 1, 1),
    "table": (1.2, 0.75, 0.8), "seat": (0.55, 0.95, 0.55), "tree": (4, 6, 4), "car": (1.85, 1.35, 4.4),
    "animal": (0.3, 0.65, 0.95), "building": (9, 8, 8),
}  # fmt: skip
_FIRST_WALK = 1.5  # metres


def add_subject(session: Session, form: Form, shot: str) -> Session:
    """It goes where the shot looks, or beside whatever stands there."""
    if form not in ADDABLE:
        raise ShotVerseError(f"A {form} cannot be added; choose one of {', '.join(ADDABLE)}.")
    subjects, size, key = session.result.stage.subjects, ADDABLE[form], session.camera(shot).keys[0]
    taken = {*session.edits.subjects, *(subject.id for subject in (*subjects, *session.plan.stage.subjects))}
    name = next(name for number in count(1) if (name := f"{form} {number}") not in taken)
    facing = float(facing_of(-key.sight))
    places = [(session.result.marks(s.id, session.index(shot))[0].position, max(s.size[::2])) for s in subjects]
    for step in count():
        place = (key.position + key.sight) * [1, 0, 1] + direction(facing + 90) * step * max(size[::2]) / 2
        if all(np.linalg.norm((place - other)[::2]) > (width + max(size[::2])) / 2 + 0.2 for other, width in places):
            break
    subject = Subject(id=name, form=form, position=point(place), size=size, facing=round(facing))
    return session.with_subject_edit(name, SubjectEdit(added=subject))


def change_subject(
    session: Session, subject: str, move: Point = (0, 0, 0), turn: Degrees = 0,
    size: tuple[Extent, Extent, Extent] | None = None,
) -> Session:  # fmt: skip
    """In every shot, along with its path."""
    edit = _edit(session, subject)
    changed = edit.replace(offset=point(np.add(edit.offset, move)), turn=edit.turn + turn, size=size or edit.size)
    return session.with_subject_edit(subject, changed)


def delete_subject(session: Session, subject: str) -> Session:
    edit = _edit(session, subject)
    if edit.added is None:
        return session.with_subject_edit(subject, edit.replace(removed=True))
    # Its name may be given to another, which must not inherit its paths and cameras.
    for shot in session.result.shots:
        paths = session.edit(shot.id).paths
        if subject in paths:
            session = session.with_shot(shot.id, paths={name: path for name, path in paths.items() if name != subject})
        if shot.subject == subject:
            session = session.with_keys(shot.id, session.camera(shot.id).keys, subject=None, tracking="none")
    return session.with_subject_edit(subject, None)


def reset_subject(session: Session, subject: str) -> Session:
    """Back to where the plan has it, or where it was added. Also forgets the edit of one that has left the script."""
    added = session.edits.subjects.get(subject, SubjectEdit()).added
    return session.with_subject_edit(subject, SubjectEdit(added=added) if added else None)


def restore_subject(session: Session, subject: str) -> Session:
    return session.with_subject_edit(subject, session.edits.subjects.get(subject, SubjectEdit()).replace(removed=False))


def add_waypoint(session: Session, subject: str, shot: str, at: Share) -> Session:
    """One that stands still is sent a few steps ahead, to arrive at `at` or else by the end of the shot."""
    marks = _marks(session, subject, shot)
    if len(marks) == 1:
        ahead = point(marks[0].position + _FIRST_WALK * direction(marks[0].facing))
        marks = [marks[0].replace(at=0, ease="rest"), marks[0].replace(at=at or 1, position=ahead, ease="rest")]
    elif any(abs(mark.at - at) < 0.5 / session.shot(shot).frames for mark in marks):
        raise ShotVerseError("This frame has a waypoint already; move the playhead first.")
    else:
        marks = sorted([*marks, mark_at(session.subject(subject), marks, at)], key=lambda mark: mark.at)
    return _with_path(session, subject, shot, marks)


def set_waypoint(session: Session, subject: str, shot: str, waypoint: int, position: Point) -> Session:
    marks = _marks(session, subject, shot, waypoint)
    marks[waypoint] = marks[waypoint].replace(position=position)
    return _with_path(session, subject, shot, marks)


def delete_waypoint(session: Session, subject: str, shot: str, waypoint: int) -> Session:
    marks = _marks(session, subject, shot, waypoint)
    return _with_path(session, subject, shot, marks[:waypoint] + marks[waypoint + 1 :] or marks)


def _edit(session: Session, subject: str) -> SubjectEdit:
    return session.edits.subjects.get(session.subject(subject).id, SubjectEdit())


def _marks(session: Session, subject: str, shot: str, needed: int = 0) -> list[Waypoint]:
    marks = list(session.result.marks(session.subject(subject).id, session.index(shot)))
    if not 0 <= needed < len(marks):
        raise ShotVerseError("That waypoint is no longer in the shot; choose another.")
    return marks


def _with_path(session: Session, subject: str, shot: str, marks: list[Waypoint]) -> Session:
    """Whoever has a path stands up and faces along it."""
    edit, places = _edit(session, subject), np.array([mark.position for mark in marks])
    stored = []
    for i, mark in enumerate(marks):
        onward = places[min(i + 1, len(marks) - 1)] - places[max(i - 1, 0)]
        if np.linalg.norm(onward[::2]) > 1e-3:
            mark = mark.replace(facing=round(float(facing_of(onward)), 2), posture="stand")
        facing = mark.facing - edit.turn * (len(marks) == 1)
        stored.append(mark.replace(shot=shot, position=point(places[i] - edit.offset), facing=facing))
    return session.with_shot(shot, paths=session.edit(shot).paths | {subject: stored})


OPERATIONS = (
    add_subject,
    change_subject,
    delete_subject,
    reset_subject,
    restore_subject,
    add_waypoint,
    set_waypoint,
    delete_waypoint,
)
