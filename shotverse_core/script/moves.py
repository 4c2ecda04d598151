"""One camera verb, with the directions, pace and amount around it, as moves."""

from dataclasses import dataclass, field

from .clauses import BREAKS, NOUNS, SOFT, VERBS, is_camera
from .directions import AXES, Move
from .tokens import Token

_SIGNS = {"left": -1, "right": 1, "down": -1, "up": 1, "out": -1, "in": 1, "ccw": -1, "cw": 1}
_PAIRS = {"left": "lr", "right": "lr", "down": "ud", "up": "ud", "out": "io", "in": "io", "ccw": "cc", "cw": "cc"}
_OPPOSITES = {a: b for a in _PAIRS for b in _PAIRS if a != b and _PAIRS[a] == _PAIRS[b]}
_TRAVEL = {"lr": "truck", "ud": "pedestal", "io": "dolly", "cc": "orbit"}
# For each family of verbs, the axis that each pair of directions moves.
_FAMILIES = {
    "travel": _TRAVEL,
    "follow": _TRAVEL,
    "crane": _TRAVEL | {"ud": "crane"},
    "orbit": _TRAVEL | {"lr": "orbit"},
    "pan": {"lr": "pan", "ud": "tilt", "io": "dolly"},
    "tilt": {"ud": "tilt", "lr": "roll", "cc": "roll"},
    "turn": {"lr": "pan", "ud": "tilt", "cc": "roll"},
    "roll": {"lr": "roll", "cc": "roll"},
    "zoom": {"io": "zoom"},
    "vertigo": {"io": "zoom"},
}
_CUES = ("around", "toward", "sideways")
_LOOKAHEAD = 24


@dataclass
class VerbPhrase:
    family: str
    first: int
    last: int
    steps: list[list[Move]] = field(default_factory=list)  # each step follows the one before
    directed: bool = False
    vague: bool = False  # only the verb's default says which way
    view: str | None = None


def read_verb(tokens: list[Token], i: int, tag: str, free_from: int) -> VerbPhrase:
    """Tokens before `free_from` belong to an earlier verb."""
    family, *options = tokens[i].tags[tag].arguments
    phrase = VerbPhrase(family, i, i)
    steps: list[list[str]] = [[]]
    _extend(steps, tuple(_before(tokens, phrase, free_from)), later=False)
    if is_camera(tokens[i + 1]):
        phrase.last += 1
    cue = _after(tokens, phrase, steps)
    if cue == "around" and family in ("travel", "turn", "pan", "follow", "crane", "roll"):
        phrase.family, options = "orbit", ["orbit", "always"]
    if family == "follow" and options and phrase.family == "follow":
        phrase.view, options = options[0], []
    axes = _FAMILIES[phrase.family]
    steps = [[name for name in step if _PAIRS[name] in axes] for step in steps]
    is_a_thing = tokens[i].has(*NOUNS) and tokens[i - 1].has("the", "article")
    if not any(steps) and options and options[0][-1] not in "+-" and not is_a_thing:
        steps = [_distant(tokens, phrase, options[0])]
    phrase.directed = any(steps) or cue == "around" or (cue is not None and tag != "verb" and family == "travel")
    moves = [[_move(axes[_PAIRS[name]], name) for name in step] for step in steps if step] or [[]]

    default = options[0] if options else None
    if family == "travel" and not any(steps) and cue in ("toward", "sideways") and default in (None, "dolly", "dolly+"):
        default = "dolly+" if cue == "toward" else "truck"
    if default:
        phrase.vague = not any(steps) and cue is None and "always" not in options
        axis, sign = default.rstrip("+-"), {"+": 1, "-": -1}.get(default[-1], 0)
        if not moves[0] or ("always" in options and all(move.axis != axis for move in moves[0])):
            moves[0].insert(0, Move(axis, sign))
    phrase.steps = [[_measured(move, tokens, phrase) for move in step] for step in moves if step]
    return phrase


def _move(axis: str, direction: str) -> Move:
    # Seen from above, a clockwise orbit travels to the camera's left.
    clockwise_orbit = axis == "orbit" and _PAIRS[direction] == "cc"
    return Move(axis, -_SIGNS[direction] if clockwise_orbit else _SIGNS[direction])


def _before(tokens: list[Token], phrase: VerbPhrase, free_from: int) -> list[str]:
    """As in "a slow leftward pan", "forward and upward motion" or "向左缓慢平移"."""
    found: list[str] = []
    for j in range(phrase.first - 1, max(free_from, phrase.first - 8) - 1, -1):
        token = tokens[j]
        if token.has("direction") and token.text not in ("in", "back", "后", "away", "out"):
            found[:0] = token.tags["direction"].arguments
        elif token.has("and") and found and j > free_from and tokens[j - 1].has("direction"):
            continue
        elif token.text == "后" and tokens[j + 1].text in ("移", "移动", "撤"):
            found.insert(0, "out")
        elif not token.has(*SOFT, "number") and not (token.is_cjk and token.has("possessive")):
            break
        if token.has("direction", "pace", "amount", "number"):
            phrase.first = j
    return found


def _after(tokens: list[Token], phrase: VerbPhrase, steps: list[list[str]]) -> str | None:
    """Add the directions after the verb to `steps`; return "around", "toward" or "sideways" if one came."""
    cue: str | None = None
    link: str | None = None  # "and", "then" or "article", when one has come since the last direction
    for j in range(phrase.last + 1, min(phrase.last + _LOOKAHEAD, len(tokens) - 1)):
        token = tokens[j]
        if token.has("direction") and _is_direction(tokens, j, phrase, link):
            returning = token.text == "back" and _next_word(tokens, j, "to", "the").has("direction")
            if (
                token.text == "back"
                and not returning
                and link
                and steps[-1]
                and "io" not in map(_PAIRS.get, steps[-1])
                and phrase.family != "travel"
            ):
                steps.append([_OPPOSITES[name] for name in steps[-1]])  # "pans left and back"
                phrase.last, link = j, None
            elif not (returning and (link == "then" or phrase.family != "travel")):  # "back up" is only "up"
                _extend(steps, token.tags["direction"].arguments, later=link == "then")
                phrase.last, link = j, None
        elif token.has(*VERBS):
            break
        elif token.has("amount", "pace"):
            if link is None or not (any(steps) or _is_own_verb(_next_word(tokens, j, "direction"))):
                phrase.last = j
        elif token.has(*_CUES) and link is None:
            if cue is None and not (token.has("toward") and _next_word(tokens, j, "the").has("direction")):
                cue, phrase.last = next(tag for tag in _CUES if token.has(tag)), j
        elif token.has("then") and any(steps):
            link = "then"
        elif token.has("and", "comma", "or") and (any(steps) or tokens[j - 1].has(*SOFT)):
            link = link if link == "then" else "and"
        elif token.has("article"):
            link = link or "article"
        elif token.text != "in" and not token.has(*SOFT, "to", "the", "camera", "toward"):
            break
    return cue


def _extend(steps: list[list[str]], names: tuple[str, ...], later: bool) -> None:
    for name in names:
        if later or any(_PAIRS[name] == _PAIRS[other] and name != other for other in steps[-1]):
            steps.append([])
        if name not in steps[-1]:
            steps[-1].append(name)
        later = False


def _is_direction(tokens: list[Token], j: int, phrase: VerbPhrase, link: str | None) -> bool:
    token, following, ahead = tokens[j], tokens[j + 1], _next_word(tokens, j, "direction")
    if token.is_cjk:
        adjacent = tokens[j - 1].has("filler", "to", *VERBS) and (link is not None or j - phrase.last < 3)
        return adjacent and token.text != "后" and not ahead.has(*VERBS)
    if link and _is_own_verb(ahead) and not ahead.text.endswith("ing") and following.text not in ("with", "by"):
        return False  # it describes the next verb, as in "with an upward tilt"
    if token.text != "in":
        return not (link and following.has(*NOUNS))
    if following.has(*BREAKS, "of", "to", "toward", "amount", "pace", "size") or following.text.endswith(
        ("ly", "with")
    ):
        return True
    # "Zooms in a little" goes in; "moves in a circle" and "drifts in the wind" do not.
    names_the_move = phrase.family in ("zoom", "vertigo") or (
        phrase.family == "travel" and tokens[j - 1].has("jargon", "term")
    )
    return names_the_move and link in (None, "and", "then") and not _next_word(tokens, j, "article").has("direction")


def _is_own_verb(token: Token) -> bool:
    """False for "motion" and "movement", which only go on about the verb before."""
    return token.has(*VERBS) and not token.has("camera")


def _next_word(tokens: list[Token], j: int, *also_soft: str) -> Token:
    ahead = tokens[j + 1 : j + 8]
    return next((t for t in ahead if t.has(*VERBS) or not t.has(*SOFT, *also_soft)), ahead[-1])


def _distant(tokens: list[Token], phrase: VerbPhrase, axis: str) -> list[str]:
    """A direction past the verb's object, as in "circles the old car clockwise"."""
    wanted = {"orbit": ("cc", "lr"), "roll": ("cc",), "pan": ("lr",), "truck": ("lr",), "tilt": ("ud",)}.get(axis, ())
    for j in range(phrase.last + 1, min(phrase.last + _LOOKAHEAD, len(tokens))):
        token = tokens[j]
        if token.has("stop", "then", "jargon") or (token.has("term") and token.value("term") != "follow"):
            break
        named = token.has("direction") and _PAIRS[token.value("direction")] in wanted and not tokens[j + 1].has(*NOUNS)
        if named and (not token.is_cjk or len(token.text) > 1 or tokens[j - 1].text in "向往朝"):
            return [token.value("direction")]
    return []


def _measured(move: Move, tokens: list[Token], phrase: VerbPhrase) -> Move:
    amount, pace, wanted = None, "", AXES[move.axis][2]
    for token in tokens[phrase.first : phrase.last + 1]:
        if token.has("amount") and token.value("amount") == wanted:
            amount = float(token.tags["amount"].arguments[1])
        elif token.has("number") and wanted == "degrees" and token.text in ("90", "180", "270", "360", "720"):
            amount = float(token.text)
        elif token.has("pace") and pace != "whip":
            pace = token.value("pace")
    return Move(move.axis, move.sign, amount, pace)
