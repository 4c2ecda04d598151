"""The inputs that both nodes with a one-pass route have."""

from typing import Any

from comfy_api.latest import io

from .apply import MODES

ADAPTER = io.Custom("SHOTVERSE_ADAPTER")


def mode_input(advanced: bool) -> Any:
    return io.Combo.Input(
        "one_pass",
        options=MODES,
        advanced=advanced,
        tooltip="For a text-to-video checkpoint. HoloCine alone makes the cuts but gets the cameras only as words.",
    )


def adapter_inputs() -> list[Any]:
    return [
        ADAPTER.Input("adapter", optional=True, tooltip="The Controller's adapter for model."),
        ADAPTER.Input("low_noise_adapter", optional=True, tooltip="The Controller's adapter for low_noise_model."),
    ]
