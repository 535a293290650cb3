"""The second property: each builtin, method and operator can do what it does on CPython.

Known operands would simply be folded, so these come from tools and are pinned by `if` tests. The
program then makes a note if the result is the one that CPython gave, and promises to make none.
"""

import copy
import math
from dataclasses import replace
from random import Random
from textwrap import indent

from hypothesis import assume
from hypothesis import strategies as st

from clauz3 import Row
from tests.soundness import cpython
from tests.soundness.answers import WORDS, Answers
from tests.soundness.expressions import EXPRESSIONS, SOURCES
from tests.soundness.programs import Case
from tests.soundness.statements import CHANGES
from tests.soundness.writer import Place, Writer

OPERATIONS = [
    *dict.fromkeys(f"result = {each}" for group in EXPRESSIONS.values() for each in group),
    *dict.fromkeys(CHANGES),
]
# Collections are modelled in one way when their length is known, and in another when it is not.
_SYMBOLIC = {kind: sources[:1] for kind, sources in SOURCES.items()} | {
    "ints": ["numbers()", "[number(), number(), number()]", "[number(), *numbers()]"],
    "strs": ["names()", "[text(), text()]"],
    "rows": ["items()", "[item(), item()]"],
    "set": ["set(names())", "{text(), text()}"],
    "dict": ["table()", "{text(): number(), text(): number()}"],
}


class _OneOperation(Writer):
    sources = _SYMBOLIC

    def expression(self, kind, place):
        if place.variables:  # the body of a lambda or a comprehension
            return super().expression(kind, replace(place, depth=min(place.depth, 1)))
        if self.pick([False, False, False, True]):
            return super().expression(kind, replace(place, depth=0))
        return self.declare(kind, to_read=True)


@st.composite
def cases(draw, operations=OPERATIONS):
    writer = _OneOperation(draw)
    operation, _ = writer.fill(writer.pick(operations), Place(depth=1))
    opening, seed = "\n".join(writer.opening), writer.pick(range(2**16))
    random, seen = Random(f"{seed}{operation}"), []

    def run(body):
        answers = Answers(Random(f"{seed}{opening}{operation}"))
        return cpython.execute(cpython.compiled(body), answers, see=seen.append, copy=copy.deepcopy)

    first = run(f"{opening}\nsee(copy(locals()))\n{operation}\nsee(locals())")
    assume(not first.cut_short)
    if not first.error:
        after = {"result": seen[1]["result"]} if "result" in seen[1] else seen[1]
        outcome = f"{operation}\nif {_all_of(after, random)}:\n    note('reached')"
    elif random.random() < 0.5:
        error = type(first.error).__name__.replace("JSON", "json.JSON")
        outcome = f"try:\n    {operation}\nexcept {error}:\n    note('reached')"
        outcome += "\nexcept Exception:\n    pass"
    else:
        outcome = operation
    body = f"{opening}\nif {_all_of(seen[0], random)}:\n{indent(outcome, '    ')}"
    if not first.error:  # so that no other error can be what stops a false proof
        body = f"try:\n{indent(body, '    ')}\nexcept Exception:\n    pass"
    witness = run(body)
    assert witness.error or witness.arguments("note"), body
    return Case(body, ["notes_at_most(0)"], [witness], seed, further_runs=0)


def _all_of(variables, random):
    tests = [test for name, value in variables.items() for test in _pins(name, value, random)]
    return " and ".join(tests) or "True"


def _pins(name, value, random):
    """Tests that are true of the value: mostly enough to fix it, sometimes only a few."""
    exact = random.random() < 0.7
    match value:
        case None | bool():
            return [f"{name} is {value}"]
        case float() if not math.isfinite(value):
            return [f"not math.isfinite({name})"]
        case int() | float():
            forms = ["{0} == {1}", "{1} <= {0} <= {1}"] if exact else ["{0} <= {1}", "{0} >= {1}"]
            return [random.choice(forms).format(name, repr(value))]
        case str():
            tests = random.sample(_true_of_text(name, value, random), random.choice([1, 2, 4]))
            return tests + [f"{name} == {value!r}"] * (exact and value < "\U00030000")
        case Row():
            fields = random.sample(sorted(vars(value)), 5 if exact else 1)
            return [t for f in fields for t in _pins(f"{name}.{f}", getattr(value, f), random)]
    keys = sorted(value) if isinstance(value, set | dict) else range(len(value))
    tests = [f"len({name}) == {len(value)}"] * (exact or isinstance(value, list | tuple))
    for key in keys[:4] if exact else keys[-1:]:
        tests += [f"{key!r} in {name}"] * isinstance(value, set | dict)
        tests += [] if isinstance(value, set) else _pins(f"{name}[{key!r}]", value[key], random)
    return tests


def _true_of_text(name, value, random):
    cut = random.randrange(len(value) + 1)
    parts = [value[:2], value[-2:], value[cut : cut + 1], value[cut : cut + 2]]
    tests = [f"len({name}) == {len(value)}"] * 4
    for part in [*parts, *random.sample(WORDS, 2), *(each.swapcase() for each in parts[:1])]:
        for test, holds in (
            (f"{part!r} in {name}", part in value),
            (f"{name}.startswith({part!r})", value.startswith(part)),
            (f"{name}.endswith({part!r})", value.endswith(part)),
        ):
            tests += [test if holds else f"not {test}"] * ("" < part < "\U00030000")
    return tests
