"""The pretrained models behind the metrics, each named by the user and loaded through transformers."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from ..errors import ShotVerseError

_FRAMES = 8


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def pretrained(name: str, model_class: str, processor_class: str) -> tuple[Any, Any]:
    import transformers

    try:
        model = getattr(transformers, model_class).from_pretrained(name, use_safetensors=True, trust_remote_code=False)
        processor = getattr(transformers, processor_class).from_pretrained(name, trust_remote_code=False)
    except Exception as error:  # each of transformers' parsers raises its own kind
        raise ShotVerseError(f"Cannot load {name} ({' '.join(str(error).split()):.120}); check the name.") from None
    return model.to(device()).eval().requires_grad_(False), processor


def spread(frames: np.ndarray, count: int) -> np.ndarray:
    return frames[np.linspace(0, len(frames) - 1, count).round().astype(int)]


class PictureFeatures:
    """DINOv2, or a like model."""

    def __init__(self, name: str) -> None:
        self.model, self.processor = pretrained(name, "AutoModel", "AutoImageProcessor")

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        inputs = self.processor(list(frames), return_tensors="pt").to(device())
        return _unit(self.model(**inputs).pooler_output.flatten(1))


class VideoFeatures:
    """VideoMAE, or a like model: the mean of its last states."""

    def __init__(self, name: str) -> None:
        self.model, self.processor = pretrained(name, "AutoModel", "AutoImageProcessor")

    def __call__(self, frames: np.ndarray) -> np.ndarray:
        inputs = self.processor(list(spread(frames, self.model.config.num_frames)), return_tensors="pt").to(device())
        return self.model(**inputs).last_hidden_state[0].mean(0).float().cpu().numpy()


class TextAndPictures:
    """CLIP, SigLIP or a like model. A video is the mean of some of its frames."""

    def __init__(self, name: str) -> None:
        self.model, self.processor = pretrained(name, "AutoModel", "AutoProcessor")

    def embed(self, frames: np.ndarray, text: str) -> tuple[np.ndarray, np.ndarray]:
        """Unit rows for the frames, and one for the text."""
        inputs = self.processor(
            text=[text],
            images=list(spread(frames, _FRAMES)),
            padding="max_length",
            truncation=True,
            return_tensors="pt",
        )
        output = self.model(**inputs.to(device()))
        return _unit(output.image_embeds), _unit(output.text_embeds)[0]

    def consistency(self, frames: np.ndarray, text: str) -> float:
        pictures, words = self.embed(frames, text)
        return float(pictures.mean(0) @ words / np.linalg.norm(pictures.mean(0)))


class Aesthetics:
    """LAION's predictor: linear layers on CLIP's unit image features, here from a safetensors file."""

    def __init__(self, head: Path, clip: TextAndPictures) -> None:
        try:
            weights = {key: tensor.float().numpy() for key, tensor in load_file(head).items()}
            names = sorted((key.removesuffix("weight") for key in weights if key.endswith("weight")), key=_natural)
            self.layers, self.clip = [(weights[f"{n}weight"], weights[f"{n}bias"]) for n in names], clip
            self(np.zeros((1, 32, 32, 3), np.uint8))
        except (SafetensorError, OSError, KeyError, ValueError) as error:
            raise ShotVerseError(
                f"{head.name} is no aesthetic head for this CLIP ({error!s:.80}); check both."
            ) from None

    def __call__(self, frames: np.ndarray) -> float:
        values = self.clip.embed(frames, "")[0]
        for weight, bias in self.layers:
            values = values @ weight.T + bias
        return values.mean(0).item()


def _natural(name: str) -> tuple[int, str]:
    return len(name), name


def _unit(rows: torch.Tensor) -> np.ndarray:
    return torch.nn.functional.normalize(rows.float(), dim=1).cpu().numpy()
