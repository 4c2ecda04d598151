"""glTF 2.0 in: each perspective camera, through whatever moves it."""

import base64
import struct
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from pydantic_core import from_json

from ..errors import ShotVerseError
from ..files import inside, read_bytes
from ..limits import MAX_NESTING
from ..trajectory.geometry import from_quaternions, poses
from .exchange import Found, lenses_from_fov
from .gltf_writer import FLOAT, POINTER, WIDTHS
from .options import Options
from .scenes import SceneCamera, sample_scene

MAGIC = b"glTF"
_REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def read_binary(data: bytes, path: Path, options: Options) -> Found:
    total, length = struct.unpack_from("<II", data, 8)
    if len(data) < total:
        raise ValueError("it is cut short")
    return read(from_json(data[20 : 20 + length]), path, options, data[28 + length :])


def read(fields: dict[str, Any], path: Path, options: Options, packed: bytes = b"") -> Found:
    scene, cameras, notes = _Scene(fields, path, packed), [], []
    for index, node in enumerate(fields.get("nodes", [])):
        if "camera" in node and fields["cameras"][node["camera"]]["type"] == "perspective":
            cameras.append(scene.camera(index))
        elif "camera" in node:
            notes = ["An orthographic camera was left out."]
    found = sample_scene("glTF", cameras, "+y", None, options)
    found.notes += notes
    return found


class _Scene:
    def __init__(self, fields: dict[str, Any], path: Path, packed: bytes) -> None:
        self.fields, self.path, self.packed, self.nodes = fields, path, packed, fields.get("nodes", [])
        self.parents = {child: i for i, node in enumerate(self.nodes) for child in node.get("children", [])}
        self._buffer: Callable[[int], bytes] = cache(self._read_buffer)
        self.samplers: dict[str, list[dict[str, Any]]] = {}
        for animation in fields.get("animations", []):
            for channel in animation["channels"]:
                target = channel["target"]
                pointer = target.get("extensions", {}).get(POINTER, {}).get("pointer")
                own = self.samplers.setdefault(pointer or f"/nodes/{target.get('node')}/{target['path']}", [])
                own.append(animation["samplers"][channel["sampler"]])

    def camera(self, index: int) -> SceneCamera:
        chain, number = [index], self.nodes[index]["camera"]
        while chain[-1] in self.parents:
            chain.append(self.parents[chain[-1]])
            if len(chain) > MAX_NESTING:
                raise ValueError(f"its nodes form a loop, or nest over {MAX_NESTING} deep")
        lens, fov = self.fields["cameras"][number]["perspective"], f"/cameras/{number}/perspective/yfov"
        pointers = [fov, *(f"/nodes/{node}/{path}" for node in chain for path in _REST)]
        keyed = [self._rows(sampler["input"])[:, 0] for own in pointers for sampler in self.samplers.get(own, [])]

        def at(times: np.ndarray, aspect: float) -> tuple[np.ndarray, np.ndarray]:
            c2w = np.eye(4)
            for node in chain:
                c2w = self._transform(node, times) @ c2w
            return c2w, lenses_from_fov(self._values(fov, [lens["yfov"]], times)[:, 0], aspect)

        # Blender before 3.6 hangs each camera under a node that only turns it.
        names = [str(self.nodes[node].get("name", f"camera {node}")) for node in chain]
        name = names[1] if names[0].endswith("_Orientation") and len(names) > 1 else names[0]
        return SceneCamera(name, np.unique(np.concatenate([[], *keyed])), lens.get("aspectRatio"), at)

    def _transform(self, index: int, times: np.ndarray) -> np.ndarray:
        node = self.nodes[index]
        if "matrix" in node:
            return np.tile(np.array(node["matrix"], float).reshape(4, 4).T, (len(times), 1, 1))
        place, turn, scale = (
            self._values(f"/nodes/{index}/{p}", node.get(p, rest), times) for p, rest in _REST.items()
        )
        return poses(from_quaternions(turn) * scale[:, None], place)

    def _values(self, pointer: str, rest: list[float], times: np.ndarray) -> np.ndarray:
        if pointer not in self.samplers:
            return np.tile(np.array(rest, float), (len(times), 1))
        if len(self.samplers[pointer]) > 1:
            raise ShotVerseError(f"{self.path.name} has several animations of one camera; export only the active one.")
        (sampler,) = self.samplers[pointer]
        knots, values, kind = (
            self._rows(sampler["input"])[:, 0],
            self._rows(sampler["output"]),
            sampler.get("interpolation"),
        )
        # Times are float32, so a key may fall a hair after its frame.
        i = np.clip(np.searchsorted(knots, times + 1e-4, side="right") - 1, 0, len(knots) - 1)
        j = np.minimum(i + 1, len(knots) - 1)
        span = np.maximum(knots[j] - knots[i], 1e-9)[:, None]
        u = np.where(times - knots[i] < 1e-4, 0, np.minimum((times - knots[i]) / span[:, 0], 1))[:, None]
        if kind == "CUBICSPLINE":
            arriving, values, leaving = values[0::3], values[1::3], values[2::3]
            bend = span * u * (1 - u) * ((1 - u) * leaving[i] - u * arriving[j])
            return values[i] + u * u * (3 - 2 * u) * (values[j] - values[i]) + bend
        if kind == "STEP":
            return values[i]
        if len(rest) < 4:
            return values[i] + u * (values[j] - values[i])
        cosine = (values[i] * values[j]).sum(1, keepdims=True)
        angle = np.arccos(np.minimum(np.abs(cosine), 1 - 1e-12))
        return np.sin((1 - u) * angle) * values[i] + np.sin(u * angle) * np.copysign(1, cosine) * values[j]

    def _rows(self, index: int) -> np.ndarray:
        accessor = self.fields["accessors"][index]
        if accessor["componentType"] != FLOAT or "sparse" in accessor:
            raise ValueError("its animation is compressed, and only plain floats can be read")
        view, width = self.fields["bufferViews"][accessor["bufferView"]], WIDTHS[accessor["type"]]
        offset, stride = view.get("byteOffset", 0) + accessor.get("byteOffset", 0), view.get("byteStride", 4 * width)
        data = self._buffer(view["buffer"])
        if offset < 0 or stride < 4 * width or offset + (accessor["count"] - 1) * stride + 4 * width > len(data):
            raise ValueError("an animation reaches past the end of its buffer")
        return np.ndarray((accessor["count"], width), "<f4", data, offset, (stride, 4)).astype(float)

    def _read_buffer(self, index: int) -> bytes:
        uri = self.fields["buffers"][index].get("uri")
        if uri is None:
            return self.packed
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return read_bytes(inside(self.path.parent, unquote(uri)))
