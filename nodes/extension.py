from comfy_api.latest import ComfyExtension, io

from .camera_embedding import CameraEmbedding
from .plan_trajectory import PlanTrajectory
from .render_multi_shot import RenderMultiShot
from .render_previz import RenderPreviz


class ShotVerseExtension(ComfyExtension):
    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        return [PlanTrajectory, RenderPreviz, RenderMultiShot, CameraEmbedding]
