"""Track A: text to trajectory."""

from collections.abc import Sequence

from shotverse_core import Trajectory, plan, to_script
from shotverse_core.evaluation.clatr import Clatr, Pair
from shotverse_core.evaluation.tags import tag_f1
from shotverse_core.planner.brief import Brief, Planner

from .figures import Figure


def planned_like(reference: Trajectory, planner: Planner | None) -> Trajectory:
    """From its captions and lengths alone."""
    if planner:
        cameras = planner.takes(Brief.of(reference), [0])[0]
    else:
        words = reference.replace(shots=[shot.replace(direction="") for shot in reference.shots])
        cameras = plan(to_script(words), fps=reference.fps, size=reference.size)
    pairs = zip(cameras.shots, reference.shots, strict=True)
    shots = [own.replace(frames=wanted.frames, caption=wanted.caption) for own, wanted in pairs]
    return cameras.replace(caption=reference.caption, shots=shots)


def track_a(
    training: Sequence[Trajectory], references: Sequence[Trajectory], plans: Sequence[Trajectory], planner: str
) -> list[Figure]:
    wanted, got, clatr = _pairs(references), _pairs(plans), Clatr(_pairs(training))
    scorer = f"encoders trained on {len(training)} triplets"
    return [
        Figure("A", "motion-tag F1", tag_f1([pair[0] for pair in wanted], [pair[0] for pair in got]), planner),
        Figure("A", "CLaTr-style score", clatr.score(got), f"{planner}; {scorer}"),
        Figure("A", "CLaTr-style score of the true cameras", clatr.score(wanted), scorer),
    ]


def _pairs(trajectories: Sequence[Trajectory]) -> list[Pair]:
    return [(*t.cameras(index), shot.caption) for t in trajectories for index, shot in enumerate(t.shots)]
