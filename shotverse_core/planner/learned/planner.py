"""A trained planner: its file, and the cameras that it gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from ...errors import ShotVerseError
from ...files import PathLike
from ...tensor_files import read_tensors, write_tensors
from ...trajectory import DensePath, Shot, Trajectory
from ...trajectory.geometry import GATE_MM, intrinsics
from ..brief import Brief
from .backbone import Backbone, load_backbone
from .decoding import sample_takes
from .header import Header
from .network import Network
from .tokenizer import decode

HEADER_KEY = "shotverse_planner"
_DOWN, _UP = ".lora_A.weight", ".lora_B.weight"


@dataclass(frozen=True, eq=False)
class LearnedPlanner:
    name: str
    network: Network

    def takes(
        self, brief: Brief, seeds: Sequence[int], progress: Callable[[int], None] = lambda _: None
    ) -> list[Trajectory]:
        """Cameras alone, all in one world, a trajectory a seed."""
        return [_trajectory(brief, take) for take in sample_takes(self.network, brief, seeds, progress)]


def save_planner(header: Header, weights: dict[str, torch.Tensor], path: PathLike) -> None:
    write_tensors(path, HEADER_KEY, header, weights)


def read_planner(
    path: PathLike, backbone: PathLike | None = None, dtype: torch.dtype = torch.float32, download: bool = True
) -> LearnedPlanner:
    name = Path(path).name
    header, weights = read_tensors(path, HEADER_KEY, Header, "planner")
    own = load_backbone(str(backbone or header.backbone), dtype, download)
    if own.digest != header.backbone_digest:
        raise ShotVerseError(
            f"{name} was trained on {header.backbone}, and {Path(own.name).name} is another model; load that one."
        )
    try:
        return LearnedPlanner(name, _network(own, header, weights))
    except (KeyError, AttributeError, RuntimeError, ValueError) as error:
        raise ShotVerseError(f"The planner {name} is damaged ({error!s:.120}); export or download it again.") from None


@torch.no_grad()
def _network(backbone: Backbone, header: Header, weights: dict[str, torch.Tensor]) -> Network:
    """The LoRA is merged, so planning needs no peft. Nothing is allocated on the header's word."""
    with torch.device("meta"):
        network = Network(backbone, header.shape)
    for layer in [key.removesuffix(_DOWN) for key in weights if key.endswith(_DOWN)]:
        network.get_parameter(f"{layer}.weight").add_(weights.pop(layer + _UP) @ weights.pop(layer + _DOWN))
    missing, unknown = network.load_state_dict(weights, strict=False, assign=True)
    if faults := [key for key in missing if not key.startswith("backbone.")] + unknown:
        raise ValueError(f"{faults[0]} is missing or unknown")
    return network.eval().requires_grad_(False)


def _trajectory(brief: Brief, take: list[list[int]]) -> Trajectory:
    shots, (width, height) = [], brief.size
    for number, (tokens, frames) in enumerate(zip(take, brief.lengths, strict=True), 1):
        c2w, lenses = decode(tokens, frames)
        focals = lenses / GATE_MM * width
        dense = DensePath.of(c2w, intrinsics(focals, focals, width / 2, height / 2))
        shots.append(Shot(id=str(number), frames=frames, dense=dense))
    return Trajectory(fps=brief.fps, size=brief.size, shots=tuple(shots))
