"""ComfyUI's entry point."""

from typing import Any

WEB_DIRECTORY = "web"


async def comfy_entrypoint() -> Any:
    # Imported here because tools also load this file where ComfyUI is absent.
    from .nodes.extension import ShotVerseExtension

    return ShotVerseExtension()
