"""Makes up text that a regular expression is likely to match."""

from random import Random
from re import _parser  # type: ignore[attr-defined]
from typing import Any

_CATEGORIES = {"CATEGORY_DIGIT": "0123456789", "CATEGORY_SPACE": " ", "CATEGORY_NOT_WORD": "-."}


def matching(pattern: str, random: Random) -> str:
    def spell(parts: Any) -> str:
        return "".join(spell_part(str(op), arg) for op, arg in parts)

    def spell_part(op: str, arg: Any) -> str:
        match op:
            case "LITERAL":
                return chr(arg)
            case "RANGE":
                return chr(random.randint(*arg))
            case "CATEGORY":
                return random.choice(_CATEGORIES.get(str(arg), "ab"))
            case "IN":
                return "a" if str(arg[0][0]) == "NEGATE" else spell([random.choice(arg)])
            case "MAX_REPEAT" | "MIN_REPEAT":
                times = min(arg[0] + random.choice([0, 0, 1, 2]), arg[1], 200)
                return "".join(spell(arg[2]) for _ in range(times))
            case "SUBPATTERN":
                return spell(arg[3])
            case "BRANCH":
                return spell(random.choice(arg[1]))
        return "a" * (op in ("ANY", "NOT_LITERAL"))

    try:
        return spell(_parser.parse(pattern))
    except (ValueError, _parser.error):
        return pattern
