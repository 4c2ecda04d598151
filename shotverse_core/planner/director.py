"""Choices for whatever the text leaves open, suited to the action and to the shots before.

Directions that are already complete pass through unchanged, which is why a printed plan reads back the same.
"""

from dataclasses import replace

from ..script.action import Action
from ..script.cast import BODY_PARTS, Role
from ..script.directions import SIZES, Directions, Move
from .body import Body
from .chance import Chance

_CONVERSATION_METRES = 4
_TRAVEL = ("dolly", "truck", "pedestal", "crane", "orbit")
_PART_SIZES = {"eyes": "extreme_close", "body": "medium", "base": "medium", "top": "medium"}
_COVERAGE_SIZES = {
    "master": "wide", "two_shot": "medium", "over_shoulder": "medium", "pov": "medium_close", "insert": "close",
}  # fmt: skip
_OPEN = (Move("hold"),), (Move("dolly", 1, pace="slight"),)


def rank(size: str | None) -> int:
    return SIZES.index(size or "medium")


class Director:
    def __init__(self, bodies: dict[Role, Body], shot_count: int) -> None:
        self.bodies = {role.id: body for role, body in bodies.items()}
        self.people = [body for body in bodies.values() if body.role.is_person]
        self.shot_count = shot_count
        self.history: list[Directions] = []

    def direct(self, stated: Directions, action: Action, travelling: set[Body], chance: Chance) -> Directions:
        """`travelling` are the subjects that travel in this shot."""
        shot = self._covered(self._focused(stated, action, travelling), action, travelling)
        lead = self.bodies[shot.on[0]] if shot.on else None
        moving = lead is not None and lead.root in travelling
        shot = replace(shot, size=shot.size or self._size(shot, action, lead, moving, chance))
        if not stated.on and shot.coverage is None and rank(shot.size) >= rank("full"):
            shot = replace(shot, on=self._with_company(shot, action))
        shot = replace(shot, beats=self._beats(shot, lead, moving, chance))
        shot = replace(shot, follow=moving and shot.coverage != "pov" and (shot.follow or not stated.beats))
        if shot.follow and shot.view is None and not shot.has("dolly", "truck", "pan") and len(shot.on) == 1:
            shot = replace(shot, view=self._following_view(shot, chance))
        if rank(shot.end_size or shot.size) > rank("medium") and not stated.part:
            shot = replace(shot, part=None)
        self.history.append(shot)
        return shot

    def _staged(self, roles: list[Role] | tuple[Role, ...]) -> tuple[str, ...]:
        return tuple(role.id for role in roles if role.id in self.bodies)

    def _focused(self, stated: Directions, action: Action, travelling: set[Body]) -> Directions:
        if stated.on:
            return stated
        on, part = self._staged(action.focus), stated.part or action.part
        if not on:
            part = stated.part
            # Stay with whoever the last shot was on, unless it was a cutaway from the main subject.
            last = [d for d in self.history[-1:] if d.on and self.bodies[d.on[0]].role.is_person and not d.part]
            earlier = [name for d in (*last, *self.history[:1]) for name in d.on]
            cast = sorted(self.bodies.values(), key=lambda b: (b.root not in travelling, not b.role.is_mobile))
            ids = [body.role.id for body in cast if body.role is not action.beside]
            on = (tuple(name for name in earlier if name in ids) or tuple(ids))[:1]
            if stated.coverage == "reverse" and on and (partner := self._partner(on[0], action)):
                on = (partner,)
        elif not action.pointed_at and not part and action.speakers and not self.bodies[on[0]].role.is_mobile:
            on = self._staged(action.speakers[:1]) or on
        beside = stated.beside or next(iter(self._staged([action.beside] if action.beside else [])), None)
        return replace(stated, on=on, part=part, beside=beside)

    def _partner(self, name: str, action: Action) -> str | None:
        """Whom `name` is dealing with: someone in this shot, then in the last, then the nearest."""
        body = self.bodies[name]
        recent = [*self._staged(action.mentioned), *(n for d in self.history[-1:] for n in (*d.on, d.beside))]
        others = sorted((p for p in self.people if p is not body), key=body.distance_to)
        # Someone who was only in the last shot, and is far off, is not who they are talking to.
        named = self._staged(action.mentioned)
        others = [p for p in others if p.role.id in named or p.distance_to(body) < _CONVERSATION_METRES] or others
        return next(
            (p.role.id for n in recent for p in others if p.role.id == n), others[0].role.id if others else None
        )

    def _covered(self, shot: Directions, action: Action, travelling: set[Body]) -> Directions:
        """Settle master, two-shot, over-the-shoulder and point of view, and who is in each."""
        coverage, on = shot.coverage, shot.on
        if not on:
            return replace(shot, coverage=None, beside=None)
        lead, partner = self.bodies[on[0]], shot.beside or self._partner(on[0], action)
        if coverage == "reverse":
            previous = self.history[-1].coverage if self.history else None
            coverage = "over_shoulder" if previous == "over_shoulder" or shot.size is None else None
        talking = lead.role in action.speakers and partner and not travelling and len(on) == 1
        if talking and replace(shot, on=(), lens=None, shake=None, dutch=None) == Directions():
            # A talk opens on both, goes over each shoulder, then moves in to close-ups.
            if len(self.history) > 2 and all(d.beside or d.size == "close" for d in self.history[-2:]):
                return replace(shot, size="close")
            coverage = "over_shoulder" if self.history else "two_shot"
        if coverage == "master" and len(on) == 1:
            on = tuple(dict.fromkeys((*on, *(person.role.id for person in self.people))))
        if coverage == "two_shot" and len(on) == 1 and partner:
            on = (on[0], partner)
        if coverage not in ("over_shoulder", "pov"):
            return replace(shot, coverage=coverage, on=on, beside=None)
        if shot.beside is None and lead.role.is_person and (partner is None or len(on) > 1):
            looked_at = on[1] if len(on) > 1 else lead.attention.role.id if lead.attention else None
            on, partner = ((looked_at,), on[0]) if looked_at else (on, None)
        leaves_the_eyes = coverage == "pov" and shot.has(*_TRAVEL)
        if partner is None or partner == on[0] or leaves_the_eyes or shot.angle in ("overhead", "aerial"):
            view = shot.view or ("back" if coverage == "over_shoulder" else None)
            return replace(shot, coverage=None, beside=None, view=view, size=shot.size or "medium")
        return replace(shot, coverage=coverage, on=on[:1], beside=partner)

    def _size(self, shot: Directions, action: Action, lead: Body | None, moving: bool, chance: Chance) -> str:
        if shot.end_size:
            closing = any(m.sign > 0 for m in shot.moves if m.axis in ("dolly", "zoom"))
            return SIZES[min(max(rank(shot.end_size) + (2 if closing else -2), 0), len(SIZES) - 1)]
        previous = self.history[-1] if self.history else Directions()
        if shot.coverage == "over_shoulder" and previous.size and previous.coverage == shot.coverage:
            return previous.size  # a reverse matches its shot
        if shot.coverage == "over_shoulder" and previous.size == "medium" and len(previous.on) == 1:
            return "medium_close"
        if shot.coverage:
            return _COVERAGE_SIZES[shot.coverage]
        if shot.angle == "aerial" or lead is None:
            return "wide"
        tall = not lead.role.is_mobile and lead.role.size[1] > 3
        if tall and shot.has("tilt", "pedestal", "crane"):
            return "medium"
        if shot.part and not (tall and shot.part == "body"):
            return _PART_SIZES.get(shot.part, "close" if shot.part != "face" else "medium_close")
        if lead.is_small:
            options = ["close", "medium_close"]
        elif not self.history or moving or action.postures or not lead.role.is_person or shot.angle == "overhead":
            options = (
                ["full"]
                if shot.moves or lead.role.form != "person"
                else ["full", "wide" if not moving else "medium_full"]
            )
        else:
            options = ["medium", "medium_full"] if len(shot.on) > 1 or shot.moves else ["medium_close", "medium"]
        return chance.pick("size", [size for size in options if size != previous.size] or options)

    def _with_company(self, shot: Directions, action: Action) -> tuple[str, ...]:
        """A loose frame also holds the others that the shot mentions, if they are near and not far larger."""
        if not shot.on:
            return ()
        lead = self.bodies[shot.on[0]]
        named = self._staged(action.mentioned) or tuple(p.role.id for p in self.people if not self.history)
        room = (4 if rank(shot.size) > rank("full") else 1.6) * max(*lead.role.size, 1.5)
        near = [
            name for name in named
            if (other := self.bodies[name]).role.is_mobile
            and other.distance_to(lead) < room and max(other.role.size) < 3 * max(*lead.role.size, 1.5)
            and not lead.is_small and (rank(shot.size) > rank("full") or not action.pointed_at)
        ]  # fmt: skip
        return tuple(dict.fromkeys((*shot.on, *near)))

    def _beats(self, shot: Directions, lead: Body | None, moving: bool, chance: Chance) -> tuple[tuple[Move, ...], ...]:
        beats = [
            [m if m.sign or m.axis == "hold" else self._signed(m, shot, chance) for m in beat] for beat in shot.beats
        ]
        if shot.end_size and not shot.has("dolly", "zoom"):
            closer = Move("dolly", 1 if rank(shot.end_size) < rank(shot.size) else -1)
            if not (moving and shot.follow) or not beats:
                beats = [[*(m for m in (beats[0] if beats else []) if m.axis != "hold"), closer], *beats[1:]]
        if beats or (moving and shot.coverage != "pov"):
            return tuple(map(tuple, beats))
        if shot.follow:
            return ((Move("dolly", 1),),)
        return (chance.pick("move", self._free_moves(shot, lead)),)

    def _signed(self, move: Move, shot: Directions, chance: Chance) -> Move:
        if move.axis in ("dolly", "zoom"):
            return replace(move, sign=-1 if shot.end_size and rank(shot.end_size) > rank(shot.size) else 1)
        if move.axis in ("pedestal", "crane", "tilt"):
            return replace(move, sign=1)
        return replace(move, sign=chance.pick("sideways", (-1, 1)))

    def _free_moves(self, shot: Directions, lead: Body | None) -> tuple[tuple[Move, ...], ...]:
        """Gentle moves for a shot whose text names none."""
        if shot.coverage in ("over_shoulder", "pov", "insert") or shot.part in ("eyes", "hands", "feet"):
            return _OPEN[:1]
        if shot.angle == "aerial":
            return ((Move("dolly", 1),), (Move("orbit", 1, pace="slight"),))
        if len(self.history) == self.shot_count - 1 > 1 and rank(shot.size) >= rank("full"):
            return ((Move("dolly", -1, pace="slow"),), (Move("crane", 1, pace="slight"),))
        if lead is not None and not lead.role.is_person and shot.part not in BODY_PARTS and shot.view is None:
            return (_OPEN[1], *((Move("orbit", sign, 20.0),) for sign in (-1, 1)))
        moved = bool(self.history and self.history[-1].moves)
        return _OPEN[:1] if moved and rank(shot.size) < rank("full") else _OPEN

    def _following_view(self, shot: Directions, chance: Chance) -> str:
        options = ["quarter", "front"] if rank(shot.size) < rank("medium") else ["side", "quarter", "back"]
        last = self.history[-1].view if self.history else None
        return chance.pick("view", [view for view in options if view != last])
