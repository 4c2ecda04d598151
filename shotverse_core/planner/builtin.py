"""The built-in planner: read the script, stage it, then direct and solve each shot in turn."""

from itertools import product

import numpy as np

from ..errors import ShotVerseError
from ..limits import MAX_FPS, MAX_FRAMES, MAX_PROPS, MAX_SIDE, MIN_FPS, MIN_SIDE
from ..script import ScriptShot, read_script
from ..script.directions import Directions
from ..script.wording import camera_words
from ..trajectory import Shot, Stage, Trajectory
from ..trajectory.geometry import UP
from ..trajectory.value import DEFAULT_FPS, DEFAULT_SIZE
from .blocking import Blocking
from .body import Body
from .borrowed import conformed, set_down, timed_like, with_keys
from .brief import Brief, Planner
from .chance import Chance
from .director import Director, rank
from .dressing import dress
from .layout import lay_out
from .report import describe
from .solver import Solver
from .take import Take

_FOOTPRINT = np.array(list(product(np.linspace(-0.6, 0.6, 5), [0], np.linspace(-0.6, 0.6, 5))))


def plan(
    script_text: str,
    *,
    frames: int | None = None,
    fps: float = DEFAULT_FPS,
    size: tuple[int, int] = DEFAULT_SIZE,
    seed: int = 0,
    cameras: Trajectory | None = None,
    planner: Planner | None = None,
) -> Trajectory:
    """Cameras for a script. `frames` stretches it to that length, on the 4n+1 grid; `size` is width, height.

    Given `cameras`, or a learned `planner` to ask for them, the script is staged in front of those.
    """
    return plan_script(script_text, frames=frames, fps=fps, size=size, seed=seed, cameras=cameras, planner=planner)[0]


def plan_script(
    script_text: str,
    *,
    frames: int | None,
    fps: float,
    size: tuple[int, int],
    seed: int,
    cameras: Trajectory | None = None,
    planner: Planner | None = None,
) -> tuple[Trajectory, str]:
    """The plan, and a report of how the script was understood."""
    _check(frames, fps, size)
    script, notes = read_script(script_text, fps, frames), list[str]()
    if planner is not None:
        if cameras is not None:
            raise ShotVerseError("The cameras can come from the planner or from the connected ones; disconnect one.")
        captions, lengths = zip(
            *((f"{s.caption} {s.camera_line}".strip(), s.frames) for s in script.shots), strict=True
        )
        (cameras,) = planner.takes(Brief(script.caption, captions, lengths, fps, size), [int(seed)])
        notes = [f"The cameras are those of the learned planner {planner.name}."]
    elif cameras is not None:
        if frames:
            raise ShotVerseError("The connected cameras set the length; leave frames unset.")
        cameras, notes = conformed(cameras, fps, size)
        script = timed_like(script, cameras)
    bodies, props = lay_out(script, fps)
    blocking = Blocking(bodies, props, script.opening)
    director = Director(bodies, len(script.shots))
    solver = Solver(blocking.everyone, props, size[0] / size[1])
    shots, sights, footprints = [], [], [_footprint(body) for body in blocking.everyone]
    compromises = []
    upcoming = [*(shot.reading.directions for shot in script.shots[1:]), Directions()]
    for written, following in zip(script.shots, upcoming, strict=True):
        stated, action = written.reading.directions, written.action
        chance, seconds = Chance(int(seed), written.id), written.frames / fps
        going = blocking.travellers(action, stated)
        directions = director.direct(stated, action, set(going), chance)
        routes = blocking.begin(action, directions, going, seconds)
        take, unmet = solver.solve(directions, following, routes, seconds, chance)
        compromises.append(unmet)
        shots.append(_shot(written, directions, take))
        sights += _sights(take, [director.bodies[name] for name in directions.on[1:]])
        for body, route in take.routes.items():
            steps = route.at(np.linspace(0, 1, min(2 + int(route.length), 2000)))
            footprints.append((steps[:, None] + _footprint(body)[::2]).reshape(-1, 3))
        blocking.finish(
            written.id, directions, action, going, take.routes, rank(directions.size) >= rank("medium_full")
        )
    if cameras is not None:
        shots, borrowed = set_down(cameras, shots)
        sights += borrowed
        shots = [with_keys(shot, size) for shot in shots] if planner else shots
    tallest = max((role.size[1] for role in bodies), default=0)
    driving = any(body.heading is not None and body.role.form == "car" for body in blocking.everyone)
    place = script.place if script.place != "room" else "street" if driving else None if tallest > 5 else "room"
    dressing, tile = dress(place, sights, footprints, tallest)
    stage = Stage(subjects=tuple(blocking.subjects()), props=(*props, *dressing[: MAX_PROPS - len(props)]), tile=tile)
    trajectory = Trajectory(caption=script.caption, fps=fps, size=size, stage=stage, shots=tuple(shots))
    return trajectory, describe(trajectory, script, compromises, notes)


def _check(frames: int | None, fps: float, size: tuple[int, int]) -> None:
    if frames is not None and not 0 < frames <= MAX_FRAMES:
        raise ShotVerseError(f"A plan cannot have {frames} frames; ask for 5 to {MAX_FRAMES:,}.")
    if not MIN_FPS <= fps <= MAX_FPS:
        raise ShotVerseError(f"A plan cannot run at {fps} frames a second; use {MIN_FPS} to {MAX_FPS}.")
    if len(size) != 2 or not all(MIN_SIDE <= side <= MAX_SIDE and side == int(side) for side in size):
        raise ShotVerseError(
            f"A plan cannot have the size {size}; give a width and height from {MIN_SIDE} to {MAX_SIDE}."
        )


def _shot(written: ScriptShot, directions: Directions, take: Take) -> Shot:
    keys = take.path.keys(take.routes[take.carrier].at(take.path.times) if take.carrier else 0)
    subject = take.carrier.role.id if take.carrier else next(iter(directions.on), None)
    return Shot(
        id=written.id, frames=written.frames, caption=written.caption, direction=camera_words(directions),
        keys=keys, subject=subject, tracking="carry" if take.carrier else "none", shake=directions.shake or 0,
    )  # fmt: skip


def _sights(take: Take, others: list[Body]) -> list[np.ndarray]:
    ends = [take.interests]
    for body in others:
        gone = take.routes[body.root].at(np.linspace(0, 1, len(take.cameras))) if body.root in take.routes else 0
        ends.append(np.broadcast_to(body.position + UP * body.role.size[1] / 2 + gone, take.cameras.shape))
    return [np.stack([take.cameras, end], axis=1) for end in ends]


def _footprint(body: Body) -> np.ndarray:
    return body.to_world(_FOOTPRINT * body.role.size)
