"""Did the video follow the plan?"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..calibration import Calibration, calibrate_footage
from ..calibration.footage import Footage
from ..previz.scene import Scene
from ..trajectory import Trajectory
from ..trajectory.geometry import GATE_MM, project
from .comparison import Comparison, Verdict

_LEAST_CONFIDENCE = 0.25
_LATE_CUT_SECONDS = 0.25  # one latent frame
_LEAST_COMPARED = 0.5  # of a shot


@dataclass(frozen=True)
class ShotCheck:
    """Cuts are in the video's frames, and are the one that opens the shot."""

    verdict: Verdict
    planned_cut: int
    found_cut: int | None
    comparison: Comparison | None
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Check:
    shots: tuple[ShotCheck, ...]
    recovered: Trajectory
    notes: tuple[str, ...]

    @property
    def followed(self) -> bool:
        return all(shot.verdict == "followed" for shot in self.shots)

    @property
    def report(self) -> str:
        count = sum(shot.verdict == "followed" for shot in self.shots)
        lines = [f"{count} of {len(self.shots)} shots followed the plan.", *self.notes]
        for number, shot in enumerate(self.shots, 1):
            lines += ["", f"Shot {number}: {shot.verdict}.", *(f"  {fact}." for fact in (*_facts(shot), *shot.notes))]
        return "\n".join(lines)


def check_render(plan: Trajectory, footage: Footage, **options: Any) -> Check:
    """`options` are `calibrate_footage`'s. A video with another number of frames is matched by time."""

    def rate(count: int) -> float:
        return 1 if count == plan.frames else footage.fps / plan.fps

    def lenses(count: int) -> list[float]:
        frames = np.minimum(np.arange(count) / rate(count), plan.frames - 1).astype(int)
        return (plan.K[frames, 0, 0] * GATE_MM / plan.size[0]).tolist()

    found = calibrate_footage(footage, lenses=lenses, **options)
    video = found.trajectory
    edges = [round(frame * rate(video.frames)) for frame in (0, *plan.cuts, plan.frames)]
    cuts: list[int | None] = [0]
    for before, cut, after in zip(edges, edges[1:], edges[2:], strict=False):
        near = [own for own in video.cuts if (before + cut) / 2 < own <= (cut + after) / 2]
        cuts.append(min(near, key=lambda own: abs(own - cut), default=None))
    spans = pairwise([*(planned if own is None else own for planned, own in zip(edges, cuts, strict=False)), edges[-1]])
    shots = (_check_shot(plan, i, found, range(*span), edges[i], cuts[i]) for i, span in enumerate(spans))
    lengths = f"The video lasts {video.frames / video.fps:.1f} s and the plan {plan.frames / plan.fps:.1f} s."
    return Check(tuple(shots), video, (lengths,) * (abs(edges[-1] - video.frames) > 4))


def _check_shot(
    plan: Trajectory, index: int, found: Calibration, span: range, planned_cut: int, cut: int | None
) -> ShotCheck:
    video = found.trajectory
    starts = [0, *video.cuts]
    parts = [range(max(a, span.start), min(b, span.stop)) for a, b in pairwise([*starts, video.frames])]
    own = max(range(len(parts)), key=lambda i: len(parts[i]))
    frames, solve = np.array(parts[own], int), found.solves[own]
    notes = [f"A cut that was not planned falls at frame {extra}" for extra in video.cuts if extra in span[1:]]
    cuts_hold = not notes and cut is not None and abs(cut - planned_cut) <= _LATE_CUT_SECONDS * video.fps
    if len(frames) < max(_LEAST_COMPARED * len(span), 2):
        missing = () if notes else ("Too little of it is in the video",)
        return ShotCheck("not followed" if notes else "cannot tell", planned_cut, cut, None, (*notes, *missing))
    if (video.shots[own].confidence or 0) < _LEAST_CONFIDENCE:
        notes.append("Its camera could not be recovered: too little of the picture is a sharp, still scene")
        return ShotCheck("cannot tell", planned_cut, cut, None, tuple(notes))

    def planned_frame(frame: np.ndarray | int) -> np.ndarray:
        share = np.clip((frame - span.start) / (len(span) - 1), 0, 1)
        return np.round(share * (plan.shots[index].frames - 1)).astype(int)

    (wanted, K), got, moments = plan.cameras(index), video.c2w[frames], planned_frame(frames)
    depth, scale = _depth_and_scale(
        plan, index, int(planned_frame(starts[own] + solve.depths_at)), np.array(solve.depths)
    )
    comparison = Comparison(
        np.linalg.inv(wanted[moments[0]]) @ wanted[moments], np.linalg.inv(got[0]) @ got, K[moments, 0, 0],
        video.K[frames, 0, 0], depth, scale,
    )  # fmt: skip
    verdict = comparison.verdict
    return ShotCheck(
        "partly followed" if verdict == "followed" and not cuts_hold else verdict,
        planned_cut,
        cut,
        comparison,
        tuple(notes),
    )


def _depth_and_scale(plan: Trajectory, index: int, frame: int, seen: np.ndarray) -> tuple[float, float | None]:
    """A video has no size of its own, so travel is compared in depths of the scene, at the same pixels."""
    scene = Scene(plan, index)
    if plan.has_surfaces:
        nearness = scene.surface(frame, scale=min(320 / max(plan.size), 1)).nearness
        grid = np.array(nearness.shape[::-1])
        x, y = np.clip(seen.reshape(-1, 3)[:, :2] * grid, 0, grid - 1).astype(int).T
        hits = nearness[y, x] > 0
        if hits.sum() >= 10:
            depths = 1 / nearness[y, x][hits]
            return float(np.median(depths)), float(np.median(depths / seen[hits, 2]))
        depths = 1 / nearness[nearness > 0]
    else:
        pixels, depths = project(scene.points, scene.c2w[frame], scene.K[frame])
        depths = depths[(depths > 0) & np.all((pixels > 0) & (pixels < plan.size), axis=1)]
    if not len(depths):
        return max(float(np.linalg.norm(np.ptp(scene.c2w[:, :3, 3], axis=0))), 1), None
    return float(np.median(depths)), float(np.median(depths) / np.median(seen[:, 2])) if len(seen) else None


def _facts(shot: ShotCheck) -> list[str]:
    facts = []
    if shot.planned_cut:
        fell = "none was found" if shot.found_cut is None else f"it fell at {shot.found_cut}"
        facts.append(f"The cut was planned at frame {shot.planned_cut}, and {fell}")
    if (compared := shot.comparison) is None:
        return facts
    errors = f"Rotation error {compared.rotation_error:.1f}°"
    facts.append(
        errors
        + (
            ""
            if compared.translation_error is None
            else f", translation error {compared.translation_error:.0%} of the travel"
        )
    )
    if compared.is_ambiguous:
        facts.append("A dolly and a zoom at once cannot be measured apart, so these two shares are uncertain")
    for kind, share in compared.arrived.items():
        unmeasured = kind == "travel" and compared.scale is None and share > 0
        facts.append(
            "How far it travelled cannot be told, since the plan has no scene to measure by" if unmeasured
            else f"The {kind} went the other way" if share < -0.1
            else f"{max(share, 0):.0%} of the planned {kind} arrived"
        )  # fmt: skip
    return facts + [f"It has {kind} that was not planned" for kind in compared.unplanned]
