"""All three tracks as a table and as JSON."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from shotverse_core import ShotVerseError, Trajectory
from shotverse_core.files import replacing
from shotverse_core.planner.brief import Planner
from shotverse_core.video import holds_frames

from ..config import ControllerConfig
from ..data.dataset import Triplet
from ..planner.samples import read_sources
from ..tables import table
from .figures import Figure
from .planning import planned_like, track_a
from .rendering import rendered
from .videos import Models, Video, track_b, track_c


@dataclass(frozen=True)
class Evaluation:
    """`videos` holds ID.mp4 for each test triplet, rendered elsewhere from its true cameras."""

    planner: Planner | None = None
    controller: ControllerConfig | None = None
    videos: Path | None = None
    models: Models = Models()  # noqa: RUF009
    steps: int = 50
    cfg: float = 5.0


def evaluate(dataset: Path, output: Path, settings: Evaluation) -> str:
    tests = read_sources(dataset, "test")
    references = [source.trajectory() for source in tests]
    given = settings.videos and [_given(settings.videos, own.id, t) for own, t in zip(tests, references, strict=True)]
    plans = [planned_like(reference, settings.planner) for reference in references]
    training = [source.trajectory() for source in read_sources(dataset, "train")]
    figures = track_a(
        training, references, plans, settings.planner.name if settings.planner else "the built-in planner"
    )
    real = [own.video_path for own in tests if isinstance(own, Triplet) and own.video_path.exists()]
    if settings.controller:
        # Track B is given the true cameras; Track C runs from the text, through the planner.
        videos = rendered(settings.controller, [*references, *plans], output / "videos", settings.steps, settings.cfg)
        figures += track_b(videos[: len(tests)], settings.models) + track_c(videos[len(tests) :], real, settings.models)
    elif given:
        figures += track_b(given, settings.models) + track_c(given, real, settings.models)
    else:
        figures += [Figure(track, "all metrics", None, note="give --controller or --videos") for track in "BC"]
    with replacing(output / "evaluation.json") as partial:
        partial.write_text(json.dumps([asdict(figure) for figure in figures], indent=1), encoding="utf-8")
    return table({
        f"{f.track}: {f.metric}": {"value": "not run" if f.value is None else f.value, "model": f.model, "note": f.note}
        for f in figures
    })  # fmt: skip


def _given(folder: Path, name: str, plan: Trajectory) -> Video:
    if not holds_frames(path := folder / f"{name}.mp4", plan.frames):
        raise ShotVerseError(f"{path} is missing or does not hold {plan.frames} frames; render it from its triplet.")
    return Video(path, plan)
