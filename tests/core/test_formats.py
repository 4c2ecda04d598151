import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shotverse_core as sv
from shotverse_core import formats
from shotverse_core.cli import main
from shotverse_core.formats.meshes import stage_things
from shotverse_core.limits import MAX_FRAMES
from shotverse_core.trajectory import DensePath, Shot
from shotverse_core.trajectory.geometry import from_quaternions, intrinsics, poses

PLAN = sv.plan(
    "Anna meets Ben.\n1. (9f) Anna walks to Ben, orbit left 200°.\n2. (8f) Overhead, zoom in, roll clockwise.\n"
    "3. (8f) Static close-up of Ben, Dutch angle.",
    size=(640, 368),
)
CAMERAS = [name for name in formats.FORMATS if name not in ("otio", "edl")]
NO_LENS = ("tum", "recammaster")
TEXT = [name for name in formats.FORMATS if name not in ("glb", "usd")]
UNSTATED = {"chan": {"fps": 16, "size": PLAN.size}, "edl": {"fps": 16}}
IDENTITY = "1 0 0 0 0 1 0 0 0 0 1 0"


def saved(folder, name, plan=PLAN, **options):
    path = folder / f"场景 a{formats.FORMATS[name].ending}"
    sv.save(plan, path, name, **options)
    return path


def loaded(folder, text, name="camera.txt", **options):
    (folder / name).write_text(text if isinstance(text, str) else json.dumps(text))
    return sv.load(folder / name, **options)


def travel(t):
    """Right, down and forward, as the first camera sees it."""
    return (np.linalg.inv(t.c2w[0]) @ t.c2w[-1])[:3, 3].round(3).tolist()


@pytest.mark.parametrize("name", CAMERAS)
def test_a_round_trip_keeps_poses_lens_and_cuts(tmp_path, name):
    back = sv.load(
        saved(tmp_path, name).rename(tmp_path / "x") if name in ("glb", "tum") else saved(tmp_path, name),
        **UNSTATED.get(name, {}),
    )
    assert np.abs(back.c2w - PLAN.c2w).max() < 1e-5 and (back.fps, back.size) == (16, PLAN.size)
    assert name in NO_LENS or np.allclose(back.K, PLAN.K, rtol=1e-6, atol=1e-5)
    assert back.cuts == ([] if name == "chan" else PLAN.cuts)


@settings(max_examples=40)
@given(st.sampled_from(CAMERAS), st.integers(0, 2**32), st.integers(1, 6), st.sampled_from([12, 23.976, 30000 / 1001]))
def test_any_poses_survive(tmp_path_factory, name, seed, frames, fps):
    chance = np.random.default_rng(seed)
    c2w = poses(from_quaternions(chance.normal(size=(frames, 4))), chance.normal(0, 10, (frames, 3)))
    focals, shift = (
        chance.uniform(200, 3000, frames),
        40 * (name in ("usd", "usda", "colmap", "cameractrl", "transforms")),
    )
    dense = DensePath.of(c2w, intrinsics(focals, focals, 416 + shift, 240 - shift))
    plan = sv.Trajectory(fps=fps, shots=[Shot(id="a", frames=frames, dense=dense)])
    options = {"rotation_order": ["ZXY", "XYZ", "YXZ", "ZYX"][seed % 4]}
    back = sv.load(saved(tmp_path_factory.mktemp("any"), name, plan, **options), **options)
    assert np.abs(back.c2w - plan.c2w).max() < 1e-5 and (name in NO_LENS or np.allclose(back.K, plan.K, rtol=1e-5))


VARIANTS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "a byte-order mark": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last line end": str.rstrip,
}


@pytest.mark.parametrize("name", TEXT)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, name):
    path = saved(tmp_path, name)
    clean, text = sv.load(path), path.read_text("utf-8")
    tabs = (
        {"tabs": lambda own: own.replace(" ", "\t")} if name in ("chan", "tum", "cameractrl", "colmap", "edl") else {}
    )
    for variant, change in (VARIANTS | tabs).items():
        path.write_bytes(change(text).encode())
        assert sv.load(path) == clean, variant


@pytest.mark.parametrize("name", ["cameractrl", "tum", "colmap"])
def test_without_its_header_no_pose_is_lost(tmp_path, name):
    path = saved(tmp_path, name)
    path.write_text("".join(line for line in path.read_text().splitlines(True) if line[0] != "#"))
    back = sv.load(path)
    assert back.frames == PLAN.frames and travel(back) == pytest.approx(travel(PLAN), abs=2e-3)


def test_each_convention_by_a_file_written_by_hand(tmp_path):
    """Each camera starts level and moves one unit to its own right."""
    gl, z_up = np.eye(4), np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
    step = np.zeros((4, 4))
    step[0, 3] = 1
    (tmp_path / "cameras.txt").write_text("7 SIMPLE_RADIAL 640 480 500 320 240 0.1")
    files = {
        "re10k.txt": f"https://example.org\n0 .5 1 .5 .5 0 0 {IDENTITY}\n1 .5 1 .5 .5 0 0 1 0 0 -1 0 1 0 0 0 0 1 0",
        "tum.txt": "time,x,y,z,qx,qy,qz,qw\n0.5,0,0,0,0,0,0,1\n0.6,1,0,0,0,0,0,1",
        "a.chan": "1 0 1 0 0 90 0 30\n2 0 1 -1 0 90 0 30",
        "images.txt": "2 1 0 0 0 -1 0 0 7 f10.jpg\n1 2 3\n1, 1, 0, 0, 0, 0, 0, 0, 7, f9.jpg",
        "re.json": {f"frame{i}": {"cam01": f"[1 0 0 0] [0 1 0 0] [0 0 1 0] [0 {100 * i} 150 1]"} for i in range(2)},
        "t.json": {"camera_angle_x": 1, "frames": [{"transform_matrix": m.tolist()} for m in (z_up, z_up + step)]},
        "p.json": {
            "render_width": 64, "render_height": 32, "seconds": 1,
            "camera_path": [{"camera_to_world": m.ravel().tolist(), "fov": 40} for m in (z_up, z_up + step)],
        },
        "u.usda": '#usda 1.0\n(upAxis = "Z")\ndef Xform "Rig" {\ndouble3 xformOp:translate.timeSamples = {1: (0,0,0), '
        '2: (100,0,0)}\nuniform token[] xformOpOrder = ["xformOp:translate"]\ndef Camera "Cam" {\n'
        'float xformOp:rotateX = 90\nuniform token[] xformOpOrder = ["xformOp:rotateX"]\n}\n}',
    }  # fmt: skip
    for name, text in files.items():
        t = loaded(tmp_path, text, name)
        assert travel(t) == [1, 0, 0] and t.frames == 2 and t.c2w[0, 1, 1] == pytest.approx(-gl[1, 1]), name


def test_gltf_curves_parents_and_a_buffer_beside_the_file(tmp_path):
    half = np.sqrt(0.5)
    arrays = [[0, 1], [0, 0, 0, 1, 0, half, 0, half], [0] * 3 + [0, 0, 2] + [0] * 3 + [0] * 3 + [0, 4, 2] + [0] * 3]
    (tmp_path / "a b.bin").write_bytes(np.concatenate(arrays).astype("<f4").tobytes())
    shapes = [(0, 2, "SCALAR"), (8, 2, "VEC4"), (40, 6, "VEC3")]
    scene = {
        "asset": {}, "buffers": [{"uri": "a%20b.bin"}], "bufferViews": [{"buffer": 0}],
        "accessors": [
            {"bufferView": 0, "byteOffset": o, "count": n, "type": k, "componentType": 5126} for o, n, k in shapes
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1}}], "nodes": [{"children": [1]}, {"camera": 0}],
        "animations": [{
            "samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 2, "interpolation": "CUBICSPLINE"}],
            "channels": [
                {"sampler": 0, "target": {"node": 0, "path": "rotation"}},
                {"sampler": 1, "target": {"node": 1, "path": "translation"}},
            ],
        }],
    }  # fmt: skip
    t, angle = loaded(tmp_path, scene, "s.gltf"), np.radians(22.5)
    assert t.frames == 25 and np.allclose(
        t.c2w[6, :3, 3], [2 * np.sin(angle), 4 * 0.15625, 2 * np.cos(angle)], atol=1e-5
    )
    for uri in ("../a.bin", "/etc/hostname", "C:\\a.bin", "%2e%2e/a.bin", " data:" + "A" * 5000):
        with pytest.raises(sv.ShotVerseError, match="is not inside"):
            loaded(tmp_path, scene | {"buffers": [{"uri": uri}]}, "s.gltf")
    with pytest.raises(sv.ShotVerseError, match="form a loop"):
        loaded(tmp_path, scene | {"nodes": [{"children": [1]}, {"camera": 0, "children": [0]}]}, "s.gltf")
    with pytest.raises(sv.ShotVerseError, match="Set camera to one of A, B"):
        loaded(tmp_path, scene | {"nodes": [{"camera": 0, "name": "A"}, {"camera": 0, "name": "B"}]}, "s.gltf")


def test_the_stages_meshes_stand_where_its_subjects_do():
    things = {thing.name: thing for thing in stage_things(PLAN)}
    anna = things["anna"]
    points = np.concatenate([part.points for part in anna.parts])
    assert np.ptp(points[:, 1]) == pytest.approx(PLAN.stage.subjects[0].size[1], abs=0.1)
    assert (
        np.allclose(anna.placements[8, :3, 3], PLAN.motions(0)[0].positions[8]) and len(things["ben"].placements) >= 1
    )
    assert all(np.linalg.det(part.points[part.triangles]).sum() > 0 for part in anna.parts), "faces point outward"


@pytest.mark.parametrize("name", ["otio", "edl"])
def test_cuts_go_out_and_come_back_onto_a_camera_or_a_script(tmp_path, name):
    path = saved(tmp_path, name)
    cuts = sv.load(path, fps=16)
    assert (cuts.cuts, cuts.frames) == (PLAN.cuts, PLAN.frames)
    whole = sv.load(saved(tmp_path, "chan"), **UNSTATED["chan"])
    assert sv.load(path, onto=whole).cuts == PLAN.cuts
    directed = sv.plan("1. A man, pan left.\n2. A dog.\n3. A car.", cameras=cuts)
    assert directed.cuts == PLAN.cuts and "pan left" in directed.shots[0].direction


@pytest.mark.parametrize("name", ["glb", "chan"])
def test_cameras_come_back_onto_their_plan(tmp_path, name):
    back = sv.load(saved(tmp_path, name), onto=PLAN, **UNSTATED.get(name, {}))
    assert back.stage == PLAN.stage and [s.caption for s in back.shots] == [s.caption for s in PLAN.shots]
    assert np.abs(back.c2w - PLAN.c2w).max() < 1e-5
    with pytest.raises(sv.ShotVerseError, match="make them match"):
        sv.load(saved(tmp_path, name), onto=sv.plan("1. A man.\n2. A dog."))


EDL = "TITLE: t\n001  Reel 1 V C 00:00:00:00 00:00:01:24 00:00:00:00 00:00:01:24\n"
REFUSALS = {
    "one curve": ("1 0.5\n2 0.7", "rows of 2 numbers"),
    "a cut-off line": ("1 0 0 0 0 0 0\n2 0 0 0", "line 2 has 4 values"),
    "decimal commas": ("1 0 0 1,5 0 0 0\n2 0 0 1,6 0 0 0", "decimal commas"),
    "a word": ("1 0 0 0 0 0 0\n2 0 x 0 0 0 0", "line 2 has something other"),
    "not a number": ("1 0 0 0 0 0 0\n2 nan 0 0 0 0 0", "pose 2 has"),
    "w first": ("#timestamp,x,y,z,q_RS_w,q_RS_x,q_RS_y,q_RS_z\n0.1,0,0,0,1,0,0,0", "w first"),
    "a repeated time": ("0.1 0 0 0 0 0 0 1\n0.1 1 0 0 0 0 0 1", "same time"),
    "nanoseconds": ("1e18 0 0 0 0 0 0 1\n1.00000001e18 1 0 0 0 0 0 1", "check their unit"),
    "a scaled pose": (f"0 .5 1 .5 .5 0 0 {IDENTITY.replace('1', '2')}", "pose 1 is scaled"),
    "half a model": ("1 1 0 0 0 0 0 0 1 a.jpg", "half of a COLMAP model"),
    "a transposed matrix": ({"frames": [{"transform_matrix": np.eye(4).tolist()[:3] + [[1, 2, 3, 1]]}]}, "transposed"),  # noqa: RUF005
    "JSON in a fence": ('```json\n{"frames": []}\n```', "other text before it"),
    "other JSON": ({"Movement": "left"}, "holds no cameras"),
    "an EDL at 25": (EDL, "count up to frame 24"),
    "a USD that opens others": ('#usda 1.0\ndef "A" (references = @/etc/other.usda@) {}', "refers to other files"),
    "deep USD": ("#usda 1.0\n" + 'def "A" {' * 5000, "nests over"),
    "an OTIO that crashes its library": ({"OTIO_SCHEMA": "Timeline.1", "name": "", "tracks": None}, "crashed"),
    "deep JSON": ("[" * 100_000, "not JSON"),
    "too many poses": ("".join(f"{i} 0 0 0 0 0 0\n" for i in range(MAX_FRAMES + 1)), "over the limit"),
    "nothing": ("", "holds no cameras"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, name):
    with pytest.raises(sv.ShotVerseError, match=REFUSALS[name][1]):
        loaded(tmp_path, REFUSALS[name][0])


def test_convert_says_what_it_assumed_and_what_the_format_drops(tmp_path, capsys):
    assert (
        main(["convert", str(saved(tmp_path, "shotverse")), str(tmp_path / "a.chan"), "--rotation-order", "XYZ"]) == 0
    )
    assert "does not hold the stage or the cuts" in capsys.readouterr().out
    assert main(["convert", str(tmp_path / "a.chan"), str(tmp_path / "b.json"), "--rotation-order", "XYZ"]) == 0
    said = capsys.readouterr().out
    assert "no frame rate; 24 was taken" in said and "taken to be XYZ" in said
    assert np.allclose(sv.load(tmp_path / "b.json").c2w, PLAN.c2w, atol=1e-5)
    assert loaded(tmp_path, EDL, fps=25).frames == 49
    assert main(["convert", str(tmp_path / "a.chan"), str(tmp_path / "b.fbx")]) == 2
