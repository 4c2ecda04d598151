"""Captions and query tokens to camera codes, and codes to the odds of each next pose token."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence
from transformers import OPTConfig, OPTModel

from ..brief import Brief
from .backbone import Backbone
from .grammar import SLOTS
from .header import Shape
from .tokenizer import BINS

BEGIN = BINS
_CAPTION_TOKENS, _HEAD_WIDTH = 512, 96


class Network(nn.Module):
    def __init__(self, backbone: Backbone, shape: Shape) -> None:
        super().__init__()
        self.backbone, self.tokenizer, self.shape = backbone.model, backbone.tokenizer, shape
        words = backbone.model.get_input_embeddings().weight
        if shape.queries:
            self.queries = nn.Parameter(torch.zeros(shape.queries, words.shape[1]))
        self.separator = nn.Parameter(torch.zeros(1, words.shape[1]))
        self.projection = nn.Linear(words.shape[1], shape.width)
        self.duration = nn.Linear(1, shape.width)
        self.slots = nn.Embedding(SLOTS, shape.width)
        self.decoder = OPTModel(
            OPTConfig(
                vocab_size=BINS + 1, hidden_size=shape.width, word_embed_proj_dim=shape.width, ffn_dim=4 * shape.width,
                num_hidden_layers=shape.layers, num_attention_heads=shape.heads, dropout=0, pad_token_id=None,
                max_position_embeddings=shape.positions, bos_token_id=BEGIN, eos_token_id=None,
            )
        ).decoder  # fmt: skip
        # The same bin means another thing in each slot, so each reads the decoder's state in its own way.
        self.readers = nn.Linear(shape.width, SLOTS * _HEAD_WIDTH)
        self.head = nn.Linear(_HEAD_WIDTH, BINS)
        # The name of this argument depends on the release of transformers.
        self._cache_name = "cache" if "cache" in signature(self.decoder.forward).parameters else "past_key_values"

    def codes(self, briefs: Sequence[Brief]) -> list[list[torch.Tensor]]:
        """For each brief and shot, the backbone's last states at that shot's queries."""
        sequences, spans = zip(*map(self._prompt, briefs), strict=True)
        # Padding comes last, where causal attention cannot see it.
        states = self.backbone(inputs_embeds=pad_sequence(list(sequences), batch_first=True), use_cache=False)[0]
        return [[row[span].float() for span in own] for row, own in zip(states, spans, strict=True)]

    def context(self, codes: list[torch.Tensor], brief: Brief) -> tuple[torch.Tensor, torch.Tensor]:
        """The decoder's prefix, and for each shot a term that tells its tokens which codes and length are theirs."""
        # The separator is used even for one shot: FSDP needs the same gradients on every rank.
        joined = torch.cat([part for own in codes for part in (self.separator, own)])[1:]
        seconds = (joined.new_tensor(brief.lengths) / brief.fps).log()[:, None]
        summaries = self.projection(torch.stack([own.mean(0) for own in codes])) + self.duration(seconds)
        return self.projection(joined), summaries

    def inputs(self, previous: torch.Tensor, slots: torch.Tensor, summaries: torch.Tensor) -> torch.Tensor:
        """`slots` and `summaries` are those of the tokens to come."""
        return self.decoder.embed_tokens(previous) + self.slots(slots) + summaries

    def logits(self, inputs: torch.Tensor, slots: torch.Tensor, cache: Any = None) -> torch.Tensor:
        """For the last inputs, as many as there are `slots`."""
        states = self.decoder(inputs_embeds=inputs, use_cache=cache is not None, **{self._cache_name: cache})[0]
        readings = self.readers(states[:, -slots.shape[1] :]).unflatten(-1, (SLOTS, _HEAD_WIDTH))
        return self.head(readings.take_along_dim(slots[..., None, None], dim=2)[:, :, 0])

    def _prompt(self, brief: Brief) -> tuple[torch.Tensor, list[slice]]:
        texts = [f"Scene: {brief.scene}", *(f"\nShot: {caption}" for caption in brief.captions)]
        scene, *shots = (
            self.backbone.get_input_embeddings()(torch.tensor(ids[:_CAPTION_TOKENS], device=self.separator.device))
            for ids in self.tokenizer(texts, add_special_tokens=False)["input_ids"]
        )
        parts, spans = [scene], []
        for words in shots:
            parts += [words, self.queries.to(words)] if self.shape.queries else [words]
            end = sum(map(len, parts))
            spans.append(slice(end - len(parts[-1]), end))
        return torch.cat(parts), spans
