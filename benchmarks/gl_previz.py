"""The peer for the previz benchmark: the same solids as instanced meshes in OpenGL, on Mesa's software driver.

It needs what the pack does without: `pip install moderngl` and Debian's libegl1, libgl1 and libgl1-mesa-dri.
"""

import moderngl
import numpy as np
from scipy.spatial import ConvexHull

from shotverse_core.previz.materials import FLOOR, PALETTE
from shotverse_core.previz.scene import Scene
from shotverse_core.previz.solids import Kind, Solids, joined

VERTEX = """#version 330
uniform mat4 camera; in vec3 corner; in mat3 axes; in vec3 centre; in vec3 colour; out vec3 world; flat out vec3 tint;
void main() { world = axes * corner + centre; tint = colour; gl_Position = camera * vec4(world, 1); }"""
FRAGMENT = """#version 330
in vec3 world; flat in vec3 tint; out vec4 pixel;
void main() {
    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
    float tile = fract(sin(dot(floor(world * 2 + 0.01), vec3(12.9, 78.2, 37.7))) * 43758.5);
    pixel = vec4(tint * (0.6 + 0.3 * abs(dot(normal, vec3(0.45, 0.75, 0.5))) + 0.15 * tile), 1);
}"""
GROUND = Solids(np.array([Kind.BOX]), np.diag([500, 0.01, 500])[None], np.array([[0, -0.01, 0]]), np.array([FLOOR]))


def meshes():
    turns, rises = np.linspace(0, 2 * np.pi, 16, endpoint=False), np.linspace(-1.4, 1.4, 9)
    corners = {
        Kind.BOX: [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)],
        Kind.BALL: [(np.cos(t) * np.cos(r), np.sin(r), np.sin(t) * np.cos(r)) for t in turns for r in rises],
        Kind.CYLINDER: [(np.cos(t), y, np.sin(t)) for t in turns for y in (-1, 1)],
        Kind.PYRAMID: [(0, 1, 0), *((x, -1, z) for x in (-1, 1) for z in (-1, 1))],
    }
    return {kind: np.array(points, "f4")[ConvexHull(points).simplices] for kind, points in corners.items()}


def render(plan):
    context = moderngl.create_standalone_context(backend="egl")
    context.enable(moderngl.DEPTH_TEST)
    program = context.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT)
    target = context.simple_framebuffer(plan.size)
    target.use()
    rows = context.buffer(reserve=2**22)
    layout = (rows, "9f 3f 3f/i", "axes", "centre", "colour")
    arrays = {
        kind: context.vertex_array(program, [(context.buffer(mesh), "3f", "corner"), layout])
        for kind, mesh in meshes().items()
    }
    width, height = plan.size
    for index in range(len(plan.shots)):
        scene = Scene(plan, index)
        for frame, (c2w, K) in enumerate(zip(scene.c2w, scene.K, strict=True)):
            lens = [[2 * K[0, 0] / width, 0, 0, 0], [0, 2 * K[1, 1] / height, 0, 0], [0, 0, 1, -0.1], [0, 0, 1, 0]]
            program["camera"].write((lens @ np.linalg.inv(c2w)).T.astype("f4").tobytes())
            target.clear(0.8, 0.85, 0.9)
            solids = joined([GROUND, scene.solids(frame)])
            for kind, array in arrays.items():
                own = solids.chosen(solids.kinds == kind)
                columns = own.axes.transpose(0, 2, 1).reshape(-1, 9), own.centres, PALETTE[own.materials, 0] / 255
                rows.write(np.hstack(columns).astype("f4").tobytes())
                array.render(instances=len(own.kinds))
            yield np.frombuffer(target.read(), np.uint8).reshape(height, width, 3)
