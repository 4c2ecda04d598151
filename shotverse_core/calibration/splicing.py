"""One path for a whole shot, from its passages and across the frames in which nothing could be followed."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from ..trajectory.geometry import poses, unit
from .anchors import moved
from .backend import Guess
from .clip import Clip
from .flow import rough_shift
from .passages import Passage, Path
from .tracks import FEW

_SURE_SHIFT = 0.1


@dataclass
class Piece:
    passage: Passage
    path: Path
    world: int
    points: np.ndarray  # that it sees with a depth of their own
    sightings: np.ndarray  # (n, 3) in its first keyframe: pixels from the middle, and depth
    sighted_at: int

    @property
    def depth(self) -> float:
        return float(np.median(self.sightings[:, 2])) if len(self.sightings) else np.nan


def splice(clip: Clip, frames: range, pieces: list[Piece], main: Piece) -> Path:
    """In the world of `main`. A piece from another world carries on from its neighbour."""
    pieces, middle = list(pieces), next(i for i, piece in enumerate(pieces) if piece is main)
    for i in (*range(middle + 1, len(pieces)), *range(middle - 1, -1, -1)):
        if pieces[i].world != main.world:
            pieces[i] = _continuing(clip, pieces[i], pieces[i - 1 if i > middle else i + 1])
    known = np.concatenate([piece.passage.frames for piece in pieces])
    c2w, focals, support, errors = (
        np.concatenate([getattr(piece.path, name) for piece in pieces])
        for name in ("c2w", "focals", "support", "errors")
    )
    path = Path(np.tile(c2w[0], (len(frames), 1, 1)), np.full(len(frames), focals[0]), *np.zeros((2, len(frames))))
    path.support[known - frames.start], path.errors[known - frames.start] = support, errors
    sure = support >= FEW // 2 if np.sum(support >= FEW // 2) > 1 else np.ones(len(known), bool)
    if len(known) > 1:
        at = np.clip(frames, known[sure][0], known[sure][-1])
        rotations = Slerp(known[sure], Rotation.from_matrix(c2w[sure, :3, :3]))(at).as_matrix()
        path.c2w = poses(rotations, np.transpose([np.interp(at, known[sure], own) for own in c2w[sure, :3, 3].T]))
        path.focals = np.interp(at, known[sure], focals[sure])
    return path


def _continuing(clip: Clip, piece: Piece, neighbour: Piece) -> Piece:
    """From the same place, turned by what the blurred frames between them show."""
    later = piece.passage.frames.start > neighbour.passage.frames.start
    own, theirs, step = (0, -1, 1) if later else (-1, 0, -1)
    pose, focal = neighbour.path.c2w[theirs].copy(), neighbour.path.focals[theirs]
    shift = np.zeros(2)
    for frame in range(neighbour.passage.frames[theirs], piece.passage.frames[own], step):
        found, sure = rough_shift(clip.grey(frame), clip.grey(frame + step))
        shift = found if sure > _SURE_SHIFT else shift
        axis = np.cross(unit(np.r_[shift, focal]), [0, 0, 1])
        pose[:3, :3] @= Rotation.from_rotvec(unit(axis) * np.arcsin(np.linalg.norm(axis))).as_matrix()
    rotation = pose[:3, :3] @ piece.path.c2w[own, :3, :3].T
    scale = float(np.nan_to_num(neighbour.depth / piece.depth, nan=1))
    similarity = Guess(rotation, scale, pose[:3, 3] - scale * rotation @ piece.path.c2w[own, :3, 3])
    path = replace(
        piece.path, c2w=moved(piece.path.c2w, similarity), focals=piece.path.focals * focal / piece.path.focals[own]
    )
    return replace(piece, path=path, sightings=piece.sightings * [1, 1, scale])
