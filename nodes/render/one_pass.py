"""All shots in one pass of the Controller, stored as one piece."""

from itertools import pairwise
from pathlib import Path

import comfy.sample
import torch

from ...shotverse_core.controller.camera import pose_features
from ...shotverse_core.store import Store, digest
from ...shotverse_core.video import holds_frames, write_video
from ..controller.apply import OnePass
from .sampling import Progress, decode, sample
from .studio import Studio


def render_one_pass(prepared: OnePass, studio: Studio, store: Store) -> tuple[list[Path], list[str]]:
    plan = prepared.trajectory
    seeds = [shot.seed(studio.seed) for shot in plan.shots]
    key = digest(studio.look, prepared.prompt, prepared.edges, seeds, plan.size, pose_features(plan).numpy())
    path = store.path(f"{key}.mp4")
    if holds_frames(path, plan.frames):
        return [path], [f"All {len(seeds)} shots: reused."]
    job = prepared.conditioned(studio.clip, studio.negative)
    # Each shot keeps its own noise when another is retaken, though all are sampled again.
    parts = (job.latent[:, :, start:end] for start, end in pairwise(prepared.edges))
    noise = torch.cat([comfy.sample.prepare_noise(part, seed) for part, seed in zip(parts, seeds, strict=True)], dim=2)
    progress = Progress(prepared.models[0], studio.sampling.steps)
    latent = sample(prepared.models, job, noise, seeds[0], studio.sampling, progress)
    write_video(path, decode(studio.vae, latent), plan.fps, lossless=True)
    store.trim()
    return [path], [f"All {len(seeds)} shots: sampled together."]
