"""Which token comes next, so that any sampled sequence has the asked shots and lengths."""

from collections.abc import Sequence

from .tokenizer import KEY, LAST_TIME, OPENING, most_keys, pages

SLOTS = OPENING + KEY


def slot_of(position: int) -> int:
    """What the token at this position of a shot stands for."""
    return position if position < OPENING else OPENING + (position - OPENING) % KEY


def fewest_tokens(lengths: Sequence[int]) -> int:
    return sum(OPENING + KEY * pages(frames) for frames in lengths)


class Cursor:
    """One sequence as it is decoded. It ends within `budget` tokens."""

    def __init__(self, lengths: Sequence[int], budget: int) -> None:
        self.lengths, self.shots = lengths, [list[int]() for _ in lengths]
        self.shot, self.done = 0, False
        self._spare_keys = (budget - fewest_tokens(lengths)) // KEY

    @property
    def slot(self) -> int:
        return slot_of(len(self.shots[self.shot]))

    @property
    def least(self) -> int:
        """The lowest bin that may come next. Only times are bound: they rise until one ends the page."""
        if self.slot != OPENING:
            return 0
        times = self.shots[self.shot][OPENING::KEY]
        if not self._spare_keys or len(times) + 1 >= most_keys(self.lengths[self.shot]):
            return LAST_TIME
        return times[-1] % LAST_TIME + 1 if times else 1

    def add(self, token: int) -> None:
        if self.done:
            return
        tokens = self.shots[self.shot]
        self._spare_keys -= self.slot == OPENING and token != LAST_TIME
        tokens.append(token)
        if self.slot == OPENING and tokens[OPENING::KEY].count(LAST_TIME) == pages(self.lengths[self.shot]):
            self.done = self.shot == len(self.lengths) - 1
            self.shot += not self.done
