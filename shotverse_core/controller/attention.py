"""Shot attention as one unmasked call a shot, so that fused kernels still run.

Tensors are (batch, tokens, ...), with tokens in frame order. `attend` is any back end's attention in that layout.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import torch

from .layout import Edges

Attend = Callable[[torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]


def sparse_self_attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, edges: Edges, attend: Attend
) -> torch.Tensor:
    """A shot sees itself and the first frame of every shot. Its own first frame counts twice, as in HoloCine."""
    per_frame = q.shape[1] // edges[-1]
    firsts = [slice(start * per_frame, (start + 1) * per_frame) for start in edges[:-1]]
    out = torch.empty_like(q)
    for own in _token_ranges(edges, per_frame):
        keys, values = (torch.cat([tensor[:, part] for part in (own, *firsts)], dim=1) for tensor in (k, v))
        out[:, own] = attend(q[:, own], keys, values)
    return out


def windowed_cross_attention(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, edges: Edges, windows: Sequence[torch.Tensor], attend: Attend
) -> torch.Tensor:
    """A shot sees the text tokens whose indices are in its window."""
    out = torch.empty_like(q)
    for own, window in zip(_token_ranges(edges, q.shape[1] // edges[-1]), windows, strict=True):
        out[:, own] = attend(q[:, own], k[:, window], v[:, window])
    return out


def _token_ranges(edges: Edges, per_frame: int) -> list[slice]:
    return [slice(start * per_frame, end * per_frame) for start, end in pairwise(edges)]
