"""Who and what a script is about, and which of them each word refers to."""

from dataclasses import dataclass, field

from ..errors import ShotVerseError
from ..limits import MAX_SUBJECTS
from .clauses import BREAKS, FRAMING, SOFT
from .tokens import Token

BODY_PARTS = ("eyes", "face", "hands", "feet", "body")
_MOBILE = ("person", "animal", "bird", "car", "bike", "boat", "aircraft")
_BUILD = (0.3, 0.18)  # a person's width and depth, by height
_LARGEST_GROUP = 5


@dataclass(eq=False)
class Role:
    id: str
    form: str
    size: tuple[float, float, float]
    gender: str = "-"
    drives: bool = False
    aliases: set[str] = field(default_factory=set)

    @property
    def is_person(self) -> bool:
        return self.form == "person"

    @property
    def is_mobile(self) -> bool:
        return self.form in _MOBILE or "train" in self.id


@dataclass(frozen=True)
class Mention:
    token: int
    roles: tuple[Role, ...]
    part: str | None = None


class Cast:
    """Grows as the scene's caption and then each shot is read."""

    def __init__(self) -> None:
        self.roles: list[Role] = []
        self._recent: list[Role] = []
        self._titled: Role | None = None  # in "The Rookie (close-up). The driver nods." both are one person

    def mentions(self, tokens: list[Token], taken: frozenset[int]) -> list[Mention]:
        """`taken` are the tokens that direct the camera."""
        found: list[Mention] = []
        self._titled = None
        for i, token in enumerate(tokens):
            if i in taken or _is_excluded(tokens, i):
                continue
            last = found[-1] if found else None
            if token.has("part") and not token.has("thing"):
                mention = self._part(tokens, i, last)
            else:
                mention = Mention(i, self._refer(tokens, i, last))
            if mention.roles:
                found.append(mention)
                self._recent = [*(role for role in self._recent if role not in mention.roles), *mention.roles]
        # Whoever opened this passage is who "he" or "she" most likely is in the next.
        opening = [role for mention in found[:1] for role in mention.roles]
        self._recent = [*(role for role in self._recent if role not in opening), *opening]
        return found

    def named(self, name: str) -> Role | None:
        return next((role for role in self.roles if role.id == name), None)

    def add(self, name: str, form: str, size: tuple[float, float, float], gender: str = "-") -> Role:
        if sum(role.is_mobile for role in self.roles) >= MAX_SUBJECTS:
            raise ShotVerseError(f"The script has more than {MAX_SUBJECTS} subjects; split it into scenes.")
        same = sum(role.id.rstrip(" 0123456789") == name or role.id == name for role in self.roles)
        role = Role(f"{name[:60]} {same + 1}" if same else name[:60], form, size, gender)
        self.roles.append(role)
        self._recent.append(role)
        return role

    def add_person(self, name: str, gender: str = "-", height: float = 1.75) -> Role:
        return self.add(name, "person", (_BUILD[0] * height, height, _BUILD[1] * height), gender)

    def _people(self) -> list[Role]:
        """The latest first."""
        return [role for role in reversed(self._recent) if role.is_person]

    def _refer(self, tokens: list[Token], i: int, last: Mention | None) -> tuple[Role, ...]:
        token = tokens[i]
        if token.has("name"):
            return (self._name(tokens, i, last),)
        if token.has("pronoun"):
            return self._pronoun(tokens, i, last)
        if token.has("group"):
            return self._several(
                int(token.value("group")), "person", vague=not tokens[i - 1].has("number", "article", "the")
            )
        if not token.has("person", "thing") or _is_modifier(tokens, i):
            return ()
        return self._person(tokens, i, last) if token.has("person") else self._thing(tokens, i)

    def _name(self, tokens: list[Token], i: int, last: Mention | None) -> Role:
        name, gender = tokens[i].text, tokens[i].value("name")
        if known := self.named(name):
            return known
        gap = tokens[last.token + 1 : i] if last else []
        if last and tokens[last.token].has("person", "thing") and len(last.roles) == 1 and last.roles[0].is_mobile:
            # "a painter, Anna," and "Detective Reyes" name someone just met; "the thief, Anna and Ben" does not.
            apposed = (
                len(gap) <= 1 and all(t.has("named") or t.text in ",(" for t in gap) and not tokens[i + 1].has("and")
            )
            if apposed and last.roles[0].id.startswith(tuple(last.roles[0].aliases)):
                last.roles[0].id = name
                return last.roles[0]
        if stranger := next((role for role in self.roles if "unnamed" in role.aliases), None):
            stranger.id, stranger.gender, stranger.aliases = name, gender, set()  # one of the "two friends"
            return stranger
        return self.add_person(name, gender, {"f": 1.68, "m": 1.78}.get(gender, 1.75))

    def _pronoun(self, tokens: list[Token], i: int, last: Mention | None) -> tuple[Role, ...]:
        gender, case = tokens[i].tags["pronoun"].arguments
        people = self._people()
        if gender == "-":
            movers = people or [role for role in reversed(self._recent) if role.is_mobile]
            return tuple(role for role in self.roles if role in movers[:2]) if len(movers) > 1 else ()
        is_object = case == "object" and (tokens[i].text == "him" or tokens[i + 1].has(*BREAKS, "article", "to"))
        if is_object and last and len(people) > 1:
            people = [role for role in people if role not in last.roles]
        # In "Anna lifts her cup" the pronoun means whoever is acting, if that can be.
        acting = [
            role for role in (last.roles if last and not is_object else ()) if role.is_person and role.gender == "-"
        ]
        known = [role for role in people if role.gender == gender]
        unknown = [role for role in people if role.gender == "-"]
        owner = case != "subject" and not is_object and last and not any(t.has("stop") for t in tokens[last.token : i])
        choices = [*acting, *known, *unknown] if owner else [*known, *unknown]
        if not choices:
            animals = [role for role in reversed(self._recent) if role.form in ("animal", "bird", "statue")]
            return (animals[0] if animals else self.add_person({"m": "man", "f": "woman"}[gender], gender),)
        choices[0].gender = gender
        return (choices[0],)

    def _person(self, tokens: list[Token], i: int, last: Mention | None) -> tuple[Role, ...]:
        meaning, before = tokens[i].tags["person"], _adjectives(tokens, i)
        gender, height, *flags = meaning.arguments
        gender = next((token.value("gender") for token in before if token.has("gender")), gender)
        count = _count(tokens, i, "person")
        if count > 1:
            return self._several(count, meaning.lemma, gender=gender, vague=not any(t.has("number") for t in before))
        other = next((token.text for token in before if token.has("other")), None)
        alias = f"{other} {meaning.lemma}" if other else meaning.lemma
        names = {alias, *(token.text for token in before[:1] if token.has("person"))}
        role = _described(tokens, i, last) or next((r for r in self._people() if names & r.aliases), None)
        if role is None and before and before[-1].has("the"):
            role = self._titled
        self._titled = None
        if role is None and meaning.lemma in ("subject", "主体") and self._recent:
            return (next((r for r in reversed(self._recent) if r.is_mobile), self._recent[-1]),)
        is_new = any(token.has("article") for token in before) and gender != "-"
        if role is None and "any" in flags and not is_new:
            fits = [r for r in self._people() if gender in ("-", r.gender) or (r.gender == "-" and not other)]
            role = next(iter(fits[1:] if other else fits), None)
        if role is None:
            role = self.add_person(meaning.lemma, gender, float(height))
        role.aliases |= {alias} if any(meaning.lemma in r.aliases for r in self.roles) else {alias, meaning.lemma}
        role.gender = role.gender if gender == "-" else gender
        if i <= 2 and tokens[i + 1].text in "(:":
            self._titled = role
        role.drives |= "driver" in flags
        return (role,)

    def _several(self, count: int, name: str, gender: str = "-", vague: bool = False) -> tuple[Role, ...]:
        """A group is made of the people already met, and strangers only as needed."""
        people = [role for role in self.roles if role.is_person and (gender == "-" or role.gender in (gender, "-"))]
        if vague and (len(people) > 1 or (people and name == "person")):
            return tuple(people[:count]) if len(people) > 1 else ()
        while len(people) < min(count, _LARGEST_GROUP):
            people.append(self.add_person(name, gender))
            people[-1].aliases.add("unnamed")
        return tuple(people[:count])

    def _thing(self, tokens: list[Token], i: int) -> tuple[Role, ...]:
        meaning, before = tokens[i].tags["thing"], _adjectives(tokens, i)
        form, *size = meaning.arguments
        known = [r for r in self.roles if meaning.line in r.aliases or (form == "statue" == r.form)]
        known = known or [r for r in self.roles if r.form == form and r.id.endswith(meaning.lemma)]
        if tokens[i].has("vehicle"):
            known = known or [role for role in self.roles if role.form in ("bike", "boat", "aircraft")]
        other = any(token.has("other") for token in before)
        count = 2 if other else _count(tokens, i, "thing")
        if count > 1 and form not in _MOBILE:
            return tuple(known[:1])  # "trees" and "cups" are scenery
        scale = next((float(token.value("scale")) for token in before if token.has("scale")), 1.0)
        width, height, depth = map(float, size)
        # A giant frog is the size of a pony, but a giant tower is only tall.
        scale = min(scale, 1.5) if height > 1 else max(scale, 1.3 / height) if scale > 2 else scale
        while len(known) < min(count, _LARGEST_GROUP):
            name = meaning.lemma.removeprefix("a ").removeprefix("the ")
            known.append(self.add(name, form, (width * scale, height * scale, depth * scale)))
            known[-1].aliases |= {meaning.line, name}
        if other or count > 1:
            return (known[1],) if other else tuple(known[:count])
        return (next(role for role in reversed(self._recent) if role in known),)

    def _part(self, tokens: list[Token], i: int, last: Mention | None) -> Mention:
        """A part belongs to whoever was just named, else to the latest subject that has one."""
        part = tokens[i].value("part")
        if tokens[i + 1].text == "of" or (last and i - last.token <= 4 and not tokens[i - 1].has(*BREAKS)):
            owned = last.roles[:1] if last and tokens[i + 1].text != "of" else ()
            if owned and (part in BODY_PARTS or not owned[0].is_person):
                return Mention(i, owned, part)
        has_body = ("person", "animal", "bird", "statue")
        owners = [role for role in reversed(self._recent) if (role.form in has_body) == (part in BODY_PARTS)]
        if part in ("top", "base"):
            owners = [role for role in reversed(self._recent) if not role.is_mobile and role.size[1] > 2]
        elif part not in BODY_PARTS:
            owners = [role for role in owners if role.is_mobile]
        elif not owners and part in ("eyes", "hands") and not tokens[i + 1].has("name", "person"):
            owners = [self.add_person("person")]
        return Mention(i, tuple(owners[:1]), part)


def _adjectives(tokens: list[Token], i: int) -> list[Token]:
    """The words of a noun phrase before its noun, the nearest first."""
    words: list[Token] = []
    for token in reversed(tokens[max(i - 6, 0) : i]):
        if token.has(
            "stop", "of", "to", "and", "while", "then", "go", "pronoun", "possessive", *FRAMING
        ) or token.text in ("in", "with"):
            break
        words.append(token)
        if token.has("article", "the", "number"):
            break
    return words


def _count(tokens: list[Token], i: int, tag: str) -> int:
    near = _adjectives(tokens, i)[: 2 if tokens[i].is_cjk else 5]
    stated = next((float(token.value("number")) for token in near if token.has("number")), None)
    plural = tokens[i].tags[tag].inflected
    return int(min(stated, _LARGEST_GROUP)) if stated and stated > 1 and (plural or tokens[i].is_cjk) else 1 + plural


def _described(tokens: list[Token], i: int, last: Mention | None) -> Role | None:
    """The person in "Anna, a young painter" or "Anna is a young, shy painter"."""
    if last is None or len(last.roles) != 1 or not last.roles[0].is_person or last.part or i - last.token > 9:
        return None
    gap = tokens[last.token + 1 : i]
    linked = len(gap) > 1 and gap[0].text in (",", "is", "(", ":", "是") and gap[1].has("article", "the", "number")
    return (
        last.roles[0]
        if linked and tokens[last.token].has("name") and not any(t.has("stop", "and") for t in gap)
        else None
    )


def _is_modifier(tokens: list[Token], i: int) -> bool:
    """The first noun of "race car driver", "mountain road" or "hero shot"."""
    token, following = tokens[i], tokens[i + 1]
    if token.is_cjk or token.tags["person" if token.has("person") else "thing"].inflected:
        return False
    if following.has("go", "handle", "human", "posture"):
        return False
    if token.has("person"):
        names_camera = following.has("camera", "term", "size") or (following.has("verb") and following.text == "pull")
        return (
            (names_camera and not following.text.endswith(("s", "ing")))
            or following.has("person", "place")
            or (token.has("scale") and following.has("thing"))
        )
    emblem = following.has("part") and following.value("part") not in BODY_PARTS and token.value("thing") == "animal"
    return (
        emblem
        or following.has("person", "thing", "place")
        or (following.has("noun") and not following.tags["noun"].inflected)
    )


def _is_excluded(tokens: list[Token], i: int) -> bool:
    """Not on the stage: "no people", "like a statue"."""
    lead = next((t for t in reversed(tokens[max(i - 3, 0) : i]) if t.tags and not t.has("article", *SOFT)), None)
    return lead is not None and lead.has("like", "not") and not tokens[i].has("name", "pronoun")
