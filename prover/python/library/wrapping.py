"""`textwrap`, where it keeps text within a width."""

import textwrap

from prover.logic import text
from prover.logic.terms import Term
from prover.python import heap, untyped
from prover.python.accessors import type_of
from prover.python.containers import new
from prover.python.library.registry import models
from prover.python.machine import Machine
from prover.python.state import SomeError
from prover.python.values import Sym, Value


def _within(m: Machine, width: int, *positions: Term) -> Sym:
    line = m.fresh("line", str, *positions)
    line.data.know(text.length(line) <= width)
    return Sym(line)


def _checked_width(m: Machine, whole: Value, width: Value) -> int:
    whole = untyped.expected(m, whole, str, error=SomeError, or_rich=True)
    if type(whole) is not Sym or type_of(whole) is not str or type(width) is not int or width < 1:
        m.refuse("this text or width")
    return width


@models(textwrap.shorten)
def _shorten(m: Machine, text: Value, width: Value, *, placeholder: Value = " [...]") -> Value:
    width = _checked_width(m, text, width)
    if type(placeholder) is not str or len(placeholder) > width:
        m.refuse("this placeholder")
    return _within(m, width)


@models(textwrap.wrap)
def _wrap(m: Machine, text: Value, width: Value = 70) -> Value:
    width = _checked_width(m, text, width)
    return new(m, list, heap.any_items(m, lambda at: _within(m, width, at)))
