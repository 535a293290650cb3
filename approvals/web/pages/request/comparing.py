"""Compares sequences as `difflib` does, within an allowance of work.

`difflib` takes up to cubic time, and an agent chooses both sequences.
"""

from collections.abc import Hashable, Sequence
from difflib import Match, SequenceMatcher
from itertools import accumulate
from typing import Any

MOST_STEPS = 1_000_000


class Allowance:
    """The steps that are left, for any number of comparisons to share."""

    def __init__(self) -> None:
        self.steps = MOST_STEPS


class Comparison(SequenceMatcher[Any]):
    """A stretch that it cannot afford to search counts as replaced, apart from its alike ends.

    So it may show more as changed than has changed, and never less.
    """

    b2j: dict[Hashable, list[int]]  # difflib's: the places in `b` that it tries for an item
    a: Sequence[Hashable]
    b: Sequence[Hashable]

    def __init__(
        self, old: Sequence[Hashable], new: Sequence[Hashable], allowance: Allowance
    ) -> None:
        super().__init__(None, old, new)
        self._allowance = allowance
        self._steps_before = [0, *accumulate(1 + len(self.b2j.get(each, ())) for each in old)]

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        ahi, bhi = len(self.a) if ahi is None else ahi, len(self.b) if bhi is None else bhi
        steps = self._steps_before[ahi] - self._steps_before[alo]
        if steps <= self._allowance.steps:
            self._allowance.steps -= steps
            return super().find_longest_match(alo, ahi, blo, bhi)
        most = min(ahi - alo, bhi - blo)
        if head := next((n for n in range(most) if self.a[alo + n] != self.b[blo + n]), most):
            return Match(alo, blo, head)
        tail = next((n for n in range(most) if self.a[ahi - 1 - n] != self.b[bhi - 1 - n]), most)
        return Match(ahi - tail, bhi - tail, tail)
