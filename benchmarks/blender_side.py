"""The half of blender.py that runs inside Blender."""

import json
import sys
from bisect import bisect_right
from pathlib import Path

import bpy
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

FOLDER = Path(sys.argv[-1])
JOB = json.loads((FOLDER / "job.json").read_text())
WIDTH, HEIGHT = JOB["size"]


def fresh_scene(first, last):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.render.resolution_x, scene.render.resolution_y = round(JOB["fps"]), WIDTH, HEIGHT
    scene.frame_start, scene.frame_end = first, last
    return scene


def pixels(scene, camera, frame, points):
    scene.frame_set(frame)
    camera = camera.evaluated_get(bpy.context.evaluated_depsgraph_get())
    views = (world_to_camera_view(scene, camera, Vector((x, -z, y))) for x, y, z in points)
    return [(view.x * WIDTH, (1 - view.y) * HEIGHT) for view in views]


def export(path):
    if path.suffix == ".usd":
        bpy.ops.wm.usd_export(filepath=str(path), export_animation=True)
    else:
        # Blender leaves a zoom out of a glTF unless Animation Pointer is ticked, which needs the Scene mode.
        zooms = {"export_pointer_animation": True, "export_animation_mode": "SCENE"}
        bpy.ops.export_scene.gltf(filepath=str(path), export_cameras=True, **zooms)


def imported(suffix):
    scene = fresh_scene(0, len(JOB["points"]) - 1)
    (bpy.ops.wm.usd_import if suffix == ".usd" else bpy.ops.import_scene.gltf)(filepath=str(FOLDER / f"ours{suffix}"))
    cameras = sorted((own for own in scene.objects if own.type == "CAMERA"), key=lambda own: own.name)
    seen = [pixels(scene, cameras[bisect_right(JOB["cuts"], i)], i, own) for i, own in enumerate(JOB["points"])]
    export(FOLDER / f"back{suffix}")
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / f"{suffix[1:]}.blend"))
    return {"pixels": seen, "meshes": sum(own.type == "MESH" for own in scene.objects)}


def animated(suffixes):
    """On a turning rig, as an artist would build an orbit."""
    scene, points = fresh_scene(1, 30), [(0, 1, 0), (1, 0, 0.5), (-1, 2, -1)]
    rig, camera = bpy.data.objects.new("Rig", None), bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    for own in (rig, camera):
        scene.collection.objects.link(own)
    camera.parent = rig
    for frame, turn, height, lens in ((1, 0, 1, 30), (30, 2, 3, 45)):
        rig.rotation_euler, camera.data.lens = (0, 0, turn), lens
        camera.location, camera.rotation_euler = (0, -7, height), (1.6 - height / 10, 0.1, 0)
        for own, path in (
            (rig, "rotation_euler"),
            (camera, "location"),
            (camera, "rotation_euler"),
            (camera.data, "lens"),
        ):
            own.keyframe_insert(path, frame=frame)
    for suffix in suffixes:
        export(FOLDER / f"made{suffix}")
    return {"points": points, "pixels": [pixels(scene, camera, frame, points) for frame in range(1, 31)]}


SUFFIXES = [".glb", *[".usd"] * bpy.app.build_options.usd]
result = {"version": bpy.app.version_string, "formats": {own: imported(own) for own in SUFFIXES}}
(FOLDER / "seen.json").write_text(json.dumps(result | {"made": animated(SUFFIXES)}))
