"""Lays out a budget's bar chart in percentages, so it fits any width without scaling its text."""

from collections.abc import Sequence
from dataclasses import dataclass

from approvals.governance.budgets.usage import Use
from approvals.models.budgets import BOUNDLESS

_HEADROOM = 1.15  # leaves room for the cap's label; only an unlimited reservation fills it
_FILLED = 0.8  # how much of its slot's width a bar fills
_THINNEST = 1.0  # the least height, so that a small amount is still visible


@dataclass(frozen=True)
class Box:
    kind: str  # settled or reserved
    use: Use
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Chart:
    agent: str
    uses: Sequence[Use]
    boxes: list[Box]
    cap_y: float

    @property
    def now(self) -> Use:
        return self.uses[-1]

    @property
    def peak(self) -> int:
        return max(each.used for each in self.uses)


def draw(agent: str, uses: Sequence[Use]) -> Chart:
    cap = uses[-1].cap
    finite = (n for each in uses for n in (each.settled, each.used) if n < BOUNDLESS)
    scale = 100 / (max(1, cap, *finite) * _HEADROOM)
    share, boxes = 100 / len(uses), []
    for index, use in enumerate(uses):
        x, y = share * (index + (1 - _FILLED) / 2), 100.0
        for kind, amount in (("settled", use.settled), ("reserved", use.reserved)):
            if amount:
                height = y if amount >= BOUNDLESS else min(y, max(_THINNEST, amount * scale))
                y -= height
                boxes.append(Box(kind, use, x, y, share * _FILLED, height))
    return Chart(agent, uses, boxes, 100 - cap * scale)
