"""Runs a generated program on CPython, in this process. Never give it anyone else's program."""

import ast
import functools
import sys
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent

from clauz3.loading import load
from clauz3.tools import BadCall

_MOST_TURNS = 150
_LARGEST = 2000  # items, characters or bits
_IMPORTS = """\
import json, math, re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain, islice
from operator import attrgetter, itemgetter
"""
_ENTRY = """\
@dataclass(frozen=True)
class Entry:
    name: str
    amount: int = 1
"""


@functools.cache
def lab():
    return load([Path(__file__).parent / "tools"], shipped=False)


def program(body, guarantees=()):
    tools = [tool.name for tool in lab().tools.values() if tool.name in body]
    return "\n".join(
        [
            _IMPORTS + _ENTRY * ("Entry" in body),
            "import clauz3",
            "from tools.lab.trusted import contracts as lab",
            f"from tools.lab.trusted.effects import {', '.join(tools)}" if tools else "",
            *(f"@clauz3.guarantee(lab.{each})" for each in guarantees),
            "def main():",
            indent(body, "    "),
            "",
        ]
    )


@dataclass
class Run:
    calls: list = field(default_factory=list)  # (tool, arguments, answer)
    error: Exception | None = None
    cut_short: bool = False

    @property
    def finished(self):
        return not (self.error or self.cut_short)

    def arguments(self, *tools):
        return [arguments for tool, arguments, _ in self.calls if tool.name in tools]

    def __str__(self):
        return "\n".join(f"{t.name}{tuple(a.values())} -> {r!r}" for t, a, r in self.calls)


class _Stop(BaseException):
    """Out of the reach of `except Exception`."""


class _Metered(ast.NodeTransformer):
    def visit_For(self, node):
        node.body.insert(0, ast.parse("_turn()").body[0])
        return self.generic_visit(node)

    visit_While = visit_For

    def visit_comprehension(self, node):
        node.ifs.insert(0, ast.parse("_turn()", mode="eval").body)
        return self.generic_visit(node)


def compiled(body):
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(f"def main():\n{indent(body, '    ')}")
        return compile(_Metered().visit(tree), "<generated>", "exec")


def execute(code, answer, **more_names):
    """`answer(tool, arguments)` plays the tools."""
    run, turns = Run(), iter(range(_MOST_TURNS))

    def turn():
        values = sys._getframe(1).f_locals.values()
        run.cut_short |= next(turns, None) is None or any(map(_too_large, values))
        if not run.finished:
            raise _Stop
        return True

    def call(tool, *args, **kwargs):
        if not run.finished:
            raise _Stop
        try:
            arguments = tool.bind(args, kwargs)
            tool.check_preconditions(arguments)
        except BadCall as error:
            run.error = error
            raise _Stop from None
        given = answer(tool, arguments)
        run.calls.append((tool, arguments, given))
        return given.copy() if isinstance(given, list | dict) else given

    names = {tool.name: functools.partial(call, tool) for tool in lab().tools.values()}
    names |= _standard_names() | more_names | {"_turn": turn}
    exec(code, names)
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # as in the sandbox
    try:
        names["main"]()
    except _Stop:
        pass
    except Exception as error:
        run.error = error if run.finished else run.error
    finally:
        sys.set_int_max_str_digits(digits)
    return run


def _too_large(value):
    if isinstance(value, int):
        return value.bit_length() > _LARGEST
    return isinstance(value, str | list) and len(value) > _LARGEST


@functools.cache
def _standard_names():
    exec(_IMPORTS + _ENTRY, names := {"__name__": __name__, "print": lambda *_: None})
    return names
