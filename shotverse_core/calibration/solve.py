"""From a clip to its cameras: tracks, cuts, each shot, then the shots together."""

from itertools import pairwise

import numpy as np

from ..errors import ShotVerseError
from ..limits import MAX_SHOTS
from ..trajectory.geometry import GATE_MM
from .assembly import assemble
from .backend import Backend
from .bundle import Bundle
from .clip import Clip, Progress
from .cuts import find_cuts
from .job import Job, Solution
from .linking import gather
from .matching import add_links
from .overlays import Overlays
from .passages import Passage, fill_in, solve_passage, split_passages
from .picture import draw_solves
from .splicing import Piece
from .tracks import Tracks, track

USUAL_FOCAL = 0.95  # picture sides: about 35 mm


def solve(clip: Clip, job: Job, backend: Backend, progress: Progress) -> Solution:
    """Also leaves a picture of each shot's solve in the clip's folder."""
    overlays = Overlays(clip)
    tracks = track(clip, overlays, progress)
    cuts = find_cuts(clip, tracks) if job.cuts is None else job.cuts
    if len(cuts) >= MAX_SHOTS:
        raise ShotVerseError(f"The footage has over {MAX_SHOTS} shots; trim it, or give its cuts.")
    shots = [range(*ends) for ends in pairwise([0, *cuts, clip.count])]
    tracks = tracks.parted_at(cuts)
    passages = []
    for shot, frames in enumerate(shots):
        for own in split_passages(tracks, frames):
            progress("Solving shots", own.start / clip.count)
            lenses = job.lenses[own.start : own.stop]
            focal = min(lenses) / GATE_MM * clip.width if lenses else USUAL_FOCAL * clip.side
            if passage := solve_passage(tracks, shot, own, clip.side, focal, backend.solve_travelling):
                passages.append(passage)
    pieces = _place(clip, overlays, tracks, passages, backend, progress) if passages else []
    progress("Levelling", 1)
    solution = assemble(clip, job, shots, pieces)
    draw_solves(clip, overlays, tracks, solution, pieces)
    return solution


def _place(
    clip: Clip, overlays: Overlays, tracks: Tracks, passages: list[Passage], backend: Backend, progress: Progress
) -> list[Piece]:
    joint = Bundle.joined([passage.bundle for passage in passages])
    owner = np.repeat(np.arange(len(passages)), [len(passage.bundle.frames) for passage in passages])
    if len(passages) > 1:
        add_links(joint, owner, passages, clip, overlays, tracks, progress)
    pieces: dict[int, Piece] = {}
    for world, (members, bundle) in enumerate(
        gather(joint, owner, passages, backend, clip.width * clip.height, progress)
    ):
        has_depth = len(set(bundle.station[np.isin(owner, members)])) > 1
        for i in members:
            views = owner == i
            own_depth = (bundle.tracks[bundle.point] >= 0) == (passages[i].kind == "travelling")
            rows = np.flatnonzero(views[bundle.view] & bundle.good & own_depth & has_depth)
            first = rows[bundle.view[rows] == bundle.view[rows].min(initial=len(views))]
            pieces[i] = Piece(
                passages[i], fill_in(tracks, passages[i], bundle, views), world,
                points=bundle.points[np.unique(bundle.point[rows])],
                sightings=np.c_[bundle.pixels[first], bundle.in_camera(first)[:, 2]],
                sighted_at=int(bundle.frames[bundle.view[first[0]]]) if len(first) else passages[i].frames.start,
            )  # fmt: skip
    return [pieces[i] for i in sorted(pieces)]
