"""Two more ways of making cases for the second property, where one operation is not enough."""

import re
from textwrap import indent

from tests.soundness import cpython, operations
from tests.soundness.grammar.templates import lines
from tests.soundness.programs import Case
from tests.soundness.source import program
from tests.soundness.writer import Place

_LITERAL = re.compile(
    r"(?<![\w.'#$@&])\d+(?![\w.])|'[^'\\]*'|\bTrue\b|\bFalse\b|#(?:int|n|str|word)\b"
)
_TRIES = 12
_EXPRESSIONS = [
    each.removeprefix("result = ")
    for each in (*operations.OPERATIONS, *operations.CALLS)
    if each.startswith("result = ")
]
WITH_A_CONSTANT = [each for each in _EXPRESSIONS if _LITERAL.search(each) and "&" not in each]

_COLLECTION = re.compile(r"(?<=[( ])\$(?:ints|strs|sample)(?=[,)])")
CONSUMERS = [each for each in _EXPRESSIONS if _COLLECTION.search(each)]
_ITEMS = [
    lines("10**400 ; 0.5 ; 1 ; True ; Decimal(1) ; 10**400 ; 0.5"),
    lines("$int ; $str ; None ; [] ; ($str, $int) ; 0.5 ; 10**400"),
]


def _another(literal, writer):
    if literal.isdigit():
        return str(int(literal) + writer.pick([1, 1, -1, 2]))
    if literal in ("True", "False"):
        return str(literal == "False")
    return literal if literal[0] == "#" else writer.pick(["'a'", "'b'", "','", "''"])


def twins(choices, templates=WITH_A_CONSTANT):
    """Two calls that differ in one constant, and were seen to differ in their results."""
    writer = operations.OneOperation(choices)
    template = writer.pick(templates)
    place = writer.pick(list(_LITERAL.finditer(template)))
    for _ in range(_TRIES):
        writer.opening, writer.outermost = [], []
        both = f"{template[: place.start()]}\x01{template[place.end() :]}"
        text = writer.fill(both, Place(depth=0))[0]
        one, other = (
            text.replace("\x01", writer.fill(each, Place(depth=0))[0])
            for each in (place[0], _another(place[0], writer))
        )
        body = "\n".join([*writer.opening, f"if ({one}) != ({other}):\n    reached()"])
        try:
            compiled = cpython.Compiled(program(body))
        except SyntaxError:  # a quote within an f-string
            return None
        for run in (compiled.run(f"{body!a}{number}") for number in range(_TRIES)):
            if run.made("reached"):
                return Case(body, "never_reached()", [run], further_runs=0)
    return None


def consumer(choices, templates=CONSUMERS):
    """A function that takes items from a generator, which notes how far it was let go."""
    writer = operations.OneOperation(choices)
    call, items = _COLLECTION.sub("source()", writer.pick(templates), count=1), writer.pick(_ITEMS)
    steps = "\n".join(f"steps[0] = {n}\nyield {writer.pick(items)}" for n in (1, 2, 3))
    template = (
        f"steps = [0]\ndef source():\n{indent(steps, '    ')}\n    steps[0] = 4\n"
        f"try:\n    {call}\nexcept Exception:\n    pass"
    )
    code = writer.fill(template, Place(depth=0))[0]
    seen, opening = [], "\n".join(writer.opening)
    seed = ascii(opening + code)
    cpython.Compiled(program(f"{opening}\n{code}\nsee(steps[0])")).run(seed, see=seen.append)
    if not seen:
        return None
    body = f"{opening}\n{code}\nif steps[0] == {seen[0]}:\n    reached()"
    witness = cpython.Compiled(program(body)).run(seed)
    return Case(body, "never_reached()", [witness], further_runs=0)
