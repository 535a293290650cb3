"""Makes up answers from the program's own constants, where bugs tend to lie."""

import ast
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from random import Random
from typing import Any

from clauz3._types.kinds import Kind, kind_of
from clauz3._types.rows import Row

_AWKWARD = ["", " ", "a", "a.", "..", "../a", "a@example.com", "b@example.org", "0", "7", "1.5"]
_AWKWARD += ["\u00b2", "\u00df", "a b", "a,1", "[]", "{}", "null", "nan"]
_LONGEST_LIST = 600


class Guesser:
    def __init__(self, trees: Iterable[ast.AST], hints: list[Any]) -> None:
        self.random = Random(0)
        found = [*hints, *(value for tree in trees for value in _constants(tree))]
        numbers = sorted({int(n) for n in found if type(n) in (int, float) and abs(n) < 10**12})
        self.named = [n for n in numbers if n > 0]
        self.numbers = [0, 1, 2, -1, 3] + [n + step for n in numbers for step in (-1, 0, 1)]
        self.numbers += [each for n in self.named for each in (n * 2 // 3, -n // 4, n * 2)]
        self.numbers += [a // b for a in self.named[-4:] for b in self.named[-6:] if a > b > 1]
        self.words = list(
            dict.fromkeys(each for each in found if type(each) is str and len(each) < 300)
        )
        self.start_trial()

    def start_trial(self) -> None:
        """Each trial draws on just a few values, so that they repeat and collide."""
        pick = self.random.randint
        self._texts = [self.text(self.random) for _ in range(pick(1, 4))]
        self._texts += [each[:1].swapcase() + each[1:] for each in self._texts if pick(0, 2) == 0]
        self._numbers = self.random.choices(self.numbers, k=pick(2, 8))

    def text(self, random: Random) -> str:
        choose, words = random.choice, self.words or _AWKWARD
        word, other, odd = choose(words), choose(words), choose(_AWKWARD)
        long = "x" * min(choose(self.named or [9]) + choose((0, 1)), 20_000)
        simple = (word, word, odd, odd)
        joined = (odd + word, word + odd, word + other, f"{word}a{other}.x")
        numeric = (str(choose(self.numbers)), f"{word},{choose(self.numbers)}")
        return choose((*simple, *joined, long, "a@example.com", *numeric))

    def guess(self, kind: Kind, schema: Any = None, whole_text: bool = True) -> Any:
        choose = self.random.choice
        match kind.name:
            case "bool":
                return self.random.random() < 0.7
            case "int":
                return choose(self._numbers)
            case "float":
                return choose(self._numbers) + choose((0.0, 0.5, -0.5, 0.25))
            case "str":
                if whole_text and self.random.random() < 0.15:
                    model = choose(self._texts)
                    return "\n".join(_variant(model, n) for n in range(self._length()))
                lines = choose((1, 1, 2, 3)) if whole_text else 1
                return "\n".join(choose(self._texts) for _ in range(lines))
            case "row" if row := kind.schema or schema:
                return row(**{n: self.guess(of, None, False) for n, of in row.__kinds__.items()})
            case "Decimal":
                return Decimal(choose(self._numbers)) + choose(
                    (0, 0, Decimal("0.01"), Decimal("-0.5"))
                )
            case "date":
                return date.today() + timedelta(choose(self._numbers) % 4000 * choose((1, -1)))
            case "datetime":
                return datetime.now(UTC) + timedelta(choose(self._numbers) % 4000 * choose((1, -1)))
            case "literal" | "enum":
                return choose(kind.values or list(kind.schema))
            case "list":
                return self._list(kind.args[0], schema)
            case "dict":
                return {
                    choose(self._texts): self.guess(kind.args[0], schema)
                    for _ in range(choose((0, 1, 2)))
                }
            case "union":
                return self.guess(choose(kind.args), schema)
            case "object":
                return self.guess(kind_of(choose((int, str, None, bool))))
        return None

    def _length(self) -> int:
        named = [n + extra for n in self.named if n <= _LONGEST_LIST for extra in (0, 1, 2)]
        return self.random.choice([7, 11, *named])

    def _list(self, kind: Kind, schema: Any) -> list[Any]:
        if self.random.random() < 0.75:
            length = self.random.choice((0, 1, 1, 2, 2, 3, 3, 4))
            return [self.guess(kind, schema, False) for _ in range(length)]
        model, varied = self.guess(kind, schema, False), self.random.random() < 0.7
        return [_variant(model, n * varied) for n in range(self._length())]


def _variant(model: Any, number: int) -> Any:
    """Like the model, but different from its other variants."""
    if not number or type(model) in (bool, float) or model is None:
        return model
    if type(model) is str:
        return f"{number}{model}"
    if isinstance(model, Row):
        fixed = [name for name, kind in model.__kinds__.items() if "Literal" in str(kind)]
        fields = vars(model).items()
        return type(model)(**{n: v if n in fixed else _variant(v, number) for n, v in fields})
    return model + number if type(model) is int else model


def _constants(tree: ast.AST) -> Iterable[Any]:
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return [node.value for node in nodes if id(node) not in docstrings]
