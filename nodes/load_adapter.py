from pathlib import Path

import folder_paths
from comfy_api.latest import io

from ..shotverse_core.controller.adapter import load_adapter
from .controller.inputs import ADAPTER
from .sockets import CATEGORY

FOLDER = "shotverse"


def register_folder() -> None:
    folder_paths.add_model_folder_path(FOLDER, str(Path(folder_paths.models_dir) / FOLDER))


class LoadAdapter(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        names = [name for name in folder_paths.get_filename_list(FOLDER) if name.endswith(".safetensors")]
        return io.Schema(
            node_id="ShotVerseLoadAdapter",
            display_name="Load Controller Adapter",
            category=CATEGORY,
            description="Loads one expert's LoRA and camera encoder.",
            inputs=[io.Combo.Input("adapter_name", options=names, tooltip=f"A file in models/{FOLDER}.")],
            outputs=[ADAPTER.Output(display_name="adapter")],
        )

    @classmethod
    def fingerprint_inputs(cls, adapter_name: str | None = None) -> object:
        """A trainer may write a newer adapter under the same name."""
        path = adapter_name and folder_paths.get_full_path(FOLDER, adapter_name)
        return path and Path(path).stat().st_mtime_ns

    @classmethod
    def execute(cls, adapter_name: str) -> io.NodeOutput:
        return io.NodeOutput(load_adapter(folder_paths.get_full_path_or_raise(FOLDER, adapter_name)))
