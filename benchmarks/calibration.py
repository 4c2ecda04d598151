"""Calibration beside stock pycolmap on every frame, and how it scales.

python benchmarks/calibration.py peer FOLDER [NAME ...]   CPU seconds on each NAME.mp4
python benchmarks/calibration.py scale                    time and memory on 250 and 2,500 frames of 1080p
python benchmarks/calibration.py masks CLIP MASKS.npz     SAM 2's masks against true ones, one a frame
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import psutil

import shotverse_core as sv
from shotverse_core.video import read_video, write_video

sys.path.append(str(Path(__file__).parents[1] / "tests"))

STOCK = """
import sys, pycolmap
from pathlib import Path
folder = Path(sys.argv[1])
database, images = folder / "database.db", folder / "images"
pycolmap.extract_features(database, images, camera_mode="SINGLE", extraction_options={"num_threads": 1})
pycolmap.match_sequential(database, matching_options={"num_threads": 1})
models = pycolmap.global_mapping(database, images, folder, options={"num_threads": 1})
print(max((model.num_reg_images() for model in models.values()), default=0))
"""


def timed(*command):
    """CPU seconds, wall seconds, the peak memory of all its processes together, and the output."""
    before, peak = os.times(), 0
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen([sys.executable, *command], stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            try:
                peak = max(peak, sum(own.memory_info().rss for own in (process, *process.children(recursive=True))))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.1)
        spent = np.subtract(os.times(), before)
        output.seek(0)
        return spent[2] + spent[3], spent[4], peak, output.read()


def ours(clip, folder):
    return timed("-m", "shotverse_core.cli", "calibrate", clip, "-o", folder / "t.json")


def peer(clips, *names):
    for clip in sorted(Path(clips).glob("*.mp4")):
        if names and clip.stem not in names:
            continue
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "images").mkdir()
            for count, frame in enumerate(read_video(clip), 1):
                cv2.imwrite(str(folder / f"images/{count:05}.png"), frame[..., ::-1])
            (cpu, wall, *_), (stock, _, _, placed) = ours(clip, folder), timed("-c", STOCK, folder)
        print(
            f"{clip.stem}: {cpu:.1f} CPU s, {count / wall:.0f} frames a second; "
            f"pycolmap {stock:.1f} CPU s for {placed.strip()} of {count} frames; {stock / cpu:.1f}x",
            flush=True,
        )


def scale():
    from footage import filmed, scene, shot

    def frames(count):
        for number in range(count // 125):
            chance = np.random.default_rng(number)
            ends = chance.uniform([-3, 1.2, 3], [3, 2, 5.5], (2, 3)).tolist()
            for frame in filmed.__wrapped__(scene(shot("a", 125, *ends), seed=number // 4), number // 4)[0]:
                yield cv2.resize(frame, (1920, 1080), interpolation=cv2.INTER_CUBIC)

    for count in (250, 2500):
        with tempfile.TemporaryDirectory() as name:
            write_video(Path(name) / "clip.mp4", frames(count), 25, quality=23)
            cpu, wall, peak, _ = ours(Path(name) / "clip.mp4", Path(name))
            t = sv.load(Path(name) / "t.json")
        print(
            f"{count} frames: {wall:.0f} s, {cpu:.0f} CPU s, {count / wall:.0f} frames a second, {peak / 1e6:.0f} MB; "
            f"{len(t.shots)} shots in {len(set(t.worlds))} worlds",
            flush=True,
        )


def masks(clip, truth):
    from shotverse_core.calibration.segmenter import Segmenter

    segmenter, start = Segmenter(), time.perf_counter()
    wanted = np.load(truth)["masks"][::8]
    found = np.array([segmenter.moving(frame) for frame in list(read_video(clip))[::8]])
    both = (found & wanted).sum()
    print(
        f"IoU {both / (found | wanted).sum():.2f}, recall {both / wanted.sum():.2f}, "
        f"precision {both / found.sum():.2f}; {(time.perf_counter() - start) / len(found):.1f} s a frame"
    )


if __name__ == "__main__":
    {"peer": peer, "scale": scale, "masks": masks}[sys.argv[1]](*sys.argv[2:])
