"""What the subjects do in one shot, and whom it is about."""

from dataclasses import dataclass, field

from .cast import Mention, Role
from .clauses import BREAKS, SOFT
from .tokens import Token

_RIDEABLE = ("car", "bike", "boat", "aircraft", "animal")
_DEEDS = ("halt", "go", "ride", "posture", "speak", "handle")
_OBJECT_REACH = 7  # words


@dataclass
class Travel:
    fast: bool = False
    arrives: bool = False
    toward: Role | None = None
    chases: Role | None = None
    sits: bool = False  # on the seat that it goes toward
    screen: int = 0  # -1 to the left of the frame, 1 to the right


@dataclass
class Action:
    """Lists are in the order of the text."""

    mentioned: list[Role] = field(default_factory=list)
    focus: tuple[Role, ...] = ()
    pointed_at: bool = False  # the camera words name the focus, as in "close-up of"
    part: str | None = None
    beside: Role | None = None  # whose shoulder or point of view
    travels: dict[Role, Travel] = field(default_factory=dict)
    halts: set[Role] = field(default_factory=set)
    postures: dict[Role, str] = field(default_factory=dict)
    mounts: dict[Role, Role | None] = field(default_factory=dict)  # what each sits on or rides, if it is named
    speakers: list[Role] = field(default_factory=list)
    handling: set[Role] = field(default_factory=set)
    abreast: bool = False


def read_action(tokens: list[Token], taken: frozenset[int], mentions: list[Mention]) -> Action:
    action = Action(list(dict.fromkeys(role for mention in mentions for role in mention.roles)))
    at = {mention.token: mention for mention in mentions}
    actors: tuple[Role, ...] = ()
    for i, token in enumerate(tokens):
        if i in at:
            actors = _actors(tokens, i, at, actors)
        elif i not in taken and actors and not tokens[i - 1].has("not"):
            tag = next((tag for tag in _DEEDS if token.has(tag)), None)
            if tag and _is_theirs(tokens, i, tag, at):
                _do(action, tag, tokens, i, actors, _objects(tokens, i, at, actors))
            elif token.has("aboard") or token.text in ("in", "on"):
                _board(action, actors, _objects(tokens, i, at, actors, reach=3))
        if token.has("quote") and actors and token.text == '"' and tokens[i - 1].text == ":":
            action.speakers += [role for role in actors if role not in action.speakers]
        action.abreast |= token.has("abreast")
    _frame(action, tokens, taken, at)
    return action


def _actors(tokens: list[Token], i: int, at: dict[int, Mention], before: tuple[Role, ...]) -> tuple[Role, ...]:
    """Who does the verbs from here on. An object of a verb does not take over."""
    roles = tuple(role for role in at[i].roles if role.is_mobile)
    if not roles or at[i].part:
        return before or roles
    for j in range(i - 1, max(i - 6, -1), -1):
        previous = j - 4 if tokens[j - 1].text == ")" else j - 1  # past an aside such as "(left)"
        if tokens[j].has("and") and previous in at and set(at[previous].roles) <= set(before):
            return (*before, *(role for role in roles if role not in before))
        if tokens[j].has(*BREAKS, "size", "coverage", "camera", "jargon", "term"):
            return roles
        if j in at or tokens[j].has(*_DEEDS, "human", "toward"):
            break
    acts_next = any(t.has(*_DEEDS) and t.text.endswith("ing") for t in tokens[i + 1 : i + 2])
    return roles if acts_next or not before else before


def _is_theirs(tokens: list[Token], i: int, tag: str, at: dict[int, Mention]) -> bool:
    j = next((j for j in range(i - 1, max(i - 6, -1), -1) if not tokens[j].has(*SOFT, "to", "direction")), -1)
    lead = tokens[j]
    if lead.has("article", "the", "noun", "camera", "possessive") and tag != "speak":
        return False
    follows_actor = j in at and not at[j].part and any(role.is_mobile for role in at[j].roles)
    if j in at and not follows_actor and tag == "go" and tokens[i].tags[tag].weak:
        return False
    continues = lead.has(*BREAKS) and not lead.has("stop") and (tokens[i].tags[tag].inflected or lead.has("and"))
    return follows_actor or continues or not tokens[i].tags[tag].weak or (tokens[i].is_cjk and len(tokens[i].text) > 1)


def _objects(
    tokens: list[Token], i: int, at: dict[int, Mention], actors: tuple[Role, ...], reach: int = _OBJECT_REACH
) -> list[Role]:
    for j in range(i + 1, min(i + 1 + reach, len(tokens))):
        if tokens[j].has("stop", "while", "then", "and", "place") or tokens[j].text in ("with", "near", "beside", "by"):
            break
        if j in at and (others := [role for role in at[j].roles if role not in actors]):
            return others
    return []


def _do(action: Action, tag: str, tokens: list[Token], i: int, actors: tuple[Role, ...], objects: list[Role]) -> None:
    for actor in actors:
        if tag == "go":
            action.travels.setdefault(actor, _travel(tokens, i, objects))
            if chased := action.travels[actor].chases:
                action.travels.setdefault(chased, Travel(fast=action.travels[actor].fast))
        elif tag == "ride":
            mount = next((role for role in objects if role.form in _RIDEABLE), None)
            if actor.form in ("person", "animal"):
                action.mounts[actor] = mount
            action.travels.setdefault(actor, _travel(tokens, i, [], fast=True))
        elif tag == "halt":
            action.halts.add(actor)
        elif tag == "posture" and actor.is_person:
            action.postures[actor] = tokens[i].value("posture")
            seats = [role for role in objects if role.form in ("seat", *_RIDEABLE)]
            if seats and tokens[i].value("posture") == "sit":
                action.mounts[actor] = seats[0]
        elif tag == "speak" and actor not in action.speakers:
            action.speakers.append(actor)
        elif tag == "handle":
            action.handling.add(actor)


def _travel(tokens: list[Token], i: int, objects: list[Role], fast: bool = False) -> Travel:
    pace, *manner = tokens[i].tags["go"].arguments if tokens[i].has("go") else ("run",)
    travel = Travel(fast or pace == "run", "arrives" in manner)
    clause: list[Token] = []
    for token in tokens[i + 1 : i + 7]:
        if token.has(*BREAKS):
            break
        clause.append(token)
    around = [*tokens[max(i - 2, 0) : i], *clause] if tokens[i].is_cjk else clause
    sides = [t.value("direction") for t in around if t.has("direction") and t.value("direction") in ("left", "right")]
    travel.screen = {"left": -1, "right": 1}[sides[0]] if sides else 0
    if objects and "chases" in manner and objects[0].is_mobile:
        travel.chases = objects[0]
    elif objects and (travel.arrives or any(t.text in ("to", "toward", "towards") for t in clause)):
        travel.toward, travel.arrives = objects[0], True
    return travel


def _board(action: Action, actors: tuple[Role, ...], objects: list[Role]) -> None:
    if objects and objects[0].form in (*_RIDEABLE, "seat") and objects[0].size[1] > 0.9:
        action.mounts |= {actor: objects[0] for actor in actors if actor.is_person}


def _frame(action: Action, tokens: list[Token], taken: frozenset[int], at: dict[int, Mention]) -> None:
    """The shot is about what its camera words name, else about whoever comes first."""
    order = sorted(at)
    for i in (i for i in sorted(taken) if tokens[i].has("coverage")):
        owner = i - 2 if tokens[i - 1].has("possessive") else i - 1
        if owner in at and (tokens[i].value("coverage") == "pov" or tokens[i].text == "'s shoulder"):
            action.beside = at[owner].roles[0]
            order = [j for j in order if action.beside not in at[j].roles]
    if not order:
        return
    first = _named_by_camera(tokens, taken, order)
    action.pointed_at = first is not None
    if first is None:
        alive = [i for i in order if any(role.is_mobile for role in at[i].roles)]
        first = alive[0] if alive and alive[0] - order[0] < 12 else order[0]
    action.focus, action.part = at[first].roles, at[first].part
    for i in (i for i in order if i > first):
        between = tokens[first + 1 : i]
        if (
            at[i].part
            and at[i].roles[0] in action.focus
            and len(between) < 4
            and not any(t.has(*BREAKS, *_DEEDS) for t in between)
        ):
            action.part = action.part or at[i].part
        elif len(between) <= 3 and any(t.has("and") for t in between) and not at[i].part and not action.part:
            if at[i].roles[0].is_mobile == action.focus[0].is_mobile and between[0].has("and", "comma"):
                action.focus, first = tuple(dict.fromkeys((*action.focus, *at[i].roles))), i
        elif action.part and between and between[0].text == "of" and len(between) < 5:
            action.focus = at[i].roles  # "the face of a clock"


def _named_by_camera(tokens: list[Token], taken: frozenset[int], order: list[int]) -> int | None:
    for i in sorted(taken):
        if tokens[i].has("size", "coverage") and tokens[i - 1].text == "的" and i - 2 in order:
            return i - 2
        points = (
            tokens[i].has("around", "toward") or tokens[i].text.endswith(" on") or tokens[i + 1].has("of", "toward")
        )
        if points or (tokens[i].is_cjk and tokens[i].has("size")):
            for j in range(i + 1, min(i + 9, len(tokens))):
                if j in order:
                    return j
                if tokens[j].has("stop", "noun"):
                    break
    return None
