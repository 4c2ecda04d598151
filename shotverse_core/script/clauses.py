"""Who acts in the clause being read: the camera, someone else, or nobody yet."""

from typing import Literal

from .tokens import Token

NOUNS = ("person", "thing", "noun", "name", "group", "pronoun", "part")
BREAKS = ("stop", "comma", "then", "while", "and", "after", "relative", "or", "cut", "quote")
SOFT = ("filler", "pace", "amount", "throughout")
FRAMING = ("size", "angle", "view", "coverage", "lens", "dutch", "shake", "hold", "camera")
VERBS = ("jargon", "term", "verb")

Agent = Literal["camera", "other"] | None


class Clauses:
    """Fed the tokens in order. `agent` acts now; `main` acts again once a side clause ends."""

    def __init__(self, tokens: list[Token], about_camera: bool) -> None:
        self.tokens, self.exact = tokens, about_camera
        self._resting: Agent = "camera" if about_camera else None
        self.agent: Agent = self._resting
        self.main: Agent = self._resting
        self.camera_known = about_camera
        self.camera_terms = False  # this sentence has used some
        self.shadowed = False  # a noun has come since the clause began, and may own the next verb
        self.direct = False  # nothing but unknown words since the camera was named
        self._opener: Token | None = None
        self._fresh = True
        self._after_object = False

    def read(self, i: int) -> None:
        """Take in a token that gave no direction."""
        token, side_clause = self.tokens[i], self._opened_by("while", "after")
        if token.has(*BREAKS):
            self._open(token)
        elif (
            is_camera(token)
            or (token.has("camera") and self._fresh and self._leads(i))
            or (token.has("it") and self._fresh and self.camera_known and not (side_clause and self._after_object))
        ):
            self._name_camera()
        elif token.has(*NOUNS, "it") or (token.has("the") and self._starts_noun(i)):
            if self.agent is None or (self._fresh and not self._opened_by("comma", "and", "or")):
                self.agent = "other"
                self.main = self.main or (None if side_clause else "other")
            self._after_object = token.has("thing", "noun") or (self._after_object and token.has("the"))
            self.shadowed, self.direct, self._fresh = True, False, False
        elif not token.has(*SOFT, "article", "the"):
            self._fresh = self._fresh and self.tokens[i + 1].has("camera") and not token.text.endswith("ing")

    def camera_acted(self) -> None:
        self.agent = "camera"
        self.main = self.main or "camera"
        self.camera_known = self.camera_terms = True
        self.shadowed = self.direct = self._fresh = self._after_object = False

    def lead(self, i: int, *also_soft: str) -> Token | None:
        """The word that governs token `i`, or None at the start of a clause."""
        for token in reversed(self.tokens[max(i - 12, 0) : i]):
            if token.has(*BREAKS):
                return None
            if not token.has(*SOFT, "direction", *also_soft):
                return token
        return None

    def owns_verb(self, i: int, tag: str, directed: bool) -> bool:
        """Is the verb at `i` the camera's? `directed` says that a direction goes with it."""
        token, lead = self.tokens[i], self.lead(i, "to", "not")
        if not directed and self._is_a_noun(i, lead):
            return False
        owner = lead if lead and not lead.has(*FRAMING) and (lead.has(*NOUNS, "it") or _looks_plural(lead)) else None
        if owner is None and is_camera(self.tokens[i + 1]):
            return True
        if tag == "term" and self.tokens[i + 1].text in ("move", "movement", "shot"):
            return True
        if tag == "jargon":
            return self._owns_jargon(i, owner, directed)
        inflected = token.tags[tag].inflected or token.is_cjk
        infinitive = self.tokens[i - 1].has("to")
        if self.agent == "camera" and not self.shadowed:
            following = self.tokens[i + 1]
            adjective = (
                token.text.endswith("ing") and not directed and (following.has("noun") or _looks_plural(following))
            )
            return self.direct or not inflected or (not adjective and (lead is None or bool(lead.tags)))
        if self.agent == "camera" and infinitive:
            return token.value(tag) == "follow"
        beside = (lead, self.tokens[i + 1])
        if self.agent is None and not owner and any(t and t.has(*FRAMING, "jargon") for t in beside):
            return True  # "a drone shot rising", "descending aerial shot"
        if owner or infinitive or not (directed or (tag == "term" and self._stands_alone(i))):
            return False
        if inflected:
            return self.agent is None and (lead is None or bool(lead.tags))
        if self.agent != "other":
            return True
        # "A woman, push in" directs the camera; "they open the door and push in" does not.
        return tag == "term" if lead else self._starts_item()

    def owns_word(self, i: int, tag: str) -> bool:
        """Does an everyday word such as "wide" or "still" describe the camera here?"""
        token, following = self.tokens[i], self.tokens[i + 1]
        lead = self.lead(i, "to", "article", "not", "number")
        if tag in ("hold", "shake") and self.agent == "camera" and not self.shadowed:
            describes_a_thing = following.has(*NOUNS) or (tag == "hold" and not following.tags)
            return self.direct or ((lead is None or bool(lead.tags)) and not describes_a_thing)
        if tag in ("view", "angle", "shake") and (self.agent == "camera" or self.camera_terms):
            return tag == "view" or lead is None or not lead.has(*NOUNS) or token.text.startswith("from")
        if token.text == "'s shoulder":
            return any(before.text == "over" for before in self.tokens[max(i - 4, 0) : i])
        if tag == "size" and following.has("size"):
            return False
        if tag == "size" and self.tokens[i - 1].has("to", "article") and self.agent == "camera":
            return following.has(*BREAKS, "camera")
        opens = lead.has(*FRAMING) if lead else self._starts_item() and not token.tags[tag].inflected
        return opens and following.has("stop", "comma", "of", "to", "amount", *FRAMING, "jargon", "term")

    def _owns_jargon(self, i: int, owner: Token | None, directed: bool) -> bool:
        token = self.tokens[i]
        if token.is_cjk or " " in token.text:
            return True
        if owner and token.tags["jargon"].inflected and not self.direct:
            return directed and not owner.has("person", "name", "pronoun", "thing")
        if token.has(*NOUNS):
            return directed or self.direct or self.tokens[i - 1].has("pace", "direction") or self.exact
        return directed or self.agent == "camera" or (owner is None and self._stands_alone(i))

    def _open(self, token: Token) -> None:
        if token.has("stop", "cut"):
            self.agent = self.main = self._resting
            self.camera_terms = self._after_object = False
        elif token.has("comma", "then"):
            self.agent, self._after_object = self.main, False
        elif token.has("relative") and self.shadowed:
            self.agent = "other"
        if not (self._fresh and self._opened_by("stop") and token.has("comma", "then")):
            self._opener = token
        self.shadowed, self.direct, self._fresh = False, self.direct and token.text == ":", True

    def _name_camera(self) -> None:
        self.camera_acted()
        self.main, self.direct = "camera", True

    def _leads(self, i: int) -> bool:
        """A word like "view" is the camera when a verb follows it, and not in "a view of the sea"."""
        described = self.tokens[i + 1].has("of", *NOUNS) or self.tokens[i - 1].has("article")
        return not described or self.tokens[i].text == "drone"

    def _starts_noun(self, i: int) -> bool:
        ahead = self.tokens[i + 1 : i + 3]
        return not ahead[0].has("direction", *SOFT) and not any(token.has("camera") for token in ahead)

    def _opened_by(self, *tags: str) -> bool:
        return self._opener is not None and self._opener.has(*tags)

    def _starts_item(self) -> bool:
        return self._opener is None or self._opened_by("stop", "comma", "cut")

    def _is_a_noun(self, i: int, lead: Token | None) -> bool:
        """As in "the track" or "her movement"."""
        token = self.tokens[i]
        plain = " " not in token.text and not token.is_cjk and not self.tokens[i - 1].has(*SOFT, "direction")
        determined = lead is not None and lead.has("article", "the", "possessive")
        return (
            plain
            and determined
            and not self.tokens[i + 1].has("around", "camera")
            and self.tokens[i + 1].text != "move"
        )

    def _stands_alone(self, i: int) -> bool:
        """Shot-list style, as in "slow orbit" or "pan across the room"."""
        lead = self.lead(i, "to", "not")
        if lead is None or lead.has(*FRAMING) or self.tokens[i - 1].has("pace", "amount", "direction"):
            return True
        return self.tokens[i + 1].has("around", "camera")


def is_camera(token: Token) -> bool:
    return token.has("camera") and not token.tags["camera"].weak


def _looks_plural(token: Token) -> bool:
    return not token.tags and token.text.endswith("s") and not token.text.endswith(("ss", "us"))
