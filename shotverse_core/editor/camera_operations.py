"""Changes to one shot's camera."""

from collections.abc import Sequence

import numpy as np

from ..errors import ShotVerseError
from ..planner.named_move import named_move
from ..trajectory import Key, figure
from ..trajectory.bake import bake_at
from ..trajectory.fitting import key_from_pose
from ..trajectory.geometry import UP, about_axis, direction, facing_of, look_along
from ..trajectory.motion import motion
from ..trajectory.record import Degrees, Ease, Point, Share, point
from ..trajectory.shot import Tracking
from ..trajectory.stage import Extent
from .session import Session

_MOST_ADDED_KEYS, _UNSEEN_RADIANS = 4, 0.005


def set_key(
    session: Session, shot: str, key: int, at: Share | None = None, position: Point | None = None,
    aim: Point | None = None, roll: float | None = None, lens: float | None = None, ease: Ease | None = None,
) -> Session:  # fmt: skip
    """A key that is retimed stays at least a frame from its neighbours."""
    keys = _keys(session, shot, key)
    if at is not None:
        frame = 1 / max(session.shot(shot).frames - 1, 1)
        earliest = keys[key - 1].at + frame if key else 0
        latest = keys[key + 1].at - frame if key + 1 < len(keys) else 1
        at = round(min(max(at, earliest), latest), 6) if earliest <= latest else None
    changes = {"at": at, "position": position, "aim": aim, "roll": roll, "lens": lens, "ease": ease}
    keys[key] = keys[key].replace(**{name: value for name, value in changes.items() if value is not None})
    return session.with_keys(shot, keys)


def add_key(session: Session, shot: str, at: Share) -> Session:
    keys, half_frame = _keys(session, shot), 0.5 / session.shot(shot).frames
    if any(abs(key.at - at) < half_frame for key in keys):
        raise ShotVerseError("This frame has a key already; move the playhead first.")
    added = session.with_keys(shot, sorted([*keys, key_at(session, shot, keys, at)], key=lambda key: key.at))
    camera = session.camera(shot)
    if camera.fitted and all(abs(key.at - at) >= half_frame for key in camera.fitted):
        # The same key in both leaves a dense path where it is.
        fitted = sorted([*camera.fitted, key_at(session, shot, camera.fitted, at)], key=lambda key: key.at)
        added = added.with_keys(shot, added.camera(shot).keys, fitted=fitted)
    return added


def key_at(session: Session, shot: str, keys: Sequence[Key], at: float) -> Key:
    """The key that lies on the path through `keys` at that moment."""
    c2w, lenses = _baked(session, shot, keys, np.array([at]))
    times = [key.at for key in keys]
    distance = np.interp(at, times, [np.linalg.norm(key.sight) for key in keys])
    return key_from_pose(at, c2w[0], lenses[0], float(distance), float(np.interp(at, times, [k.roll for k in keys])))


def keys_within(session: Session, shot: str, keys: tuple[Key, ...], span: tuple[float, float]) -> list[Key]:
    """Keys for a part of the path. Cutting a curve changes its pace, so more are added where it strays."""
    if len(keys) < 2:
        return list(keys)
    ends = [next((k for k in keys if abs(k.at - at) < 1e-4), None) or key_at(session, shot, keys, at) for at in span]
    kept = [ends[0], *(key for key in keys if span[0] + 1e-4 <= key.at <= span[1] - 1e-4), ends[1]]
    times, reach = np.linspace(*span, 25)[1:-1], np.linalg.norm(ends[0].sight)

    def seen(own: Sequence[Key]) -> np.ndarray:
        c2w, lenses = _baked(session, shot, own, times)
        return np.c_[c2w[:, :3, 3] / reach, c2w[:, :3, 2], np.log(lenses) / 2]

    wanted = seen(keys)
    for _ in range(_MOST_ADDED_KEYS):
        stray = np.linalg.norm(seen(kept) - wanted, axis=1)
        if stray.max() < _UNSEEN_RADIANS:
            break
        kept = sorted([*kept, key_at(session, shot, keys, times[stray.argmax()])], key=lambda key: key.at)
    return kept


def _baked(session: Session, shot: str, keys: Sequence[Key], times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    own = session.shot(shot)
    marks = session.result.marks(own.subject, session.index(shot)) if own.subject else ()
    return bake_at(own.replace(keys=keys, dense=None), marks, times)


def delete_key(session: Session, shot: str, key: int) -> Session:
    keys = _keys(session, shot, key)
    if len(keys) == 1:
        raise ShotVerseError("A shot needs one key; move this one instead.")
    return session.with_keys(shot, keys[:key] + keys[key + 1 :])


def reframe(
    session: Session, shot: str, key: int | None = None, pan: Degrees = 0, tilt: Degrees = 0, slide: Point = (0, 0, 0)
) -> Session:
    """Turn one key, or all, on the spot. `slide` is right, down and forward, in shares of the way to the aim."""
    keys = _keys(session, shot, key)
    for i in range(len(keys)) if key is None else [key]:
        sight = keys[i].sight
        distance = float(np.linalg.norm(sight))
        position = keys[i].position + look_along(sight) @ slide * distance
        pitch = np.clip(np.degrees(np.arcsin(sight[1] / distance)) + tilt, -89, 89)
        aim = position + direction(facing_of(sight) - pan, pitch) * distance * max(1 - slide[2], 0.05)
        keys[i] = keys[i].replace(position=point(position), aim=point(aim))
    return session.with_keys(shot, keys)


def transform_path(
    session: Session, shot: str, move: Point = (0, 0, 0), turn: Degrees = 0, scale: Extent = 1
) -> Session:
    """Turning and scaling are about the middle of the keys' aims."""
    keys = _keys(session, shot)
    pivot = np.array([key.aim for key in keys]).mean(axis=0)

    def placed(where: Point | None) -> Point:
        return point(pivot + scale * about_axis(1, turn) @ (where - pivot) + move)

    return session.with_keys(shot, [key.replace(position=placed(key.position), aim=placed(key.aim)) for key in keys])


def apply_move(session: Session, shot: str, words: str) -> Session:
    result, index = session.result, session.index(shot)
    own = result.shots[index]
    keys = named_move(
        _keys(session, shot)[0], words, result.size[0] / result.size[1], own.frames / result.fps, index + 1
    )
    if own.subject and own.tracking != "none":
        # The move is made about the subject, wherever it has got to.
        gone = motion(session.subject(own.subject), result.marks(own.subject, index), np.array([k.at for k in keys]), 1)
        keys = tuple(
            key.replace(aim=point(key.aim + offset), position=point(key.position + offset * (own.tracking == "carry")))
            for key, offset in zip(keys, gone.positions - gone.positions[0], strict=True)
        )
    return session.with_keys(shot, keys)


def track(session: Session, shot: str, subject: str | None, tracking: Tracking) -> Session:
    """A newly chosen subject, or a newly locked aim, turns every key to the subject."""
    own, keys = session.shot(shot), _keys(session, shot)
    if subject is None:
        return session.with_keys(shot, keys, subject=None, tracking="none")
    if subject != own.subject or (tracking != "none" and own.tracking == "none"):
        target = session.subject(subject)
        moving = motion(target, session.result.marks(subject, session.index(shot)), np.array([k.at for k in keys]), 1)
        for i, key in enumerate(keys):
            middle = moving.positions[i] + UP * target.size[1] / 2
            keys[i] = key.replace(
                aim=point(moving.joints(i)[figure.JOINT["neck"]] if target.form == "person" else middle)
            )
    if own.dense:
        return session.with_keys(shot, keys)  # its keys now look at the subject; a dense path cannot track
    return session.with_keys(shot, keys, subject=subject, tracking=tracking)


def _keys(session: Session, shot: str, needed: int | None = None) -> list[Key]:
    keys = list(session.camera(shot).keys)
    if needed is not None and not 0 <= needed < len(keys):
        raise ShotVerseError("That key is no longer in the shot; choose another.")
    return keys


OPERATIONS = (set_key, add_key, delete_key, reframe, transform_path, apply_move, track)
