"""HoloCine's noise schedule and negative prompt, for rendering and training alike."""

import torch

SHIFT = 5.0
EXPERT_BOUNDARY = 0.875  # the high-noise expert works while sigma is at least this
# The negative prompt that Wan's models ship with (Alibaba's Wan team, Apache-2.0), which HoloCine keeps.
WAN_NEGATIVE = (
    "色调艳丽，过曝，静态，细节模糊不清，字幕，风格，作品，画作，画面，静止，整体发灰，最差质量，低质量，"
    "JPEG压缩残留，丑陋的，残缺的，多余的手指，画得不好的手部，画得不好的脸部，畸形的，毁容的，"
    "形态畸形的肢体，手指融合，静止不动的画面，杂乱的背景，三条腿，背景人很多，倒着走"
)


def shifted(even: torch.Tensor) -> torch.Tensor:
    """Sigmas from evenly spread values in 0..1."""
    return SHIFT * even / (1 + (SHIFT - 1) * even)


def unshifted(sigma: float) -> float:
    return sigma / (SHIFT - (SHIFT - 1) * sigma)
