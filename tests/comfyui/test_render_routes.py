import numpy as np
import pytest
from host.graphs import picture, render

SCRIPT = """Anna and Ben talk in a kitchen.
Shot 1 (9f): Two-shot of Anna and Ben, {move}.
Shot 2 (8f): Close-up of Ben, static."""
STARTS = {"start_images.start_image_1": ["starts", 0]}
ROUTES = {
    "vace": ("VACE", None, {}),
    "vace two experts": ("VACE", "vace_low", {}),
    "control_21": ("Fun Control", None, {}),
    "control_22": ("Fun Control", "control_22_low", {}),
    "camera_21": ("Fun Camera", None, STARTS),
    "camera_22": ("Fun Camera", "camera_22_low", STARTS),
}


def run(server, script=None, checkpoint="vace", low=None, starts=2, **inputs):
    pictures = {"starts": picture(0x3366CC, starts), "red": picture(0xCC2222), "green": picture(0x22CC22)}
    extra = pictures | {"vision": ("TinyClipVision", {})}
    return server.run(render(script or SCRIPT.format(move="static"), checkpoint, low, extra, **inputs))


@pytest.mark.parametrize("name", ROUTES)
def test_each_route_gives_the_planned_frames_and_follows_the_camera(server, name):
    route, low, inputs = ROUTES[name]
    # Shots are seeded by their caption, so the camera changes in an @camera line, and the noise does not.
    script = SCRIPT.replace(", {move}.", ".\n@camera two-shot; {move}")
    left, right = (
        run(server, script.format(move=f"truck {side}"), name.split()[0], low, cast_take=0, **inputs)
        for side in ("left", "right")
    )
    assert f"Route: {route}," in left.report("render")
    a, b = left.frames("save").astype(int), right.frames("save").astype(int)
    assert a.shape == (17, 48, 64, 3)
    assert np.abs(a[:9] - b[:9]).mean() > 0.5


@pytest.mark.parametrize(("checkpoint", "boundary"), [("vace", 0.875), ("control_22", 0.9)])
@pytest.mark.parametrize("sampler", ["euler", "uni_pc"])
def test_experts_change_over_at_their_boundary(server, checkpoint, boundary, sampler):
    result = run(server, "Wide shot of a man (5f)", checkpoint, f"{checkpoint}_low", steps=10, sampler=sampler)
    sigmas = [forward["sigma"] for forward in result.forwards]
    assert len(sigmas) == 10 and sigmas == sorted(sigmas, reverse=True)
    assert [forward["expert"] for forward in result.forwards] == [sigma < boundary for sigma in sigmas]


@pytest.mark.parametrize("name", ["vace", "control_22", "camera_21"])
def test_a_shot_longer_than_the_window_is_continued(server, name):
    _, low, inputs = ROUTES[name]
    result = run(server, "Shot 1 (101f): a woman, orbit left", name, low, starts=1, **inputs)
    assert len(result.frames("save")) == 101
    assert "2 windows" in result.report("render")
    assert max(forward["shape"][2] for forward in result.forwards) <= 21


def test_every_reference_reaches_vace(server):
    both = {"references.reference_1": ["red", 0], "references.reference_2": ["green", 0]}
    result = run(server, **both)
    assert [forward["shape"][2] for forward in result.forwards] == [3 + 2, 3 + 2]
    other = run(server, **both | {"references.reference_2": ["red", 0]})
    assert not np.array_equal(result.frames("save"), other.frames("save"))


def test_a_named_reference_goes_to_the_shots_that_show_its_subject(server):
    both = {"references.reference_1": ["red", 0], "references.reference_2": ["green", 0]}
    first, second = run(server, **both, reference_names="ANNA， Ben").report("render").splitlines()[1:3]
    assert "reference_1" in first and "reference_2" in first
    assert "reference_1" not in second and "reference_2" in second


def test_fun_control_takes_the_cast_of_the_first_shot(server):
    result = run(server, checkpoint="control_22", low="control_22_low", seed=41)
    assert ["reference_latent" in forward["conditions"] for forward in result.forwards] == [False] * 4 + [True] * 4


def test_clip_vision_reaches_the_model(server):
    result = run(server, checkpoint="camera_21", clip_vision=["vision", 0], **STARTS)
    assert result.forwards and all("clip_fea" in forward["conditions"] for forward in result.forwards)


def test_a_size_off_the_grid_is_conformed_and_reported(server):
    graph = render("Wide shot of a man (5f)")
    graph["plan"][1]["width"] = 70
    result = server.run(graph)
    assert "70x48 became 64x48" in result.report("render")
    assert result.frames("save").shape[1:3] == (48, 64)


RED = {"references.reference_1": ["red", 0]}
REFUSALS = {
    "text-to-video": ({"checkpoint": "t2v"}, "Wan VACE"),
    "image-to-video": ({"checkpoint": "i2v"}, "cannot follow a camera; load Wan VACE"),
    "no start image": ({"checkpoint": "camera_21"}, "shot 1 has none"),
    "too few start images": ({"checkpoint": "camera_21", "starts": 1, **STARTS}, "shot 2 has none"),
    "too many start images": ({"checkpoint": "camera_21", "starts": 3, **STARTS}, "image 3 of start_image_1"),
    "start image on VACE": (STARTS, "image 1 of start_image_1"),
    "reference on Fun Camera": ({"checkpoint": "camera_21", **STARTS, **RED}, "cannot use reference_1"),
    "two references on Fun Control": (
        {"checkpoint": "control_22", "low": "control_22_low", **RED, "references.reference_2": ["green", 0]},
        "cannot use reference_2",
    ),
    "a name that is not in the cast": ({**RED, "reference_names": "Zoe"}, "use one of: anna, ben"),
    "a name with no image": ({"reference_names": "Anna"}, "no image for it"),
    "one expert of two": ({"checkpoint": "control_22"}, "connect the low-noise one"),
    "experts of two kinds": ({"low": "control_22_low"}, "another kind"),
    "too few steps for two experts": ({"low": "vace_low", "steps": 1}, "would never run"),
    "strength on Fun Control": ({"checkpoint": "control_21", "strength": 0.5}, "cannot use strength"),
    "clip vision on VACE": ({"clip_vision": ["vision", 0]}, "cannot use clip_vision"),
    "a retake of no shot": ({"retakes": "7"}, "no shot 7"),
    "a retake in words": ({"retakes": "second"}, "list shot numbers"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_what_cannot_be_used_is_refused_before_sampling(server, name):
    inputs, words = REFUSALS[name]
    result = run(server, **inputs)
    assert words in result.error
    assert result.forwards == []
