"""Pi3, the paper's network, for users who have installed it. Its weights are for non-commercial use."""

from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from ..errors import ShotVerseError
from ..files import PathLike
from .job import Estimate, Network

_PIXELS, _PATCH = 255_000, 14


def load_pi3(weights: PathLike, device: str | None = None) -> Network:
    from pi3.models.pi3 import Pi3

    place = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    model = Pi3().eval()
    try:
        model.load_state_dict(load_file(weights))
    except (OSError, SafetensorError, RuntimeError):
        raise ShotVerseError(
            f"{Path(weights).name} is not Pi3's weights; use model.safetensors from yyfz233/Pi3."
        ) from None

    @torch.no_grad()
    def network(pictures: np.ndarray) -> Estimate:
        scale = (_PIXELS / pictures[0, ..., 0].size) ** 0.5
        height, width = (max(int(side * scale / _PATCH), 1) * _PATCH for side in pictures.shape[1:3])
        resized = np.stack([cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA) for picture in pictures])
        given = torch.from_numpy(resized).to(place).permute(0, 3, 1, 2)[None] / 255
        half = torch.bfloat16 if place.type != "cuda" or torch.cuda.is_bf16_supported(False) else torch.float16
        with torch.autocast(place.type, half, enabled=place.type == "cuda"):
            answer = model.to(place)(given)
        points, c2w = (answer[name][0].float().cpu().numpy() for name in ("local_points", "camera_poses"))
        return Estimate(c2w.astype(float), focals_of(points), points[..., 2])

    return network


def focals_of(points: np.ndarray) -> np.ndarray:
    """In picture widths, from (n, height, width, 3) points in each camera's axes. Pi3 gives no lens of its own."""
    slopes = points[..., 0] / points[..., 2]
    across = (np.arange(points.shape[2]) + 0.5) / points.shape[2] - 0.5
    return np.abs((slopes * across).sum((1, 2))) / (slopes * slopes).sum((1, 2))
