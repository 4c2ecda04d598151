import torch
from comfy_api.latest import io
from comfy_execution.graph_utils import ExecutionBlocker

from ..shotverse_core import ShotVerseError, Trajectory
from ..shotverse_core.controller.plucker import units_a_metre
from ..shotverse_core.formats.sockets import to_cameractrl_poses
from ..shotverse_core.limits import MAX_SHOTS
from ..shotverse_core.previz.tracks import point_tracks
from .sockets import CAMERACTRL_POSES, CATEGORY, shot_index, trajectory_input

_FITTED, _METRES = "fitted to Fun Camera", "metres"
_MOST_TRACKS = 1024


class ExportCameras(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseExportCameras",
            display_name="Export Cameras",
            category=CATEGORY,
            description="One shot as CameraCtrl poses and as point tracks, for other packs' nodes and for Wan-Move.",
            inputs=[
                trajectory_input(),
                io.Int.Input("shot", default=1, min=1, max=MAX_SHOTS, tooltip="Those models take one shot at a time."),
                io.Int.Input(
                    "points", default=64, min=1, max=_MOST_TRACKS, advanced=True, tooltip="The most tracks to give."
                ),
                io.Combo.Input(
                    "travel", options=[_FITTED, _METRES], advanced=True,
                    tooltip="Fitted scales the poses to the travel that camera models are trained on.",
                ),
            ],
            outputs=[
                CAMERACTRL_POSES.Output(display_name="poses"),
                io.Tracks.Output(display_name="tracks"),
                io.Int.Output(display_name="width"),
                io.Int.Output(display_name="height"),
                io.Int.Output(display_name="length"),
            ],
        )  # fmt: skip

    @classmethod
    def execute(cls, trajectory: Trajectory, shot: int, points: int, travel: str) -> io.NodeOutput:
        index = shot_index(trajectory, shot)
        scale = 1.0 if travel == _METRES else units_a_metre(trajectory.shots[index], trajectory.cameras(index)[0])
        poses = to_cameractrl_poses(trajectory, index, scale)
        return io.NodeOutput(poses, _tracks(trajectory, index, points), *trajectory.size, len(poses))


def _tracks(trajectory: Trajectory, index: int, points: int) -> object:
    """A shot of the empty sky still has poses, so only a node that wants its tracks is stopped."""
    try:
        pixels, seen = point_tracks(trajectory, index, min(max(points, 1), _MOST_TRACKS))
    except ShotVerseError as error:
        return ExecutionBlocker(str(error))
    return {"track_path": torch.tensor(pixels, dtype=torch.float32), "track_visibility": torch.tensor(seen)}
