"""Sizes past which input is refused at once. Each is well above real use."""

MAX_SCRIPT_CHARACTERS = 200_000
MAX_SHOTS = 500
MAX_FRAMES = 30_000
MIN_SIDE, MAX_SIDE = 16, 4096
MIN_FPS, MAX_FPS = 1, 240
MIN_LENS, MAX_LENS = 4, 2000
MAX_METRES = 1e6
MAX_MOVES = 64
MAX_SUBJECTS = 64
MAX_PROPS = 20_000
MAX_EDITOR_BYTES = 16 * 2**20  # the edits in a workflow, and one request from the editor
MAX_FILE_BYTES = 64 * 2**20
MAX_NESTING = 200  # levels of JSON, of USD or of a scene's nodes
MAX_FOOTAGE_FRAMES = 10_000
MIN_FOOTAGE_SIDE = 96
MAX_POINTS = 100_000
