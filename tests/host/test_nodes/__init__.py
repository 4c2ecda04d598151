"""Nodes that only the tests install: loaders for tiny encoders, and a probe that watches and breaks sampling."""

import errno
import json
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import comfy.clip_vision
import comfy.model_management
import comfy.sample
import comfy.samplers
import comfy.sd
import comfy.supported_models_base
import comfy.text_encoders.z_image
import comfy.utils
import folder_paths
import torch

BASE = Path(folder_paths.base_path)
# What fails from one forward until the next.
BREAKAGES = {
    "decoder": ("comfy.ldm.wan.vae.WanVAE.decode", torch.OutOfMemoryError("as the test asked")),
    "disk": ("os.fsync", OSError(errno.ENOSPC, "No space left on device")),
}
BROKEN = ExitStack()


class TinyClipLoader:
    """CLIPLoader, which otherwise assumes the full size."""

    RETURN_TYPES, FUNCTION, CATEGORY = ("CLIP",), "load", "test"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"clip_name": (folder_paths.get_filename_list("text_encoders"),)}}

    def load(self, clip_name):
        path = folder_paths.get_full_path("text_encoders", clip_name)
        options = json.loads((BASE / "tiny.json").read_text())
        if clip_name.startswith("umt5"):
            return (comfy.sd.load_clip([path], clip_type=comfy.sd.CLIPType.WAN, model_options=options),)
        qwen = comfy.text_encoders.z_image
        target = comfy.supported_models_base.ClipTarget(qwen.ZImageTokenizer, qwen.te())
        target.params = {}
        return (comfy.sd.CLIP(target, state_dict=[comfy.utils.load_torch_file(path)], model_options=options),)


class TinyClipVision:
    """Features of ViT-H's shape that depend on the picture."""

    RETURN_TYPES, FUNCTION, CATEGORY = ("CLIP_VISION",), "load", "test"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {}}

    def load(self):
        def encode_image(image, crop):
            output = comfy.clip_vision.Output()
            output.penultimate_hidden_states = comfy.utils.common_upscale(
                image.movedim(-1, 1), 1280, 257, "area", "disabled"
            ).mean(1)
            return output

        return (SimpleNamespace(encode_image=encode_image, patcher=SimpleNamespace(model=torch.nn.Identity())),)


class Probe:
    """Logs each forward to forwards.jsonl. fault.json names a forward at which to fail or hang."""

    RETURN_TYPES, FUNCTION, CATEGORY = ("MODEL",), "patch", "test"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"model": ("MODEL",), "expert": ("INT", {"default": 0})}}

    def patch(self, model, expert):
        def watch(apply_model, call):
            BROKEN.close()
            log, fault = BASE / "forwards.jsonl", BASE / "fault.json"
            with log.open("a") as file:
                seen = {"expert": expert, "sigma": float(call["timestep"][0]), "shape": list(call["input"].shape)}
                print(json.dumps(seen | {"conditions": sorted(call["c"])}), file=file)
            kind, when = json.loads(fault.read_text()) if fault.exists() else (None, 0)
            if kind and len(log.read_text().splitlines()) >= when:
                fault.unlink()
                if kind in BREAKAGES:
                    BROKEN.enter_context(mock.patch(BREAKAGES[kind][0], side_effect=BREAKAGES[kind][1]))
                    return apply_model(call["input"], call["timestep"], **call["c"])
                while kind == "hang":
                    comfy.model_management.throw_exception_if_processing_interrupted()
                    time.sleep(0.05)
                raise torch.OutOfMemoryError("as the test asked")
            return apply_model(call["input"], call["timestep"], **call["c"])

        model = model.clone()
        model.set_model_unet_function_wrapper(watch)
        return (model,)


class KeepTrajectory:
    RETURN_TYPES, FUNCTION, CATEGORY, OUTPUT_NODE = (), "keep", "test", True

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"trajectory": ("SHOTVERSE_TRAJECTORY",)}}

    def keep(self, trajectory):
        return {"ui": {"trajectory": [trajectory.model_dump_json()]}}


class Predict:
    """One Euler step from pure noise to 0. Its input, text and velocity go to prediction.safetensors."""

    RETURN_TYPES, FUNCTION, CATEGORY, OUTPUT_NODE = (), "predict", "test", True

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"model": ("MODEL",), "positive": ("CONDITIONING",), "latent": ("LATENT",)}}

    @classmethod
    def IS_CHANGED(cls, **_):
        return time.time()

    def predict(self, model, positive, latent):
        empty, sigmas, euler = latent["samples"], torch.tensor([0.9, 0]), comfy.samplers.sampler_object("euler")
        noise = comfy.sample.prepare_noise(empty, 0)
        end = comfy.sample.sample_custom(model, noise, 1, euler, sigmas, positive, positive, empty, disable_pbar=True)
        velocity = noise - model.model.process_latent_in(end) / 0.9
        spans = torch.tensor(positive[0][1]["model_conds"]["shotverse_spans"].cond)
        seen = {"latents": 0.9 * noise, "text": positive[0][0], "spans": spans, "velocity": velocity}
        comfy.utils.save_torch_file({k: v.contiguous() for k, v in seen.items()}, str(BASE / "prediction.safetensors"))
        return ()


class Describe:
    """Any value, as JSON; and which models ComfyUI holds."""

    RETURN_TYPES, FUNCTION, CATEGORY, OUTPUT_NODE = (), "describe", "test", True

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"value": ("*",)}}

    def describe(self, value):
        held = [type(model.model).__name__ for model in comfy.model_management.loaded_models()]
        return {"ui": {"value": [json.dumps(value, default=lambda tensor: tensor.tolist())], "held": held}}


class AnyText:
    """Text, or the JSON in it, for a socket of any type."""

    RETURN_TYPES, FUNCTION, CATEGORY = ("*",), "give", "test"

    @classmethod
    def INPUT_TYPES(cls):
        return {"required": {"text": ("STRING",), "is_json": ("BOOLEAN", {"default": False})}}

    def give(self, text, is_json):
        return (json.loads(text) if is_json else text,)


NODES = AnyText, TinyClipLoader, TinyClipVision, Probe, KeepTrajectory, Predict, Describe
NODE_CLASS_MAPPINGS = {node.__name__: node for node in NODES}
