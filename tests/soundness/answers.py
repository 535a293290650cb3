"""Random answers for tools: few values in each run, so that they repeat, and many awkward ones."""

import json
import math
from datetime import date, datetime
from decimal import Decimal

from clauz3 import ToolError
from clauz3._layers.tools import BadAnswer

NUMBERS = [*range(-3, 7), 9, 10, 11, 15, 25, -15, 99, 1000, 2**53 + 1, -(10**20), 10**400]
FLOATS = [0.0, 0.1, 0.25, 0.5, 1.0, 1.5, 2.5, 2.675, 9.96, 10.0, -0.0, -0.5, -1.5, -2.5, 999.5]
FLOATS += [1e16, 5e-324, 1.7e308, -1.7e308]
WORDS = ["", "a", "b", "ab", "A", "aa", "ba", "aabb", "a,b", ",", "a,1", " a ", " ", "a b", "."]
WORDS += ["..", "a.", "1", "12", "-3", " 7", "1_0", "1.5", "nan", "inf", "true", "[1]", "a\n"]
WORDS += ["a\nb", "\x1c", "ss", "ß", "İ", "ﬃ", "\u212a", "²", "٣", "\\u{61}", "\U000e0041", "'"]
_RARER_WORDS = ["sNaN", "1e400", "2.50", "2024-02-29", "2024-03-10T02:30+01:00", "a/b.c", "/a/"]
_RARER_WORDS += [
    "//a/../b",
    "http://u:p@A.b:80/c?d=1#e",
    "http://[",
    "YQ==",
    "%Y",
    "$a",
    "\0",
    "\r",
]
_RARER_WORDS += ["UTC", "&lt;", "%ff", "\ud800", "[a", "12:30", '"a', "{}"]
_AMOUNTS = ["0", "1", "1.0", "2.50", "-0", "0.005", "0.1", "-1.5", "3", "4.999999999999999999"]
_AMOUNTS += ["1e-18", "1e-30", "0.99999999999999999999999999999", "9999999999.999999999999999999"]
_AMOUNTS += ["1e28", "-1e28", "1e1000", "1e-1000", "5.00000000000000000000000000001"]
_DAYS = ["2024-02-28", "2024-02-29", "2024-03-10", "2024-11-03", "2021-01-03", "1999-12-31"]
_DAYS += ["0001-01-01", "9999-12-31", "0999-05-05"]
_CLOCKS = ["00:00", "01:30", "02:30", "06:30", "23:59:59.999999"]
_OFFSETS = ["", "", "+00:00", "+00:00", "-05:00", "+23:59", "+00:00:01.5"]
_SHEETS = ["name,amount\na,1\nb,2\na,3\n", "name,amount\na\n\nb,2,3\n", "name,name\na,b", "", "\n"]
_SHEETS += ['name,amount\n"a\nb",x\n"', "a\rb,1\n", "amount,name\n5,a\n5,a\n"]


class Answers:
    def __init__(self, random, numbers=NUMBERS, words=WORDS, failing=False):
        """If `failing`, some calls raise ToolError."""
        self.random = random
        variety = random.choice([1, 2, 3, 8])
        self.numbers = random.choices(random.choice([numbers[:10], numbers]), k=variety + 1)
        self.words = random.choices(
            random.choice([words[:5], words, words + _RARER_WORDS * 3]), k=variety
        )
        self.words += [random.choice(words) + random.choice(words)] * random.randrange(2)
        self.lengths = random.choice([(0, 1, 2), (1, 2, 3, 4), (3,), (3, 4), (2, 3, 7)])
        self.truth = random.choice([0.2, 0.5, 0.9])
        self.failures = random.choice([0, 0.1, 0.4]) * failing
        self.disorder = random.choice([0, 0, 0.1, 0.4])  # how often JSON is not as expected
        self.amounts = random.choices(random.choice([_AMOUNTS[:9], _AMOUNTS]), k=variety + 1)
        self.days = random.choices(_DAYS, k=variety)
        self.offsets = random.choices(_OFFSETS, k=variety)

    def __call__(self, tool, arguments):
        # A tool that gives something fails less often, or few runs would get to their effects.
        if self.random.random() < self.failures / (4 if tool.read_only else 1):
            raise ToolError("it failed", self.random.choice([None, 404]))
        if tool.id == "lab.document":
            return json.dumps(self.json(self.random.choice(["object", "object", "any"]), nan=True))
        if tool.id == "lab.sheet":
            return self.random.choice(_SHEETS)
        for attempt in range(200):
            try:
                return tool.check_answer(arguments, self.value(tool.returns, attempt > 1))
            except BadAnswer:
                continue
        raise AssertionError(f"found no answer that {tool.name} may give")

    def value(self, kind, modest=False):
        """`modest` values are likelier to meet a postcondition."""
        choice = self.random.choice
        match kind.name:
            case "bool":
                return self.random.random() < self.truth
            case "int":
                return choice((-3, 0, 6) if modest else self.numbers)
            case "float":
                return choice(
                    choice([FLOATS, [float(n) for n in self.numbers if abs(n) < 99]]) or FLOATS
                )
            case "str":
                return choice(self.words)
            case "Decimal":
                return Decimal(choice(self.amounts))
            case "date":
                return date.fromisoformat(choice(self.days))
            case "datetime":
                clock = choice(_CLOCKS) + choice(self.offsets)
                return datetime.fromisoformat(f"{choice(self.days)}T{clock}")
            case "literal" | "enum":
                return choice(kind.values or list(kind.schema))
            case "row":
                fields = kind.schema.__kinds__.items()
                return kind.schema(**{name: self.value(of) for name, of in fields})
            case "list":
                return [
                    self.value(kind.args[0]) for _ in range(3 if modest else choice(self.lengths))
                ]
            case "dict" if kind.args[0].name == "object":
                return self.json("object")
            case "dict":
                return {
                    choice(self.words): self.value(kind.args[0])
                    for _ in range(choice(self.lengths))
                }
            case "union":
                return self.value(choice(kind.args))
            case "object":
                return self.json("any")
        return None

    def json(self, shape, depth=2, nan=False):
        """Mostly in the shape that the grammar expects under each key."""
        choice, chance = self.random.choice, self.random.random

        def child(expected):
            return self.json(
                "any" if chance() < self.disorder else expected, max(depth - 1, 0), nan
            )

        if shape == "any":
            deeper = ["object", "objects", "words", "mixed"] if depth or chance() < 0.3 else []
            shape = choice(["number", "word", "odd", "odd", *deeper])
        match shape:
            case "number":
                return choice(self.numbers)
            case "word":
                return choice(self.words)
            case "odd":
                odd = [None, True, False, 1, 1.0, 0, -0.0, 2.5, 1.7e308, "1", "", [], {}]
                return choice(odd + [math.nan, math.nan, math.inf] * nan)
            case "object":
                fields = _FIELDS | (_NESTED if depth > 1 or (depth and chance() < 0.3) else {})
                return {key: child(of) for key, of in fields.items() if chance() >= self.disorder}
        item = {"objects": "object", "words": "word", "mixed": "odd"}[shape]
        return [child(item) for _ in range(min(choice(self.lengths), 3))]


_FIELDS = {"name": "word", "amount": "number", "a": "odd", "tags": "words"}
_NESTED = {"items": "objects", "owner": "object", "b": "mixed", "next": "odd"}
