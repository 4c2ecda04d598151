from comfy_api.latest import ComfyExtension, io

from .apply_controller import ApplyController
from .calibrate_footage import CalibrateFootage
from .camera_embedding import CameraEmbedding
from .check_render import CheckRender
from .edit_trajectory import EditTrajectory
from .editor_route import register_routes
from .export_cameras import ExportCameras
from .import_cameras import ImportCameras
from .load_adapter import LoadAdapter
from .load_planner import LoadPlanner
from .load_trajectory import LoadTrajectory
from .model_folder import register_folder
from .plan_trajectory import PlanTrajectory
from .render_multi_shot import RenderMultiShot
from .render_previz import RenderPreviz
from .save_trajectory import SaveTrajectory


class ShotVerseExtension(ComfyExtension):
    async def on_load(self) -> None:
        register_folder()
        register_routes()

    async def get_node_list(self) -> list[type[io.ComfyNode]]:
        return [
            PlanTrajectory,
            EditTrajectory,
            RenderPreviz,
            RenderMultiShot,
            CalibrateFootage,
            CheckRender,
            LoadTrajectory,
            SaveTrajectory,
            ImportCameras,
            ExportCameras,
            CameraEmbedding,
            LoadPlanner,
            LoadAdapter,
            ApplyController,
        ]
