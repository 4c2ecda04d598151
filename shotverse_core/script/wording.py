"""Directions in words that the reader turns back into the same directions."""

from .directions import AXES, Directions, Move

_WORDS: dict[str, dict[object, str]] = {
    "size": {
        "extreme_close": "extreme close-up", "close": "close-up", "medium_close": "medium close-up",
        "medium": "medium shot", "medium_full": "medium full shot", "full": "full shot", "wide": "wide shot",
        "extreme_wide": "extreme wide shot",
    },
    "angle": {
        "ground": "ground level", "low": "low angle", "eye": "eye level", "high": "high angle",
        "aerial": "aerial", "overhead": "top-down",
    },
    "view": {"front": "front view", "quarter": "three-quarter view", "side": "side view", "back": "rear view"},
    "coverage": {
        "master": "master", "two_shot": "two-shot", "over_shoulder": "over the shoulder",
        "reverse": "reverse angle", "pov": "POV", "insert": "insert shot",
    },
    "shake": {0.0: "stabilised", 0.5: "slight handheld", 1.0: "handheld", 2.0: "heavy handheld"},
    "dutch": {15.0: "Dutch angle"},
    "follow": {True: "tracking shot"},
    "crossing": {True: "cross the line"},
}  # fmt: skip
_UNITS = {"metres": "m", "degrees": "°", "times": "x"}
_SETTINGS = ("coverage", "size", "end_size", "angle", "view", "lens", "dutch", "shake", "follow", "crossing")


def move_words(move: Move) -> str:
    if move.axis == "hold":
        return "static"
    negative, positive, unit = AXES[move.axis]
    direction = {-1: negative, 0: "", 1: positive}[move.sign]
    amount = "" if move.amount is None else _number(move.amount) + _UNITS[unit]
    return " ".join(filter(None, (move.pace, move.axis, direction, amount)))


def setting_words(name: str, value: object) -> str:
    if isinstance(value, float) and name == "lens":
        return f"{_number(value)}mm"
    return f"to {_WORDS['size'][value]}" if name == "end_size" else _WORDS[name][value]


def camera_words(directions: Directions) -> str:
    """The text of an @camera line."""
    parts = [f"on {' + '.join(directions.on)}"] if directions.on else []
    parts += [f"{name} {value}" for name in ("part", "beside") if (value := getattr(directions, name))]
    settings = ((name, getattr(directions, name)) for name in _SETTINGS)
    parts += [setting_words(name, value) for name, value in settings if value]
    parts += [", then ".join(" + ".join(map(move_words, beat)) for beat in directions.beats)]
    return "; ".join(filter(None, parts))


def _number(value: float) -> str:
    return f"{value:.6f}".rstrip("0").rstrip(".")
