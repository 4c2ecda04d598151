"""Nucleus sampling of several takes in one batch."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from transformers import DynamicCache

from ...errors import ShotVerseError
from ...trajectory.shot import stable_seed
from ..brief import Brief
from .grammar import Cursor, fewest_tokens
from .network import BEGIN, Network

TEMPERATURE, NUCLEUS = 0.9, 0.95


@torch.no_grad()
def sample_takes(
    network: Network, brief: Brief, seeds: Sequence[int], progress: Callable[[int], None] = lambda _: None
) -> list[list[list[int]]]:
    """For each seed, each shot's tokens. `progress` gets the number of finished shots, and cancels by raising."""
    _check_room(network, brief, codes=network.shape.queries * len(brief.lengths))
    prefix, summaries = network.context(network.codes([brief])[0], brief)
    _check_room(network, brief, codes=len(prefix))
    cursors = [Cursor(brief.lengths, network.shape.positions - len(prefix)) for _ in seeds]
    chances = [np.random.default_rng(stable_seed(seed)) for seed in seeds]
    cache, tokens, lead = DynamicCache(), [BEGIN] * len(seeds), prefix.expand(len(seeds), -1, -1)
    while not all(cursor.done for cursor in cursors):
        progress(min(cursor.shot for cursor in cursors))
        previous, slots, shots = torch.tensor(
            [(token, cursor.slot, cursor.shot) for token, cursor in zip(tokens, cursors, strict=True)],
            device=prefix.device,
        ).T
        step = network.inputs(previous, slots, summaries[shots])[:, None]
        logits, lead = network.logits(torch.cat([lead, step], dim=1), slots[:, None], cache)[:, -1], lead[:, :0]
        rows = zip(logits.double().cpu().numpy(), cursors, chances, strict=True)
        tokens = [cursor.least + _nucleus(row[cursor.least :], chance) for row, cursor, chance in rows]
        for cursor, token in zip(cursors, tokens, strict=True):
            cursor.add(token)
    return [cursor.shots for cursor in cursors]


def _check_room(network: Network, brief: Brief, codes: int) -> None:
    if codes + fewest_tokens(brief.lengths) > network.shape.positions:
        raise ShotVerseError(f"This planner has no room for {len(brief.lengths)} such shots; split the script.")


def _nucleus(logits: np.ndarray, chance: np.random.Generator) -> int:
    if not np.isfinite(logits).all():
        raise ShotVerseError("The planner gave values that are not numbers; export it again from a good checkpoint.")
    order = np.argsort(-logits)
    sums = np.exp((logits[order] - logits.max()) / TEMPERATURE).cumsum()
    return int(order[np.searchsorted(sums, chance.random() * sums[np.searchsorted(sums, NUCLEUS * sums[-1])])])
