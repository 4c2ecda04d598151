"""USD, through usd-core: a camera a shot and the stage out, and cameras in."""

import re
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ShotVerseError
from ..limits import MAX_NESTING
from ..optional import require
from ..trajectory import Trajectory
from ..trajectory.geometry import GATE_MM, lenses_of
from .exchange import FLIP_Y_Z, Found, shot_names
from .meshes import stage_things
from .options import Options
from .scenes import SceneCamera, sample_scene

TEXT_MAGIC, BINARY_MAGIC = "#usda", b"PXR-USDC"
_GATE = GATE_MM / 100  # lenses are in tenths of the stage's unit, the metre
_QUOTED = re.compile(r'"[^"\n]*"|#.*')


def dumps(trajectory: Trajectory, binary: bool) -> bytes:
    pxr = _library()
    stage = pxr.Usd.Stage.CreateInMemory()
    pxr.UsdGeom.SetStageUpAxis(stage, "Y")
    pxr.UsdGeom.SetStageMetersPerUnit(stage, 1)
    stage.SetTimeCodesPerSecond(trajectory.fps)
    stage.SetFramesPerSecond(trajectory.fps)
    stage.SetStartTimeCode(0)
    stage.SetEndTimeCode(trajectory.frames - 1)
    stage.SetDefaultPrim(pxr.UsdGeom.Xform.Define(stage, "/Scene").GetPrim())
    for index, (name, first) in enumerate(zip(shot_names(trajectory), [0, *trajectory.cuts], strict=True)):
        _add_camera(pxr.UsdGeom.Camera.Define(stage, f"/Scene/{name}"), trajectory, index, first)
    for number, (name, parts, placements) in enumerate(stage_things(trajectory)):
        holder = pxr.UsdGeom.Xform.Define(stage, f"/Scene/{pxr.Tf.MakeValidIdentifier(name)}_{number}")
        _place(holder, placements, 0)
        for i, part in enumerate(parts):
            mesh = pxr.UsdGeom.Mesh.Define(stage, holder.GetPath().AppendChild(f"Part_{i}"))
            mesh.CreatePointsAttr(pxr.Vt.Vec3fArray.FromNumpy(part.points))
            mesh.CreateFaceVertexIndicesAttr(pxr.Vt.IntArray.FromNumpy(part.triangles.ravel().astype(np.int32)))
            mesh.CreateFaceVertexCountsAttr([3] * len(part.triangles))
            mesh.CreateSubdivisionSchemeAttr("none")
            mesh.CreateDisplayColorAttr([part.colour])
    for number, cloud in enumerate(trajectory.stage.clouds):
        points = pxr.UsdGeom.Points.Define(stage, f"/Scene/Points_{number}")
        points.CreatePointsAttr(cloud.points)
        points.CreateWidthsAttr([0.02] * len(cloud.points))
    if not binary:
        return stage.GetRootLayer().ExportToString().encode()
    with tempfile.TemporaryDirectory() as folder:  # the binary form goes only to a file with its own suffix
        stage.GetRootLayer().Export(f"{folder}/scene.usdc")
        return Path(folder, "scene.usdc").read_bytes()


def read(source: str | Path, options: Options) -> Found:
    """`source` is the text, or the path of a binary file."""
    pxr = _library()
    try:
        stage = pxr.Usd.Stage.Open(_layer(source))
        cameras = [
            _scene_camera(pxr.UsdGeom.Camera(prim), stage)
            for prim in stage.Traverse()
            if prim.IsA(pxr.UsdGeom.Camera) and prim.GetAttribute("projection").Get() == "perspective"
        ]
        up: Any = f"+{pxr.UsdGeom.GetStageUpAxis(stage).lower()}"
        rate = (
            stage.GetFramesPerSecond() if stage.GetRootLayer().HasFramesPerSecond() else stage.GetTimeCodesPerSecond()
        )
        found = sample_scene("USD", cameras, up, rate, options)
    except pxr.Tf.ErrorException as error:
        raise ValueError(error.args[0].commentary if error.args else "USD cannot read it") from None
    if not pxr.UsdGeom.StageHasAuthoredMetersPerUnit(stage):
        found.notes.append("It states no unit, so it is in centimetres, as USD lays down.")
    return found


def _layer(source: str | Path) -> Any:
    """One that names no other file: USD would open any path that a stranger wrote in it."""
    pxr = _library()
    if isinstance(source, Path):
        layer = pxr.Sdf.Layer.OpenAsAnonymous(str(source))
    else:
        marks = np.frombuffer(_QUOTED.sub("", source).encode(), np.uint8)
        if (
            np.cumsum(np.isin(marks, list(b"{[(")).astype(int) - np.isin(marks, list(b"}])"))).max(initial=0)
            > MAX_NESTING
        ):
            raise ValueError(f"it nests over {MAX_NESTING} deep")
        layer = pxr.Sdf.Layer.CreateAnonymous(".usda")
        layer.ImportFromString("\n".join(source.splitlines()))
    if not layer:
        raise ValueError("USD cannot open it under this name")
    paths: list[Any] = []
    layer.Traverse("/", paths.append)
    prims = (layer.GetPrimAtPath(path) for path in paths if not path.IsPropertyPath())
    if any(layer.GetCompositionAssetDependencies()) or any(prim and prim.HasInfo("clips") for prim in prims):
        raise ShotVerseError("The USD file refers to other files, which are not opened; flatten it when you export.")
    return layer


def _add_camera(camera: Any, trajectory: Trajectory, index: int, first: int) -> None:
    (c2w, K), (width, height) = trajectory.cameras(index), trajectory.size
    _place(camera, c2w @ FLIP_Y_Z, first)
    fx, fy, cx, cy = lenses_of(K).T
    across, down = _GATE / width, _GATE / width * fx / fy  # a pixel on the gate
    camera.CreateClippingRangeAttr((0.01, 10_000))
    camera.CreateHorizontalApertureAttr(_GATE)
    _animate(camera.CreateFocalLengthAttr(), fx * across, first)
    _animate(camera.CreateVerticalApertureAttr(), height * down, first)
    _animate(camera.CreateHorizontalApertureOffsetAttr(), (width / 2 - cx) * across, first)
    _animate(camera.CreateVerticalApertureOffsetAttr(), (cy - height / 2) * down, first)


def _place(prim: Any, placements: np.ndarray, first: int) -> None:
    _animate(prim.AddTransformOp().GetAttr(), placements.transpose(0, 2, 1), first, _library().Gf.Matrix4d)


def _animate(attribute: Any, values: np.ndarray, first: int, kind: Any = float) -> None:
    attribute.Set(kind(values[0].tolist()))
    if np.ptp(values, axis=0).max() > 1e-12:
        for frame, value in enumerate(values.tolist(), first):
            attribute.Set(kind(value), frame)


def _scene_camera(camera: Any, stage: Any) -> SceneCamera:
    pxr, rate = _library(), stage.GetTimeCodesPerSecond()
    prim, codes, metres = camera.GetPrim(), [], pxr.UsdGeom.GetStageMetersPerUnit(stage)
    while prim:
        codes += [code for attribute in prim.GetAttributes() for code in attribute.GetTimeSamples()]
        prim = prim.GetParent()

    def at(times: np.ndarray, aspect: float) -> tuple[np.ndarray, np.ndarray]:
        seen = [camera.GetCamera(code) for code in (times * rate).round(6).tolist()]
        c2w = np.array([own.transform for own in seen]).transpose(0, 2, 1) * [1, 1, 1, metres]
        focal, across, right, up = np.array(
            [(c.focalLength, c.horizontalAperture, c.horizontalApertureOffset, c.verticalApertureOffset) for c in seen]
        ).T
        return c2w, np.c_[focal, focal, across / 2 - right, across / aspect / 2 + up] / across[:, None]

    aspect = camera.GetCamera(pxr.Usd.TimeCode.EarliestTime()).aspectRatio
    return SceneCamera(str(camera.GetPath()), np.unique(codes) / rate, aspect, at)


@cache
def _library() -> Any:
    require("USD", "pip install usd-core", "pxr")
    for module in ("Gf", "Sdf", "Tf", "Usd", "UsdGeom", "Vt"):
        import_module(f"pxr.{module}")
    return import_module("pxr")
