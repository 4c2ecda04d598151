"""ComfyUI's Wan in this process, with the pack's hook or with plain dense masks."""

from contextlib import ExitStack

import torch

from host import import_comfyui, pack_module


def comfy_wan(weights=None, device="cpu", dtype=torch.float32, **config):
    import_comfyui(cpu=device == "cpu")
    import comfy.ldm.wan.model
    import comfy.ops

    wan = comfy.ldm.wan.model.WanModel(**config, device=device, dtype=dtype, operations=comfy.ops.disable_weight_init)
    if weights is not None:
        wan.load_state_dict(weights)
    return wan.requires_grad_(False)


def shot_hook(*arguments, **options):
    return pack_module("nodes.controller.hook").ShotHook(*arguments, **options)


def hooked(wan, hook, latents, timestep, text, spans=None, **options):
    options["wrappers"] = {"diffusion_model": {"shotverse": [hook.forward]}}
    return wan(latents, timestep, text, transformer_options=options, shotverse_spans=spans)


def dense(wan, edges, sparse, latents, timestep, text, spans=None):
    """The same rules as additive masks over all tokens, sharing no code with the pack."""
    per_frame = latents.shape[3] * latents.shape[4] // 4
    frame = torch.arange(edges[-1], device=latents.device).repeat_interleave(per_frame)
    starts = torch.tensor(edges[:-1], device=latents.device)
    shot = torch.bucketize(frame, starts, right=True) - 1
    masks = {}
    if sparse:
        times_seen = (torch.arange(len(starts), device=shot.device)[:, None] == shot).float() + torch.isin(
            frame, starts
        )
        masks["self_attn"] = times_seen.log().to(latents.dtype)[shot]
    if spans:
        token = torch.arange(text.shape[1], device=latents.device)
        within = torch.stack([(start <= token) & (token <= end) for start, end in spans])
        masks["cross_attn"] = ((~(within[0] | within[1:] | (token > spans[-1][1]))) * -1e4).to(latents.dtype)[shot]

    def masking(mask):
        def override(backend, *arguments, **options):
            return backend(*arguments, **options | {"mask": mask})

        return lambda _, args, kwargs: (
            args,
            kwargs | {"transformer_options": {"optimized_attention_override": override}},
        )

    with ExitStack() as stack:
        for block in wan.blocks:
            for layer, mask in masks.items():
                stack.enter_context(getattr(block, layer).register_forward_pre_hook(masking(mask), with_kwargs=True))
        return wan(latents, timestep, text, transformer_options={})
