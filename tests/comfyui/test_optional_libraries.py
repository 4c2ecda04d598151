import json
import subprocess
import sys

from host import PACK

WITHOUT = """
import asyncio, json, sys, types
from host import import_comfyui, pack_module

import_comfyui()
for name in "pycolmap pxr opentimelineio otio_cmx3600_adapter timm pi3 diffusers peft".split():
    sys.modules[name] = None
pack_module("nodes.model_folder").register_folder()
extension = pack_module("nodes.extension").ShotVerseExtension()
said = {"nodes": len([node.define_schema() for node in asyncio.run(extension.get_node_list())])}
sv = pack_module("shotverse_core")
plan = sv.plan("A man.", size=(128, 96), frames=5)
sv.save(plan, "a.glb")
video, previz = pack_module("shotverse_core.video"), pack_module("shotverse_core.previz")
video.write_video("a.mp4", (picture.pixels for picture in previz.render(plan)), 16)
sys.modules["transformers"] = None
for name, job in {
    "pycolmap": lambda: sv.calibrate("a.mp4"), "usd-core": lambda: sv.save(plan, "a.usd"),
    "otio-cmx3600-adapter": lambda: sv.save(plan, "a.edl"), "timm": lambda: sv.calibrate("a.mp4", sam2=True),
    "Pi3": lambda: sv.calibrate("a.mp4", pi3="w"), "transformers": lambda: sv.load_planner("w"),
}.items():
    try:
        job()
    except sv.ShotVerseError as error:
        said[name] = str(error)
print(json.dumps(said))
"""


def test_the_pack_loads_and_names_what_is_missing_without_its_optional_libraries(tmp_path):
    code = f"import sys; sys.path.append({str(PACK / 'tests')!r})\n{WITHOUT}"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-2000:]
    said = json.loads(done.stdout.splitlines()[-1])
    assert said.pop("nodes") == len(list((PACK / "web/docs").glob("*.md"))) and len(said) == 6
    assert all(name in message.split("not installed; ")[1] for name, message in said.items())
