"""Moves in the order they are met, to beats."""

from dataclasses import replace

from ..errors import ShotVerseError
from ..limits import MAX_MOVES
from .directions import Beat, Move

_VERTICAL = {"crane": "pedestal"}  # one axis under two names


class Timeline:
    def __init__(self) -> None:
        self._beats: list[list[Move]] = [[]]
        self._lasting: list[Move] = []
        self._latest: list[Move] = []
        self._break: str | None = None

    def then(self) -> None:
        """What comes next happens later."""
        self._break = "then"

    def earlier(self) -> None:
        """What comes next happens before the last beat."""
        self._break = "earlier"

    def reversal(self) -> list[Move]:
        return [replace(move, sign=-move.sign) for move in self._beats[-1] if move.sign]

    def sentence(self) -> None:
        """What comes next happens later, unless it only says again what is known."""
        self._break = "then" if self._break == "then" else "sentence"
        self._latest = []

    def meanwhile(self) -> None:
        if self._break == "sentence":
            self._break = None

    def throughout(self) -> None:
        self._lasting += self._latest

    def add(self, moves: list[Move]) -> None:
        if self._break == "earlier" and self._beats[-1]:
            self._beats.insert(-1, moves)
            self._break = None
            return
        if self._break != "then":
            known = self._beats if self._break else self._beats[-1:]
            moves = [move for move in moves if not any(self._merge(move, beat) for beat in known)]
        if not moves:
            return
        current = self._beats[-1]
        if moves[0].axis == "hold" and self._break != "then" and current:
            return  # "pans left, on a tripod"
        if self._break is None and [move.axis for move in current] == ["hold"]:
            current.clear()
        if current and (self._break or any(_same_axis(move, other) for move in moves for other in current)):
            self._beats.append([])
        self._beats[-1] += moves
        self._latest, self._break = moves, None
        if sum(map(len, self._beats)) > MAX_MOVES:
            raise ShotVerseError(f"A shot has more than {MAX_MOVES} camera moves; split it into several shots.")

    def complete_dolly_zoom(self, sign: int) -> None:
        """Give a dolly its opposite zoom. `sign` is the zoom's, where the text gave one."""
        beat = next((b for b in reversed(self._beats) if any(m.axis == "dolly" and m.sign for m in b)), None)
        if beat is None:
            self.add([Move("dolly", -sign or 1)])
            beat = self._beats[-1]
        dolly = next(move for move in beat if move.axis == "dolly")
        if all(move.axis != "zoom" for move in beat):
            beat.append(Move("zoom", -dolly.sign))

    def beats(self) -> tuple[Beat, ...]:
        beats = [list(beat) for beat in self._beats if beat]
        for move in self._lasting:
            if move.amount is None and all(o == move or not _same_axis(move, o) for b in beats for o in b):
                for beat in beats:
                    if move not in beat and beat[0].axis != "hold" and move.axis != "hold":
                        beat.append(move)
        return tuple(map(tuple, beats))

    def _merge(self, move: Move, beat: list[Move]) -> bool:
        """Fold `move` into one in `beat` that it repeats or makes exact."""
        for i, other in enumerate(beat):
            if _same_axis(move, other) and move.sign * other.sign >= 0:
                beat[i] = replace(other, sign=other.sign or move.sign, amount=other.amount or move.amount)
                return True
        return False


def _same_axis(a: Move, b: Move) -> bool:
    return _VERTICAL.get(a.axis, a.axis) == _VERTICAL.get(b.axis, b.axis)
