"""The second property: the prover never denies that code can do what it was seen to do.

Known operands would simply be folded, so these come from tools and are pinned by `if` tests. The
program calls `reached` if the outcome is the one that CPython gave, and promises never to call it.
"""

from dataclasses import replace
from random import Random
from textwrap import indent

from prover.python.library import BUILTINS, MODULES
from tests.soundness import cpython
from tests.soundness.grammar import library
from tests.soundness.grammar.themes import SOURCES, THEMES
from tests.soundness.pins import pins
from tests.soundness.programs import Case
from tests.soundness.source import program
from tests.soundness.writer import MARK, Place, Writer

_MOST_PINS = 24
OPERATIONS = list(
    dict.fromkeys(
        each
        for theme in THEMES
        if theme is not library.LIBRARY
        for each in (
            *(f"result = {e}" for group in theme.expressions.values() for e in group),
            *theme.changes,
            *theme.effects,
        )
    )
)
CALLS = [f"result = {each}" for group in library.CALLS.values() for each in group]
# Collections are modelled in one way when their length is known, and in another when it is not.
_SYMBOLIC = SOURCES | {
    **{kind: SOURCES[kind][:1] for kind in ("int", "float", "str", "bool", "opt", "tally")},
    "ints": ["numbers()", "[number(), number(), number()]", "[number(), *numbers()]"],
    "strs": ["names()", "[text(), text()]"],
    "rows": ["items()", "[item(), item()]"],
    "set": ["set(names())", "{text(), text()}"],
    "dict": ["table()", "{text(): number(), text(): number()}"],
}
_ERRORS = {
    value: f"{module}.{name}".removeprefix(".")
    for module, members in (*MODULES.items(), ("", BUILTINS))
    for name, value in members.items()
    if isinstance(value, type) and issubclass(value, BaseException)
}


class OneOperation(Writer):
    sources = _SYMBOLIC

    def expression(self, kind, place):
        if place.variables or kind not in SOURCES:  # as in the body of a lambda
            return super().expression(kind, replace(place, depth=min(place.depth, 1)))
        if self.pick([False, False, False, True]):
            return super().expression(kind, replace(place, depth=0))
        return self.declare(kind, to_read=True)


def operation(choices, templates=OPERATIONS):
    writer = OneOperation(choices)
    return _case(writer, writer.fill(writer.pick(templates), Place(depth=1))[0])


def call(choices, templates=CALLS):
    """Of the library. Half the time, an argument is one that the function was not meant for."""
    writer = OneOperation(choices)
    template = writer.pick(templates)
    for _ in range(writer.pick([0, 0, 1, 2])):
        if holes := list(MARK.finditer(template, template.find("(") + 1)):
            hole = writer.pick(holes)
            if hole[1] in ("$", "#") and hole[2] != "unit":  # which is a keyword
                template = f"{template[: hole.start()]}($odd){template[hole.end() :]}"
    text = writer.fill(template, Place(depth=1))[0]
    return _case(writer, text + writer.pick(["", "", "", "\nsend(result)"]))


def passage(choices, themes=THEMES):
    """A few statements, which may share variables and so alias one another."""
    writer = Writer(choices, themes)
    groups = ["declarations", "changes", "changes", "changes", None]
    chosen = [writer.pick(groups) for _ in range(writer.pick([2, 3, 4]))]
    return _case(writer, writer.block(Place(depth=1, nesting=writer.pick([0, 1])), 0, chosen))


def _handlers(kind, random):
    """Often, one that must let the error pass comes before the one that catches it."""
    own = next(_ERRORS[each] for each in kind.__mro__ if each in _ERRORS)
    others = [each for each in (ValueError, TypeError, LookupError) if not issubclass(kind, each)]
    passing = [f"except {each.__name__}:\n    pass\n" for each in others]
    return f"{random.choice(['', *passing])}except {own}:\n    reached()"


def _case(writer, code):
    """None if the run showed nothing."""
    opening = "\n".join(writer.opening)
    random, seen = Random(f"{writer.pick(range(2**16))}{opening}{code}"), []
    failing = "ToolError" in code

    def see(variables):
        named = [each for each in variables.items() if random.random() < 0.85]
        tests = [t for name, value in named[::-1] for t in pins(name, value, random)]
        seen.append(" and ".join(tests[:_MOST_PINS]) or "True")

    trial = cpython.Compiled(program(f"{opening}\nsee(locals())\n{code}\nsee(locals())"))
    for _ in range(random.choice([1, 4])):  # or most runs of some code would raise
        seen.clear()
        first = trial.run(seed := str(random.random()), failing, see=see)
        if len(seen) == 2:
            break
    if len(seen) == 2:
        outcome = f"{code}\nif {seen[1]}:\n    reached()"
    elif not (seen and first.stop):
        return None
    elif first.stop.kind and random.random() < 0.6:
        outcome = f"try:\n{indent(code, '    ')}\n{_handlers(first.stop.kind, random)}"
    else:
        outcome = code
    body = f"{opening}\nif {seen[0]}:\n{indent(outcome, '    ')}"
    if len(seen) == 2 and random.random() < 0.3:  # errors are modelled apart under a handler
        body = f"try:\n{indent(body, '    ')}\nexcept Exception:\n    pass"
    witness = cpython.Compiled(program(body)).run(seed, failing)
    if not (witness.stop or witness.made("reached")):  # as when it read the clock
        return None
    return Case(body, "never_reached()", [witness], further_runs=0)
