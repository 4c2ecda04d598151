"""glTF 2.0 out: a camera a shot, and the stage, on one timeline."""

import base64
import json
import struct
from typing import Any

import numpy as np

from ..trajectory import Trajectory
from ..trajectory.geometry import short_way, to_quaternions
from .exchange import FLIP_Y_Z, shot_names, vertical_fov
from .meshes import Part, stage_things

POINTER = "KHR_animation_pointer"
FLOAT, _UNSIGNED, _POINTS = 5126, 5125, 0
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}


def dumps(trajectory: Trajectory, binary: bool) -> bytes:
    document = _Document()
    times, fovs = np.arange(trajectory.frames) / trajectory.fps, vertical_fov(trajectory)
    spans = np.split(np.arange(trajectory.frames), trajectory.cuts)
    for name, span in zip(shot_names(trajectory), spans, strict=True):
        lens = {"yfov": fovs[span[0]], "aspectRatio": np.divide(*trajectory.size), "znear": 0.01, "zfar": 10_000}
        camera = document.add("cameras", name=name, type="perspective", perspective=lens)
        document.node(trajectory.c2w[span] @ FLIP_Y_Z, times[span], name=name, camera=camera)
        if np.ptp(fovs[span]) > 1e-7:
            pointer = {POINTER: {"pointer": f"/cameras/{camera}/perspective/yfov"}}
            document.animate(times[span], fovs[span], path="pointer", extensions=pointer)
            document.fields["extensionsUsed"] = [POINTER]
    for name, parts, placements in stage_things(trajectory):
        mesh = document.add("meshes", name=name, primitives=[document.primitive(part) for part in parts])
        document.node(placements, times, name=name, mesh=mesh)
    for cloud in trajectory.stage.clouds:
        points = {"attributes": {"POSITION": document.accessor(np.array(cloud.points))}, "mode": _POINTS}
        document.add(
            "nodes", name=f"Points of world {cloud.world + 1}", mesh=document.add("meshes", primitives=[points])
        )
    return document.packed(binary)


class _Document:
    def __init__(self) -> None:
        self.fields: dict[str, Any] = {"asset": {"version": "2.0", "generator": "ShotVerse"}}
        self.data = bytearray()

    def add(self, kind: str, **fields: Any) -> int:
        self.fields.setdefault(kind, []).append(fields)
        return len(self.fields[kind]) - 1

    def accessor(self, values: np.ndarray) -> int:
        is_index = values.dtype.kind == "i"
        rows = values.astype("<u4" if is_index else "<f4").reshape(len(values), -1)
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.data), byteLength=rows.nbytes)
        self.data += rows.tobytes()
        return self.add(
            "accessors", bufferView=view, componentType=_UNSIGNED if is_index else FLOAT, count=len(rows),
            type=next(name for name, width in WIDTHS.items() if width == rows.shape[1]),
            min=rows.min(0).tolist(), max=rows.max(0).tolist(),
        )  # fmt: skip

    def primitive(self, part: Part) -> dict[str, Any]:
        surface = {"baseColorFactor": [*part.colour, 1], "metallicFactor": 0}
        return {
            "attributes": {"POSITION": self.accessor(part.points)},
            "indices": self.accessor(part.triangles.ravel()),
            "material": self.add("materials", pbrMetallicRoughness=surface),
        }

    def node(self, placements: np.ndarray, times: np.ndarray, **fields: Any) -> None:
        tracks = {"translation": placements[:, :3, 3], "rotation": short_way(to_quaternions(placements[:, :3, :3]))}
        node = self.add("nodes", **fields, **{path: values[0].tolist() for path, values in tracks.items()})
        for path, values in tracks.items():
            if len(values) > 1:
                self.animate(times, values, node=node, path=path)

    def animate(self, times: np.ndarray, values: np.ndarray, **target: Any) -> None:
        (animation,) = self.fields.setdefault("animations", [{"name": "Shots", "samplers": [], "channels": []}])
        animation["channels"].append({"sampler": len(animation["samplers"]), "target": target})
        animation["samplers"].append({"input": self.accessor(times), "output": self.accessor(values)})

    def packed(self, binary: bool) -> bytes:
        self.fields["scene"] = self.add("scenes", nodes=list(range(len(self.fields["nodes"]))))
        embedded = (
            {} if binary else {"uri": f"data:application/octet-stream;base64,{base64.b64encode(self.data).decode()}"}
        )
        self.add("buffers", byteLength=len(self.data), **embedded)
        text = json.dumps(self.fields).encode()
        if not binary:
            return text
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
