from comfy_api.latest import io

from ..shotverse_core import ShotVerseError, Trajectory
from ..shotverse_core.controller.plucker import camera_embedding, units_a_metre
from ..shotverse_core.controller.windows import Window
from ..shotverse_core.limits import MAX_SHOTS
from ..shotverse_core.trajectory.grid import covering
from .outputs import memory_shortfall
from .sockets import CATEGORY, shot_index, trajectory_input

_BYTES_A_PIXEL = 24  # six float32 components


class CameraEmbedding(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseCameraEmbedding",
            display_name="Camera Embedding",
            category=CATEGORY,
            description="One shot's camera as Plücker rays, for the stock WanCameraImageToVideo node.",
            inputs=[
                trajectory_input(),
                io.Int.Input("shot", default=1, min=1, max=MAX_SHOTS, tooltip="Fun Camera takes one shot at a time."),
            ],
            outputs=[
                io.WanCameraEmbedding.Output(display_name="camera_embedding"),
                io.Int.Output(display_name="width"),
                io.Int.Output(display_name="height"),
                io.Int.Output(display_name="length", tooltip="The shot's frames, rounded up to 4n+1."),
            ],
        )

    @classmethod
    def execute(cls, trajectory: Trajectory, shot: int) -> io.NodeOutput:
        index, (width, height) = shot_index(trajectory, shot), trajectory.size
        frames = trajectory.shots[index].frames
        whole = Window(0, covering(frames), 0, frames)
        needed = whole.length * width * height * _BYTES_A_PIXEL
        if shortfall := memory_shortfall(f"The rays of shot {shot}", needed, "shorten it or use Render Multi-Shot"):
            raise ShotVerseError(shortfall)
        c2w, K = trajectory.cameras(index)
        rays = camera_embedding(
            whole.of(c2w), whole.of(K), trajectory.size, units_a_metre(trajectory.shots[index], c2w)
        )
        return io.NodeOutput(rays, width, height, whole.length)
