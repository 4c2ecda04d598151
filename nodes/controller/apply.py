"""A trajectory and stock Wan models to patched models and conditioning for one pass."""

import copy
from dataclasses import dataclass
from typing import Any

import comfy.model_management
import comfy.sd
import torch

from ...shotverse_core import ShotVerseError, Trajectory, conform
from ...shotverse_core.controller.adapter import Adapter, Base, Expert
from ...shotverse_core.controller.camera import pose_features
from ...shotverse_core.controller.captions import camera_words, captions_with, lens_words
from ...shotverse_core.controller.layout import Edges, latent_edges
from ...shotverse_core.controller.prompt import TEXT_TOKENS, Spans, compose
from ...shotverse_core.controller.schedule import SHIFT
from ..render.checkpoint import CHECKPOINTS_THAT_FOLLOW
from ..render.sampling import Conditioned, encode, tokenize
from .hook import ShotHook, with_spans

WITH_ADAPTER = "adapter"
_WITHOUT_ADAPTER = {"HoloCine full, no adapter": "full", "HoloCine sparse, no adapter": "sparse"}
MODES = [WITH_ADAPTER, *_WITHOUT_ADAPTER]
_TRAINED_FRAMES, _LATENT_CHANNELS, _LATENT_SCALE = 249, 16, 8
_SOCKETS = ("adapter", "low_noise_adapter")
_EXPERT_WORDS = {"high": "the high-noise expert", "low": "the low-noise expert", "single": "a model with one expert"}


@dataclass(frozen=True)
class OnePass:
    """`trajectory` is on the latent grid."""

    trajectory: Trajectory
    edges: Edges
    models: list[Any]
    prompt: str
    spans: Spans
    report: list[str]

    def conditioned(self, clip: Any, negative: str) -> Conditioned:
        """The negative has no shot windows: every shot sees all of it."""
        width, height = (side // _LATENT_SCALE for side in self.trajectory.size)
        device = comfy.model_management.intermediate_device()
        latent = torch.zeros(1, _LATENT_CHANNELS, self.edges[-1], height, width, device=device)
        return Conditioned(with_spans(encode(clip, self.prompt), self.spans), encode(clip, negative), latent)


def prepare(
    trajectory: Trajectory, models: list[Any], adapters: list[Adapter | None], mode: str, clip: Any, negative: str
) -> OnePass:
    """`adapters` are what the two sockets hold. Everything that can be refused is refused here."""
    attention = _attention(models, adapters, mode)
    trajectory, moved = _on_grid(trajectory)
    edges = latent_edges(trajectory.frames, trajectory.cuts)
    captions = captions_with(trajectory, lens_words if mode == WITH_ADAPTER else camera_words)
    prompt, spans = compose(trajectory.caption, captions, lambda text: _count_tokens(clip, text))
    if _count_tokens(clip, negative) >= TEXT_TOKENS:
        raise ShotVerseError(f"The negative prompt is over {TEXT_TOKENS} tokens; shorten it.")

    report = [f"Route: one pass, {attention} attention, " + ("following the poses." if adapters[0] else "cuts only.")]
    if adapters[0]:
        report.append("The camera encoder sees no lens, so lens and zoom went into each caption as words.")
    else:
        report.append("With no adapter the poses cannot be followed, so each camera went into its caption as words.")
    if trajectory.frames > _TRAINED_FRAMES:
        report.append(f"{trajectory.frames} frames is more than the {_TRAINED_FRAMES} that such models are trained on.")
    patched = [_patched(m, a, trajectory, edges, attention == "sparse") for m, a in zip(models, adapters, strict=False)]
    return OnePass(trajectory, edges, patched, prompt, spans, [*report, *moved])


def _attention(models: list[Any], adapters: list[Adapter | None], mode: str) -> str:
    """Check that the adapters fit their models and the mode, and return the attention to use."""
    if mode != WITH_ADAPTER:
        if connected := next(filter(None, adapters), None):
            raise ShotVerseError(f'"{mode}" would not use {connected.name}; set one_pass to "{WITH_ADAPTER}".')
        if len(models) == 1:
            raise ShotVerseError("HoloCine comes as two experts; connect the low-noise one to low_noise_model.")
        return _WITHOUT_ADAPTER[mode]
    if not any(adapters):
        raise ShotVerseError(
            f"A text-to-video checkpoint cannot follow a camera by itself; load {CHECKPOINTS_THAT_FOLLOW}, "
            "connect an adapter, or choose a HoloCine mode in one_pass."
        )
    if len(models) == 1 and adapters[1]:
        raise ShotVerseError(f"{adapters[1].name} has no model to go on; connect low_noise_model or disconnect it.")
    experts: list[Expert] = ["single"] if len(models) == 1 else ["high", "low"]
    for model, adapter, expert, socket in zip(models, adapters, experts, _SOCKETS, strict=False):
        if adapter is None:
            raise ShotVerseError(f"Each expert has an adapter of its own; connect the missing one to {socket}.")
        if adapter.header.expert != expert:
            raise ShotVerseError(
                f"{adapter.name} is for {_EXPERT_WORDS[adapter.header.expert]}, but here {socket} is for "
                f"{_EXPERT_WORDS[expert]}; connect each expert and its own adapter."
            )
        wan = model.model.diffusion_model
        base = Base(width=wan.dim, heads=wan.num_heads, ffn_width=wan.ffn_dim, blocks=wan.num_layers)
        if adapter.header.base != base:
            raise ShotVerseError(
                f"{adapter.name} is for a Wan of {adapter.header.base}, and this one has {base}; "
                "load the model that it was trained on."
            )
    modes = {adapter.header.attention: adapter.name for adapter in adapters if adapter}
    if len(modes) > 1:
        raise ShotVerseError(f"{modes['full']} uses full attention and {modes['sparse']} sparse; load a matching pair.")
    return next(iter(modes))


def _on_grid(trajectory: Trajectory) -> tuple[Trajectory, list[str]]:
    snapped = conform(trajectory, on_grid=True)
    cuts = zip(trajectory.cuts, snapped.cuts, strict=True)
    changes = [f"the cut at frame {old} moved to {new}" for old, new in cuts if old != new]
    changes += [f"{trajectory.frames} frames became {snapped.frames}"] * (trajectory.frames != snapped.frames)
    return snapped, [f"To fit the latent grid, {', '.join(changes)}."] if changes else []


def _count_tokens(clip: Any, text: str) -> int:
    ((tokens,),) = tokenize(clip, text, min_length=1).values()
    return len(tokens) - 1


def _patched(model: Any, adapter: Adapter | None, trajectory: Trajectory, edges: Edges, sparse: bool) -> Any:
    if adapter is None:
        model, hook = model.clone(), ShotHook(edges, sparse)
    else:
        model, _ = comfy.sd.load_lora_for_models(model, None, adapter.lora, 1.0, 0)
        terms = adapter.camera_terms(pose_features(trajectory)) if adapter.header.has_camera else None
        hook = ShotHook(edges, sparse, adapter.header.rope, terms)
    hook.install(model)
    # ComfyUI's own shift for Wan is 8. One that the artist set upstream stays.
    if "model_sampling" not in model.object_patches:
        sampling = copy.deepcopy(model.get_model_object("model_sampling"))
        sampling.set_parameters(shift=SHIFT)
        model.add_object_patch("model_sampling", sampling)
    return model
