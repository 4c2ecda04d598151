"""What a shot's text asks of the camera. None means that the text leaves it open."""

from dataclasses import dataclass

SIZES = ("extreme_close", "close", "medium_close", "medium", "medium_full", "full", "wide", "extreme_wide")
PARTS = ("eyes", "face", "hands", "feet", "body", "top", "base", "front", "rear", "side", "wheel")
# Each axis's names for its negative and positive direction, and the unit of its amount.
AXES = {
    "dolly": ("out", "in", "metres"),
    "truck": ("left", "right", "metres"),
    "pedestal": ("down", "up", "metres"),
    "crane": ("down", "up", "metres"),
    "pan": ("left", "right", "degrees"),
    "tilt": ("down", "up", "degrees"),
    "roll": ("ccw", "cw", "degrees"),
    "orbit": ("left", "right", "degrees"),
    "zoom": ("out", "in", "times"),
    "hold": ("", "", ""),
}
PACES = {"slight": 0.6, "slow": 0.75, "": 1.0, "fast": 1.4, "whip": 1.8}


@dataclass(frozen=True)
class Move:
    axis: str
    sign: int = 0  # 0 when the text gives no direction
    amount: float | None = None
    pace: str = ""


Beat = tuple[Move, ...]  # moves that happen together


@dataclass(frozen=True)
class Directions:
    beats: tuple[Beat, ...] = ()
    size: str | None = None
    end_size: str | None = None
    angle: str | None = None  # ground, low, eye, high, aerial or overhead
    view: str | None = None  # the side of the subject that is seen: front, quarter, side or back
    coverage: str | None = None  # master, two_shot, over_shoulder, reverse, pov or insert
    lens: float | None = None
    dutch: float | None = None
    shake: float | None = None
    follow: bool = False
    crossing: bool = False  # the camera may cross the line of action
    on: tuple[str, ...] = ()  # ids of the subjects in frame, the main one first
    part: str | None = None
    beside: str | None = None  # whose shoulder or eyes the camera looks from

    @property
    def moves(self) -> list[Move]:
        return [move for beat in self.beats for move in beat if move.axis != "hold"]

    def has(self, *axes: str) -> bool:
        return any(move.axis in axes for move in self.moves)


@dataclass(frozen=True)
class Reading:
    directions: Directions
    evidence: tuple[tuple[str, str], ...] = ()  # the words, and what they were taken to mean
    unused: tuple[str, ...] = ()  # camera phrases that changed nothing
    taken: frozenset[int] = frozenset()  # indices of the tokens that spoke of the camera
