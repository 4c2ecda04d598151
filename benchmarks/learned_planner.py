"""Decoding at the paper's decoder size, beside twelve tokens a frame; or a planner's score on captions.

python benchmarks/learned_planner.py speed FORMATS_FOLDER FOOTAGE_FOLDER
python benchmarks/learned_planner.py captions PLANNER.safetensors SCORER.py CAPTIONS.jsonl

Random weights would end a shot anywhere, so each timing is held to a number of tokens: the mean that the tokenizer
gives the real paths in the two folders, and the most that it can give.
"""

import runpy
import sys
import time
from functools import partial

import torch
from tokenizer import real_paths
from transformers import DynamicCache

import shotverse_core as sv
from shotverse_core.planner.brief import Brief
from shotverse_core.planner.learned import tokenizer
from shotverse_core.planner.learned.backbone import load_backbone
from shotverse_core.planner.learned.header import Shape
from shotverse_core.planner.learned.network import Network

BRIEF = Brief(
    "A street.", ("Wide shot, crane down.", "Tracking shot.", "Close-up, push in."), (85, 84, 80), 16, (832, 480)
)


@torch.no_grad()
def decoding_seconds(network, tokens, takes=1):
    start, cache, zeros = time.perf_counter(), DynamicCache(), torch.zeros(takes, 1, dtype=torch.long)
    prefix, summaries = network.context(network.codes([BRIEF])[0], BRIEF)
    chosen = network.logits(prefix.expand(takes, -1, -1), zeros, cache).argmax(-1)
    for _ in range(tokens):
        chosen = network.logits(network.inputs(chosen, zeros, summaries[0]), zeros, cache).argmax(-1)
    return time.perf_counter() - start


def speed(formats, footage):
    paths = [path for _, path in real_paths(formats, footage)]
    usual = round(249 * sum(len(tokenizer.encode(path)) / len(path.c2w) for path in paths) / len(paths))
    most = sum(tokenizer.OPENING + tokenizer.KEY * tokenizer.most_keys(frames) for frames in BRIEF.lengths)
    network = Network(load_backbone("HuggingFaceTB/SmolLM2-135M-Instruct", torch.float32), Shape()).eval()
    paper = decoding_seconds(network, 12 * 249)
    print(f"12 tokens a frame: {12 * 249} tokens, {paper:.1f} s")
    for name, tokens, takes in (("real paths", usual, 1), ("the most", most, 1), ("real paths, 4 takes", usual, 4)):
        seconds = decoding_seconds(network, tokens, takes)
        print(f"{name}: {tokens} tokens, {seconds:.1f} s, {paper * takes / seconds:.1f} times as fast")


def captions(planner, scorer, path):
    runpy.run_path(scorer)["score"](partial(sv.plan, planner=sv.load_planner(planner)), path)


if __name__ == "__main__":
    {"speed": speed, "captions": captions}[sys.argv[1]](*sys.argv[2:])
