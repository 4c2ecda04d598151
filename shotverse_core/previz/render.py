"""One pass of a trajectory, a frame at a time."""

import math
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

import cv2
import numpy as np

from ..errors import ShotVerseError
from ..trajectory import Trajectory
from .cloud import draw_points
from .raster import Surface
from .scene import Scene
from .shading import normal_map, shaded
from .skeleton import draw_skeletons

# depth+pose gives the set as depth and people as skeletons, so that a model is free to choose their shape.
PASSES = ("shaded", "depth", "normals", "pose", "depth+pose")
_PIXELS_IN_FLIGHT = 4_000_000  # shading needs about 130 bytes a pixel


class Picture(NamedTuple):
    pixels: np.ndarray  # (height, width, 3) uint8 RGB
    materials: np.ndarray
    is_actor: np.ndarray  # by material

    @property
    def mask(self) -> np.ndarray:
        """True on people and animals."""
        return cv2.LUT(self.materials, self.is_actor).view(bool)


def render(trajectory: Trajectory, pass_name: str = "shaded", shot: int | None = None) -> Iterator[Picture]:
    """Every frame of the plan, or of the shot with the index `shot`."""
    if pass_name not in PASSES:
        raise ShotVerseError(f"There is no pass called {pass_name!r}; choose one of {', '.join(PASSES)}.")
    count = len(trajectory.shots)
    if shot is not None and not 0 <= shot < count:
        raise ShotVerseError(f"There is no shot {shot + 1}; choose one from 1 to {count}.")
    if pass_name != "shaded" and not trajectory.has_surfaces:
        raise ShotVerseError(
            f"Cameras from footage have no surfaces for a {pass_name} pass; "
            "connect them to Plan Trajectory's cameras, which stages a script in front of them."
        )
    if pass_name == "pose" and not any(subject.form == "person" for subject in trajectory.stage.subjects):
        raise ShotVerseError("The pose pass would be black, since the stage has no people; choose depth instead.")
    return _pictures(trajectory, pass_name, range(count) if shot is None else range(shot, shot + 1))


def _pictures(trajectory: Trajectory, pass_name: str, shots: range) -> Iterator[Picture]:
    # numpy and OpenCV release the GIL for whole-frame work; past four threads the rest is the limit.
    workers = max(min(os.cpu_count() or 1, 4, _PIXELS_IN_FLIGHT // int(np.prod(trajectory.size))), 1)
    waiting: deque[Future[Picture]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for index in shots:
            painter = _Painter(Scene(trajectory, index), pass_name)
            for frame in range(trajectory.shots[index].frames):
                waiting.append(waiting[-1] if painter.scene.repeats(frame) else pool.submit(painter.paint, frame))
                if len(waiting) > 2 * workers:
                    yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


class _Painter:
    def __init__(self, scene: Scene, pass_name: str) -> None:
        self.scene, self.pass_name = scene, pass_name
        if pass_name.startswith("depth"):
            self.far, self.near = self._nearness_range()

    def paint(self, frame: int) -> Picture:
        scene = self.scene
        surface = scene.surface(frame, people=self.pass_name != "depth+pose")
        if self.pass_name == "shaded":
            pixels = shaded(surface, scene, frame)
            if len(scene.points):
                draw_points(pixels, surface, scene, frame)
        elif self.pass_name == "normals":
            pixels = normal_map(surface, scene.K[frame])
        elif self.pass_name == "pose":
            pixels = np.zeros((*surface.nearness.shape, 3), np.uint8)
        else:
            pixels = self._depth(surface)
        if self.pass_name == "depth+pose":
            surface = scene.with_people(surface, frame)
        if self.pass_name.endswith("pose"):
            draw_skeletons(pixels, surface, scene, frame)
        pixels.flags.writeable = False  # a still frame is given out many times
        return Picture(pixels, surface.materials, scene.is_actor)

    def _depth(self, surface: Surface) -> np.ndarray:
        """Inverse depth, white near and black far, as MiDaS and Depth Anything give it."""
        above_far = cv2.threshold(surface.nearness - np.float32(self.far), 0, 0, cv2.THRESH_TOZERO)[1]
        return cv2.cvtColor(cv2.convertScaleAbs(above_far, alpha=255 / (self.near - self.far)), cv2.COLOR_GRAY2RGB)

    def _nearness_range(self) -> tuple[float, float]:
        """One range for the whole shot: stretching each frame by itself is what makes depth flicker."""
        casts = (True, False) if self.pass_name == "depth+pose" and self.scene.people else (True,)
        samples = [[surface.nearness for surface in self.scene.thumbnails(people=people)] for people in casts]
        far = min(float(sample.min()) for sample in samples[-1])
        # Without its people the set is stretched only halfway, so that it is legible and still behind them.
        nears = [max(float(np.quantile(sample, 0.998)) for sample in shot) for shot in samples]
        near = math.sqrt(nears[0] * nears[-1])
        # A flat wall, square to the lens, has no range to stretch.
        return min(far, 0.8 * near), max(near, 1e-6)
