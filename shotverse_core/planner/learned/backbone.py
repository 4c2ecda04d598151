"""The language model that reads the captions."""

from typing import Any, NamedTuple

import torch

from ...errors import ShotVerseError
from ...store import digest


class Backbone(NamedTuple):
    name: str
    model: Any  # the stack of text layers alone
    tokenizer: Any
    digest: str


def load_backbone(name: str, dtype: torch.dtype, download: bool = True) -> Backbone:
    """A causal language model or a vision-language model, by its folder or its name on the hub."""
    from transformers import AutoModel, AutoTokenizer

    options: dict[str, Any] = {"local_files_only": not download, "trust_remote_code": False}
    try:
        whole = AutoModel.from_pretrained(name, dtype=dtype, use_safetensors=True, **options)
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
    except Exception as error:  # each of transformers' parsers raises its own kind
        raise ShotVerseError(f"Cannot load the backbone {name} ({error!s:.200}); check or download it.") from None
    model = getattr(whole, "language_model", whole).requires_grad_(False).eval()
    # A base model and its fine-tunes share a shape, so some of the weights themselves are looked at.
    embeddings = model.get_input_embeddings().weight
    sample = embeddings[:: max(len(embeddings) // 16, 1)].bfloat16().float().numpy()
    return Backbone(name, model, tokenizer, digest(model.config.num_hidden_layers, sample))
