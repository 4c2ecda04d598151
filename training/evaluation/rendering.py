"""Videos of test trajectories, from a finished Controller run."""

from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from shotverse_core import Trajectory, conform
from shotverse_core.controller.schedule import WAN_NEGATIVE
from shotverse_core.store import digest
from shotverse_core.video import write_video

from ..config import ControllerConfig
from ..controller.encoders import load_encoders
from ..controller.samples import conditions, padded
from ..controller.sampling import Trained
from ..controller.task import adapter_path
from ..engine.ranks import alone
from .videos import Video


def rendered(
    config: ControllerConfig, plans: Sequence[Trajectory], folder: Path, steps: int, cfg: float
) -> list[Video]:
    """A video that these adapters have rendered before is kept."""
    device = alone().device
    trained, encoders = Trained(config, device), load_encoders(config.encoders, device)
    guidance = (cfg, padded(encoders.text(WAN_NEGATIVE), encoders.text_tokens)[None]) if cfg != 1 else None
    version = [adapter_path(config, expert).stat().st_mtime_ns for expert in config.experts], steps, cfg
    videos = []
    for number, plan in enumerate(tqdm(plans, "Rendering")):
        plan = conform(plan, on_grid=True)
        videos.append(Video(folder / f"{number:04}-{digest(version, plan.model_dump_json())[:8]}.mp4", plan))
        if not videos[-1].path.exists():
            text, shots = conditions(plan, encoders)
            shape = 1, 16, shots.edges[-1], plan.size[1] // encoders.scale, plan.size[0] // encoders.scale
            noise = torch.randn(shape, generator=torch.Generator().manual_seed(number))
            latents = trained.sample(noise, text[None], shots, steps, guidance)
            write_video(videos[-1].path, encoders.frames(latents[0]), plan.fps, quality=12)
    return videos
