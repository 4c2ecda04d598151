from comfy_api.latest import io

from ..shotverse_core.controller.adapter import load_adapter
from .controller.inputs import ADAPTER
from .model_folder import FOLDER, changed_at, weight_names, weights_path
from .sockets import CATEGORY


class LoadAdapter(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        return io.Schema(
            node_id="ShotVerseLoadAdapter",
            display_name="Load Controller Adapter",
            category=CATEGORY,
            description="Loads one expert's LoRA and camera encoder.",
            inputs=[io.Combo.Input("adapter_name", options=weight_names(), tooltip=f"A file in models/{FOLDER}.")],
            outputs=[ADAPTER.Output(display_name="adapter")],
        )

    @classmethod
    def fingerprint_inputs(cls, adapter_name: str | None = None) -> object:
        return changed_at(adapter_name)

    @classmethod
    def execute(cls, adapter_name: str) -> io.NodeOutput:
        return io.NodeOutput(load_adapter(weights_path(adapter_name)))
