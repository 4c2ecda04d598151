"""What a connected MODEL is, told from its input width and modules, since several share one class."""

from dataclasses import dataclass
from typing import Any, Literal

from ...shotverse_core import ShotVerseError
from ...shotverse_core.controller.schedule import EXPERT_BOUNDARY

Route = Literal["VACE", "Fun Control", "Fun Camera", "text"]
CHECKPOINTS_THAT_FOLLOW = "Wan VACE (such as wan2.1_vace_1.3B_fp16), Wan Fun Control or Wan Fun Camera"
_MASK_CHANNELS = 4


@dataclass(frozen=True)
class Checkpoint:
    route: Route
    latent_channels: int
    is_wan_22: bool  # known only for the Fun models
    takes_reference: bool
    takes_clip_vision: bool

    @property
    def has_two_experts(self) -> bool:
        return self.is_wan_22 and self.latent_channels == 16

    @property
    def token_pixels(self) -> int:
        """The side of the square that one token covers: two latent pixels of the Wan 2.1 or the 2.2 VAE."""
        return 16 if self.latent_channels == 16 else 32

    @property
    def expert_boundary(self) -> float:
        """Wan 2.2 switches experts at 0.9 in the models built on its I2V, and at 0.875 in those on its T2V."""
        return 0.9 if self.route in ("Fun Control", "Fun Camera") else EXPERT_BOUNDARY


def recognise(model: Any, socket: str) -> Checkpoint:
    config = model.model.model_config.unet_config
    kind, latent = config.get("model_type"), model.model.latent_format.latent_channels
    extra = config.get("in_dim", latent) - latent
    route: Route | None = None
    if config.get("image_model") == "wan2.1":
        if kind == "vace":
            route = "VACE"
        elif kind in ("camera", "camera_2.2"):
            route = "Fun Camera"
        elif kind in ("t2v", "i2v") and extra >= 2 * latent:
            route = "Fun Control"
        elif kind == "t2v" and extra == 0 and latent == 16:
            route = "text"
    if route is None:
        raise ShotVerseError(
            f"The checkpoint on {socket} cannot follow a camera; load {CHECKPOINTS_THAT_FOLLOW} instead."
        )
    takes_reference = route == "VACE" or (route == "Fun Control" and config.get("in_dim_ref_conv") is not None)
    return Checkpoint(route, latent, extra % latent == _MASK_CHANNELS, takes_reference, kind in ("i2v", "camera"))


def check_companions(checkpoint: Checkpoint, low_noise_model: Any, clip: Any, vae: Any = None) -> None:
    if low_noise_model is None and checkpoint.has_two_experts:
        raise ShotVerseError(
            f"Wan 2.2 {checkpoint.route} comes as two experts; connect the low-noise one to low_noise_model."
        )
    if low_noise_model is not None and recognise(low_noise_model, "low_noise_model") != checkpoint:
        raise ShotVerseError(
            f"model is {checkpoint.route} but low_noise_model is another kind; load both experts of one checkpoint."
        )
    if getattr(clip.tokenizer, "clip_name", None) != "umt5xxl":
        raise ShotVerseError("The CLIP is not Wan's; load umt5_xxl with the type set to wan.")
    if vae is not None and (vae.latent_channels, vae.latent_dim) != (checkpoint.latent_channels, 3):
        wanted = "wan_2.1_vae" if checkpoint.latent_channels == 16 else "wan2.2_vae"
        raise ShotVerseError(f"The VAE does not fit this checkpoint; load {wanted}.")
