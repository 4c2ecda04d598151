"""The editor's one route. It computes an answer from the request alone, and reads and writes no file."""

import asyncio

from aiohttp import web
from server import PromptServer

from ..shotverse_core import ShotVerseError
from ..shotverse_core.editor import answer
from ..shotverse_core.limits import MAX_EDITOR_BYTES


def register_routes() -> None:
    PromptServer.instance.routes.post("/shotverse/editor")(_handle)


async def _handle(request: web.Request) -> web.Response:
    if (request.content_length or 0) > MAX_EDITOR_BYTES:
        return _too_large()
    try:
        # Counted again as it is read, since a compressed body is longer than it declares.
        body = await request.clone(client_max_size=MAX_EDITOR_BYTES).read()
        return web.json_response(await asyncio.to_thread(answer, body))
    except web.HTTPRequestEntityTooLarge:
        return _too_large()
    except ShotVerseError as error:
        return web.json_response({"error": str(error)}, status=400)


def _too_large() -> web.Response:
    message = f"The plan and its edits are over {MAX_EDITOR_BYTES >> 20} MB; split the scene between two editors."
    return web.json_response({"error": message}, status=413)
