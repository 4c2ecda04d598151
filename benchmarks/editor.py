"""How long a drag takes to reach the redrawn path, in ComfyUI's real frontend.

python benchmarks/editor.py

Timed in the page, from a pointer move to the end of the drawing that shows the server's answer to it:
first its paths, then the shaded pictures of the stage and the lens view.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from host.browser import open_browser, open_frontend
from host.editor import Editor
from host.server import Server

SHOTS = [
    "Wide shot of Anna, the camera cranes down.",
    "Tracking shot of Ben as he walks toward Anna.",
    "Close-up of Anna, slow push in.",
    "The camera orbits left around Ben.",
    "Over Ben's shoulder on Anna, handheld.",
    "Two-shot of Anna and Ben, the camera trucks right.",
]
MOVES = 40
WATCH = """
    window.delays = [];
    let moved, before, path;
    root.addEventListener("pointerrawupdate", event => {
      if (event.buttons) [moved, before] = [event.timeStamp, editor.session.view];
    }, true);
    root.addEventListener("drawn", () => {
      if (moved && editor.session.view !== before) path = performance.now() - moved;
    });
    root.addEventListener("painted", () => {
      if (!path) return;
      delays.push([path, performance.now() - moved]);
      moved = path = 0;
      window.answered?.();
    });"""


def delays(editor, start):
    mouse = editor.page.mouse
    editor.page.evaluate("delays.length = 0")
    mouse.move(*start)
    mouse.down()
    editor.settle()
    for step in range(1, MOVES + 1):
        mouse.move(start[0] + 4 + step, start[1] + step / 2)
        editor.page.evaluate("count => delays.length >= count || new Promise(done => window.answered = done)", step)
    mouse.up()
    editor.settle()
    return editor.page.evaluate("delays")


def main():
    with tempfile.TemporaryDirectory() as folder, open_browser() as browser:
        server = Server(Path(folder))
        try:
            with open_frontend(browser, server) as page:
                for count, frames in ((6, 249), (60, 2501)):
                    shots = "\n".join(f"Shot {i + 1}: {SHOTS[i % len(SHOTS)]}" for i in range(count))
                    editor = Editor(page, server, f"A street. Anna waits for Ben.\n{shots}", frames=frames)
                    editor.evaluate(WATCH)
                    page.wait_for_timeout(5000)  # until ComfyUI's own notice of the run has faded
                    starts = {
                        "key": lambda e: e.pixel(e.evaluate("return editor.cursor.key.position")),
                        "lens view": lambda e: e.middle(".sv-picture"),
                        "cut": lambda e: e.middle(".sv-cut"),
                        "subject": choose_subject,
                    }
                    for name, start in starts.items():
                        (path, pictures), (slow, _) = np.quantile(delays(editor, start(editor)), [0.5, 0.95], axis=0)
                        print(
                            f"{count} shots, {frames} frames, {name:9}: path {path:3.0f} ms (95% within {slow:.0f}), "
                            f"pictures {pictures:3.0f} ms"
                        )
        finally:
            server.kill()


def choose_subject(editor):
    editor.tab("Stage")
    editor.select("Chosen", "ben")
    return editor.pixel(editor.evaluate("return editor.cursor.cast.places[editor.cursor.subjectIndex].slice(0, 3)"))


if __name__ == "__main__":
    main()
