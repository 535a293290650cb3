"""Makes up untyped data, JSON text and CSV text of the usage that a program expects."""

import base64
import csv
import io
import json
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

from prover.search.refuting.guessing import Guesser
from prover.search.refuting.matching import matching
from prover.search.refuting.usage import ANY_KEY, ITEM, PARSED, STYLES, Usage, Usages

_DEEPEST = 7
_MOST_VALUES = 4000  # in one run, after which every list is empty, so that paging ends
# Where the calendar is awkward: the turn of a year, a leap day, and changes of the clocks.
_HOURS = ["2024-01-02T09", "2024-12-31T23", "2024-02-29T12", "2025-11-02T04", "2025-10-26T00"]
_AWKWARD_TIMES = [datetime.fromisoformat(each).replace(tzinfo=UTC) for each in _HOURS]


class Inventor:
    """A *plan* gives each usage a seed, which settles the values that it takes in one run."""

    def __init__(self, usages: Usages, guesser: Guesser, plan: dict[object, int]) -> None:
        self.usages, self.guesser, self.plan = usages, guesser, plan
        self._makers: dict[object, Callable[[int], Any]] = {}
        self._made = Counter[object]()

    def random_for(self, key: object) -> Random:
        return Random(self.plan.setdefault(key, self.guesser.random.getrandbits(32)))

    def _next(self, key: object, maker: Callable[[Random], Callable[[int], Any]]) -> Any:
        if key not in self._makers:
            self._makers[key] = maker(self.random_for(key))
        self._made[key] += 1
        return self._makers[key](self._made[key] - 1)

    def text(self, usage: Usage) -> str | None:
        """None if the program seems to take it as plain text."""
        if PARSED in usage.inner:
            return json.dumps(self.value(usage.step(PARSED)))
        if usage.styles - {"text"}:
            return str(self._next(usage, lambda random: self._scalars(usage, random)))
        return self._csv() if self.usages.reads_csv else None

    def _csv(self) -> str:
        row, out = self.usages.csv_row.find(), io.StringIO()
        columns = [key for key in row.inner if type(key) is str] or ["a", "b", "c"]
        rows = [[self.value(row.step(each)) for each in columns] for _ in range(self.length(row))]
        csv.writer(out).writerows([columns, *rows])
        return out.getvalue()

    def length(self, usage: object, depth: int = 0) -> int:
        def lengths(random: Random) -> Callable[[int], int]:
            named = [n + extra for n in self.guesser.named if n <= 200 for extra in (1, 1, 2)]
            long = random.choice([4, 6, 7, 11, *named]) if depth < 3 else 2
            pool = random.choice([[1], [2], [3], [1, 2, 3], [long], [long], [long, 1], [0, 1, 2]])
            pages = random.choice([2, 3, 12, 100]) if depth < 2 else 10**6
            return lambda turn: random.choice(pool) if turn < pages else 0

        size: int = self._next((usage, ITEM), lengths)
        return size if self._made.total() < _MOST_VALUES else 0

    def value(self, usage: Usage, depth: int = 0, as_dict: bool = False) -> Any:
        keys = usage.keys()
        if depth > _DEEPEST:
            return None
        if keys or as_dict or ANY_KEY in usage.inner:
            extra = self.guesser.words[:12] if ANY_KEY in usage.inner else []
            made = {key: self.value(usage.step(ANY_KEY), depth + 1) for key in extra}
            present = (key for key in keys if self._is_present(usage, key))
            return made | {key: self.value(usage.step(key), depth + 1) for key in present}
        if usage.is_list:
            return [
                self.value(usage.step(ITEM), depth + 1) for _ in range(self.length(usage, depth))
            ]
        if PARSED in usage.inner:
            return json.dumps(self.value(usage.step(PARSED), depth + 1))
        return self._next(usage, lambda random: self._scalars(usage, random))

    def _is_present(self, usage: Usage, key: str) -> bool:
        def presence(random: Random) -> Callable[[int], bool]:
            chance = random.choice([1] * (10 if key in self.usages.optional else 60) + [0.5, 0])
            return lambda _: random.random() < chance

        return bool(self._next((usage, key), presence))

    def _scalars(self, usage: Usage, random: Random) -> Callable[[int], Any]:
        """A few values that repeat and collide, or else values that all differ."""
        style = next((each for each in STYLES if each in usage.styles), None)
        pool = [self._scalar(usage, style, random) for _ in range(random.choice([1, 1, 2, 3]))]
        chance = 0.15 if usage.words else 0.45
        if style in ("text", "int", "whole", None) and random.random() < chance:
            return lambda turn: _numbered(random.choice(pool), turn)
        if style in ("text", "whole", None) and random.random() < 0.4:
            pool += [_twin(each, random) for each in pool]
        return lambda turn: random.choice(pool) if turn >= len(pool) else pool[turn]

    def _scalar(self, usage: Usage, style: str | None, random: Random) -> Any:
        guesser, choose = self.guesser, random.choice
        when = choose([*_AWKWARD_TIMES, *[datetime.now(UTC).replace(microsecond=0)] * 4])
        when += timedelta(
            days=choose([0, 0, 0, 1, -1, choose(guesser.numbers) % 4000 * choose([1, -1])])
        )
        match style:
            case "date":
                return when.date().isoformat()
            case "datetime":
                return when.isoformat()
            case "formatted time":
                return when.strftime(choose(usage.formats or ["%Y-%m-%d"]))
            case "timestamp":
                return int(when.timestamp())
            case "base64":
                return base64.b64encode(guesser.text(random).encode()).decode()
            case "whole" | "int" | "number":
                number = choose(choose([guesser.numbers, usage.numbers or guesser.named or [1]]))
                number += choose([0, 0, 0, 0.5]) * (style == "number")
                number = int(number) if number == int(number) else number
                return str(number) if "text" in usage.styles and style != "int" else number
        if usage.regexes and random.random() < 0.7:
            before, after = (
                choose(["", "", choose(guesser.words or [""]), " a", ".b"]) for _ in "ab"
            )
            return before + matching(choose(usage.regexes), random) + after
        if usage.words and random.random() < 0.75:
            return choose(list(usage.words))
        if usage.patterns and random.random() < 0.85:
            return _fitting(usage, guesser.text(random) if random.random() < 0.4 else "a", random)
        if style is None:
            return choose(
                [None, False, 0, True, True, 1, choose(guesser.numbers), guesser.text(random)]
            )
        return guesser.text(random)


def _numbered(model: Any, turn: int) -> Any:
    if type(model) is str:
        middle = len(model) // 2 if "@" not in model else model.index("@")
        return model[:middle] + str(turn) + model[middle:] if turn else model
    return model + turn if type(model) is int else model


def _twin(value: Any, random: Random) -> Any:
    """Another value, which tidying or converting may make the same."""
    if type(value) is not str:
        return str(value) if type(value) is int else value
    return random.choice([value.swapcase(), value.title(), f" {value}", f"{value} ", f"{value}."])


def _fitting(usage: Usage, middle: str, random: Random) -> str:
    """Text that passes some of the tests that the program makes of it."""
    chosen = [each for each in usage.patterns if random.random() < 0.6]
    start, end = (
        max((pattern for name, pattern in chosen if name == edge), key=len, default="")
        for edge in ("starts", "ends")
    )
    inside = [pattern for name, pattern in chosen if name == "has" and random.random() < 0.6]
    return start + middle + "".join(each + "b" for each in inside) + end
