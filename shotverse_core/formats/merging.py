"""A file's cameras or cuts, put back on a plan that keeps its stage and captions."""

from itertools import pairwise

from ..errors import ShotVerseError
from ..trajectory import DensePath, Trajectory, conform
from ..trajectory.conform import resample


def onto_plan(loaded: Trajectory, plan: Trajectory, cuts_only: bool) -> Trajectory:
    loaded = conform(loaded, fps=plan.fps, size=plan.size)
    if len(loaded.shots) == 1 and not cuts_only:
        loaded = _cut_like(loaded, plan)
    if len(plan.shots) == 1 and cuts_only:
        plan = _cut_like(plan, loaded)
    if len(loaded.shots) != len(plan.shots):
        raise ShotVerseError(
            f"The file has {len(loaded.shots)} shots in {loaded.frames} frames and the plan {len(plan.shots)} in "
            f"{plan.frames}; make them match, or load the file by itself."
        )
    shots = []
    for own, new in zip(plan.shots, loaded.shots, strict=True):
        if cuts_only:
            shots.append(own.replace(frames=new.frames, dense=own.dense and resample(own.dense, new.frames)))
        else:
            camera = {"keys": new.keys, "dense": new.dense, "shake": new.shake, "tracking": "none", "direction": ""}
            shots.append(own.replace(frames=new.frames, **camera))
    return plan.replace(shots=shots)


def _cut_like(whole: Trajectory, edit: Trajectory) -> Trajectory:
    """One long shot at the cuts of an edit of the same length. Otherwise it stays as it is."""
    if abs(whole.frames - edit.frames) > 1 or not edit.cuts or edit.cuts[-1] >= whole.frames:
        return whole
    shots = [
        whole.shots[0].replace(
            id=f"{whole.shots[0].id[:180]}-{a}" if a else whole.shots[0].id, frames=b - a, keys=(), tracking="none",
            shake=0, dense=DensePath.of(whole.c2w[a:b], whole.K[a:b]),
        )
        for a, b in pairwise([0, *edit.cuts, whole.frames])
    ]  # fmt: skip
    return whole.replace(shots=shots)
