"""Shot attention, the camera encoder and 4D RoPE, put on ComfyUI's Wan for one forward at a time.

Nothing stays on the model between forwards, so its other clones, an error or a cancel find it as it was.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import comfy.conds
import node_helpers
import torch
from comfy.patcher_extension import WrappersMP

from ...shotverse_core import ShotVerseError
from ...shotverse_core.controller.attention import sparse_self_attention, windowed_cross_attention
from ...shotverse_core.controller.camera import add_camera
from ...shotverse_core.controller.layout import Edges
from ...shotverse_core.controller.prompt import Spans, text_window
from ...shotverse_core.controller.rope import Rope
from ...shotverse_core.trajectory.grid import STRIDE

KEY = "shotverse_spans"
_OVERRIDE = "optimized_attention_override"
_POSITIVE = 0  # in ComfyUI's cond_or_uncond


def with_spans(conditioning: Any, spans: Spans) -> Any:
    """ComfyUI hands a model only what is in `model_conds`."""
    return node_helpers.conditioning_set_values(conditioning, {"model_conds": {KEY: comfy.conds.CONDConstant(spans)}})


class ShotHook:
    """`camera_terms` is (blocks, latent frames, width). What does not change from step to step is built once."""

    def __init__(
        self, edges: Edges, sparse: bool, rope: Rope | None = None, camera_terms: torch.Tensor | None = None
    ) -> None:
        self.edges, self.sparse, self.rope, self.camera_terms = edges, sparse, rope, camera_terms
        self._cache: dict[tuple, Any] = {}

    def install(self, model: Any) -> None:
        """On a clone of a MODEL."""
        if model.get_wrappers(WrappersMP.DIFFUSION_MODEL, KEY):
            raise ShotVerseError("The model already has the Controller applied; connect it as it was loaded.")
        model.add_wrapper_with_key(WrappersMP.DIFFUSION_MODEL, KEY, self.forward)
        model.add_wrapper_with_key(WrappersMP.OUTER_SAMPLE, KEY, self._sample)

    def forward(self, executor: Any, x: torch.Tensor, *args: Any, **kwargs: Any) -> torch.Tensor:
        wan, options, spans = executor.class_obj, args[-1], kwargs.pop(KEY, None)
        self._check(x, spans, options)
        with ExitStack() as stack:
            stack.enter_context(_shadowing(wan, "rope_encode", partial(self._rotary_table, wan.rope_encode)))
            for index, block in enumerate(wan.blocks):
                before = partial(self._before_self_attention, index)
                stack.enter_context(block.self_attn.register_forward_pre_hook(before, with_kwargs=True))
                if spans:
                    before = partial(self._before_cross_attention, spans)
                    stack.enter_context(block.cross_attn.register_forward_pre_hook(before, with_kwargs=True))
            return executor(x, *args, **kwargs)

    def _sample(self, executor: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return executor(*args, **kwargs)
        finally:
            self.release()

    def release(self) -> None:
        """The tables are on the GPU, where ComfyUI could not free them."""
        self._cache.clear()

    def _check(self, x: torch.Tensor, spans: Spans | None, options: dict[str, Any]) -> None:
        if x.shape[2] != self.edges[-1]:
            planned, given = (STRIDE * (latents - 1) + 1 for latents in (self.edges[-1], x.shape[2]))
            raise ShotVerseError(
                f"The plan has {planned} frames but the model was given {given}; "
                "use the Controller's own latent, and no context windows."
            )
        positive = _POSITIVE in options.get("cond_or_uncond", ())
        if len(spans) != len(self.edges) if spans else positive:
            raise ShotVerseError(
                "The positive conditioning is not this plan's; take it from the same Apply Controller."
            )
        scaling = options.get("rope_options", {})
        if self.rope and (scaling.get("scale_t", 1), scaling.get("shift_t", 0)) != (1, 0):
            raise ShotVerseError("The adapter sets RoPE's time axis itself; leave scale_t at 1 and shift_t at 0.")

    def _once(self, key: tuple, build: Callable[[], Any]) -> Any:
        if key not in self._cache:
            self._cache[key] = build()
        return self._cache[key]

    def _rotary_table(self, stock: Callable[..., torch.Tensor], *grid: int, **kwargs: Any) -> torch.Tensor:
        """(1, tokens, 1, channel pairs, 2, 2), the time pairs first."""

        def build() -> torch.Tensor:
            table = stock(*grid, **kwargs)
            if self.rope:
                angles = self.rope.angles(self.edges)
                cos, sin = angles.cos(), angles.sin()
                turns = torch.stack([cos, -sin, sin, cos], dim=-1).unflatten(-1, (2, 2)).to(table)
                table[0, :, 0, : angles.shape[1]] = turns.repeat_interleave(table.shape[1] // len(angles), dim=0)
            return table

        return self._once(("rotary", *grid, kwargs["device"]), build)

    def _before_self_attention(self, index: int, _module: Any, args: tuple, kwargs: dict[str, Any]) -> tuple:
        features, *rest = args
        if (terms := self.camera_terms) is not None:
            placed = self._once(("camera", features.device, features.dtype), lambda: terms.to(features))
            # The modulated features are a temporary of the block, so no copy of them is needed.
            features = add_camera(features, placed[index], in_place=True)
        if self.sparse:
            kwargs = _attending(kwargs, partial(sparse_self_attention, edges=self.edges))
        return (features, *rest), kwargs

    def _before_cross_attention(self, spans: Spans, _module: Any, args: tuple, kwargs: dict[str, Any]) -> tuple:
        length, device = args[1].shape[1], args[1].device
        windows = self._once(
            ("windows", spans, length, device),
            lambda: [torch.tensor(text_window(spans, shot, length), device=device) for shot in range(len(spans) - 1)],
        )
        return args, _attending(kwargs, partial(windowed_cross_attention, edges=self.edges, windows=windows))


def _attending(kwargs: dict[str, Any], shot_attention: Callable[..., torch.Tensor]) -> dict[str, Any]:
    """A layer's keyword arguments, with its attention split by shot over whichever back end it would have used."""
    options = kwargs["transformer_options"]
    earlier = options.get(_OVERRIDE)

    def override(backend: Any, q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, *args: Any, **rest: Any) -> Any:
        attend = partial(earlier, backend) if earlier else backend
        return shot_attention(q, k, v, attend=lambda *tensors: attend(*tensors, *args, **rest))

    return kwargs | {"transformer_options": options | {_OVERRIDE: override}}


@contextmanager
def _shadowing(module: torch.nn.Module, name: str, value: Any) -> Iterator[None]:
    """Hide a method of this one instance for a while."""
    own = vars(module)
    before, own[name] = own.get(name), value
    try:
        yield
    finally:
        if before is None:
            del own[name]
        else:
            own[name] = before
