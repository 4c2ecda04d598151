"""Changes to the list of shots."""

from ..errors import ShotVerseError
from ..trajectory import Key
from ..trajectory.edits import ShotEdit
from ..trajectory.edits.apply import is_on_grid
from ..trajectory.edits.blocking import within
from ..trajectory.edits.state import Camera
from ..trajectory.grid import STRIDE
from .camera_operations import keys_within
from .session import Session

_NEW_SHOT_SECONDS = 3


def set_scene(
    session: Session, caption: str | None = None, fps: float | None = None, size: tuple[int, int] | None = None
) -> Session:
    changes = {"caption": caption, "fps": fps, "size": size}
    return session.with_edits(**{name: value for name, value in changes.items() if value is not None})


def set_shot(
    session: Session, shot: str, caption: str | None = None, frames: int | None = None,
    take: int | None = None, shake: float | None = None,
) -> Session:  # fmt: skip
    changes = {"caption": caption, "frames": frames, "take": take, "shake": shake}
    return session.with_shot(shot, **{name: value for name, value in changes.items() if value is not None})


def move_cut(session: Session, shot: str, by: int) -> Session:
    """Move the end of `shot`. The next shot gives or takes the frames, so later cuts stay."""
    index, step = session.index(shot), _step(session)
    own, *following = session.result.shots[index : index + 2]
    by = max(round(by / step), 1 - own.frames // step)
    if following:
        by = min(by, following[0].frames // step - 1)
        session = session.with_shot(following[0].id, frames=following[0].frames - by * step)
    return session.with_shot(shot, frames=own.frames + by * step)


def add_shot(session: Session, shot: str) -> Session:
    """A still camera where `shot` ends."""
    camera = Camera(keys=(session.camera(shot).keys[-1].replace(at=0),))
    edit = ShotEdit(frames=round(_NEW_SHOT_SECONDS * session.result.fps), caption="", camera=camera)
    return session.with_new_shot(shot, edit)[0]


def duplicate_shot(session: Session, shot: str) -> Session:
    return session.with_new_shot(shot, _whole(session, shot))[0]


def split_shot(session: Session, shot: str, frame: int) -> Session:
    """`frame` counts from the start of the shot, and opens the second part."""
    frames, step = session.shot(shot).frames, _step(session)
    tail = round((frames - frame) / step) * step
    head = frames - tail
    if min(head, tail) < max(step, 2):
        raise ShotVerseError("The playhead is too near a cut to split there; move it further into the shot.")
    first, second = (0.0, (head - 1) / (frames - 1)), (head / (frames - 1), 1.0)
    part = _part(session, shot, first, head).replace(added=session.edit(shot).added, source=session.edit(shot).source)
    return session.with_new_shot(shot, _part(session, shot, second, tail))[0].with_shot_edit(shot, part)


def reorder_shot(session: Session, shot: str, by: int) -> Session:
    order, index = [other.id for other in session.result.shots], session.index(shot)
    order.insert(max(index + by, 0), order.pop(index))
    return session.with_edits(order=order)


def delete_shot(session: Session, shot: str) -> Session:
    if len(session.result.shots) == 1:
        raise ShotVerseError("A plan needs one shot; add another before deleting this one.")
    return session.with_shot_edit(shot, None) if session.edit(shot).added else session.with_shot(shot, removed=True)


def reset_shot(session: Session, shot: str) -> Session:
    if session.edit(shot).added:
        raise ShotVerseError("This shot is not from the plan, so there is nothing to go back to; delete it instead.")
    return session.with_shot_edit(shot, None)


def restore_edit(session: Session, edit: str, onto: str | None = None) -> Session:
    """Bring back a deleted shot, or an edit whose shot has left the script: as a shot of its own, or `onto` one."""
    lost = session.edit(edit).replace(removed=False)
    if onto is not None:
        changes = {name: getattr(lost, name) for name in ("frames", "take", "shake", "camera", "paths")}
        kept = {name: value for name, value in changes.items() if value not in (None, {})}
        return session.with_shot(onto, **kept).with_shot_edit(edit, None)
    if all(shot.id != edit for shot in session.plan.shots):
        lost = lost.replace(added=True, caption=lost.label if lost.caption is None else lost.caption)
    return session.with_shot_edit(edit, lost)


def discard_edit(session: Session, edit: str) -> Session:
    return session.with_shot_edit(edit, None)


def _step(session: Session) -> int:
    return STRIDE if is_on_grid(session.plan) else 1


def _whole(session: Session, shot: str) -> ShotEdit:
    """An edit that holds all of the shot, so that a copy of it outlives the original."""
    own, edit = session.shot(shot), session.edit(shot)
    return edit.replace(
        label=edit.label or own.caption, source=edit.source or (None if edit.added else shot), frames=own.frames,
        caption=own.caption, shake=own.shake, camera=session.anchored(shot, session.camera(shot)),
    )  # fmt: skip


def _part(session: Session, shot: str, span: tuple[float, float], frames: int) -> ShotEdit:
    whole, camera, (start, end) = _whole(session, shot), session.camera(shot), span

    def retimed(keys: tuple[Key, ...]) -> list[Key]:
        return [key.replace(at=round(min(max((key.at - start) / (end - start), 0), 1), 6)) for key in keys]

    keys, fitted = (keys_within(session, shot, own, span) for own in (camera.keys, camera.fitted))
    camera = session.anchored(shot, camera.replace(keys=keys, fitted=fitted, anchors=()))
    staged = {subject.id: subject for subject in session.result.stage.subjects}
    low, high = whole.span
    return whole.replace(
        frames=frames, span=(low + start * (high - low), min(low + end * (high - low), 1)),
        camera=camera.replace(keys=retimed(camera.keys), fitted=retimed(camera.fitted)),
        paths={name: within(staged[name], marks, span) for name, marks in whole.paths.items() if name in staged},
    )  # fmt: skip


OPERATIONS = (
    set_scene, set_shot, move_cut, add_shot, duplicate_shot, split_shot, reorder_shot, delete_shot, reset_shot,
    restore_edit, discard_edit,
)  # fmt: skip
