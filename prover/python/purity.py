"""Code that runs an unknown number of times, which is allowed only if it has no effects."""

import re
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal
from operator import attrgetter, itemgetter
from types import NoneType

from clauz3 import ToolError
from prover.python import heap
from prover.python.accessors import class_of, options
from prover.python.comparing import describe
from prover.python.containers import has_members, inside
from prover.python.machine import Machine
from prover.python.merging import identical
from prover.python.state import RAISED
from prover.python.values import MOVED, SCALARS, Marker, Record, Ref, Site, Store, Sym, Value, clock

# These classes may be passed as functions, as in `parse_float=Decimal`.
_HARMLESS = (*SCALARS, Decimal)
_CALLING = (defaultdict, itemgetter, attrgetter)
_HINT = "Pass plain data: strings, numbers, lists and plain dicts."


def refuse_hidden_effects(m: Machine, user: str, *values: Value) -> None:
    """Refuses whatever could run the program's code, or change, merely by being looked into."""
    waiting, seen = [each for each in values if each not in _HARMLESS], set[Ref]()
    while waiting:
        for guard, option in options(m.narrow(waiting.pop())):
            if type(option) is Ref:
                if option in seen:
                    continue
                seen.add(option)
            if _may_run_code(m, option):
                m.when(guard, lambda: m.refuse(f"{user}, given {describe(option)},", _HINT))  # noqa: B023
            else:
                waiting += inside(m, option)


def _may_run_code(m: Machine, value: Value) -> bool:
    kind = class_of(value)
    if not isinstance(kind, type):  # a view, an entry or a method
        return kind.runs_code if isinstance(kind, Marker) else not isinstance(kind, re.Pattern)
    if type(value) in (Sym, NoneType, tuple, *SCALARS):
        return False
    is_ours = type(value) not in (Record, Ref) and kind.__module__.startswith(("prover", "clauz3"))
    return is_ours or has_members(m, kind) or callable(value) or kind in _CALLING


class Probe:
    """Evaluates code for what must be proved about it, and then undoes the rest."""

    def __init__(self, m: Machine, what: str, hint: str) -> None:
        self.m, self.what, self.hint = m, what, hint
        self.changes_untyped = False
        self.moved: set[Site] = set()  # whose lists or dicts it may put into untyped data
        self._impure, self._born, self._before = False, next(clock), dict(m.store)

    def run(self, action: Callable[[], None]) -> None:
        m = self.m
        path, exits, calls = m.path, len(m.exits), m.calls_made
        with m.setting(
            handlers=m.handlers + 1, store=dict(m.store), in_case_split=True, set_uses=[]
        ):
            ends = m.attempt(action) + m.take_exits(exits, lambda _: True)
        m.path = path
        for end in ends:
            self.note(end.store)
            if end.target is RAISED and not _is_ordinary(end.error):
                self._impure = True
        if self._impure or m.calls_made > calls:
            m.refuse(f"{self.what} that calls a tool or changes something", self.hint)
        for line, cause in {end.line: end.cause for end in ends if end.cause}.items():
            with m.setting(line=line):
                m.may_raise(cause.message.rpartition(": ")[2])

    def note(self, store: Store) -> None:
        """Compare the state at some point with that at the start."""
        for (owner, name), value in store.items():
            is_old = owner.born < self._born
            before = self._before.get((owner, name), owner.initial(name)) if is_old else value
            if type(owner) is Site and name == MOVED:
                self.moved.add(owner)
            elif not identical(value, before):
                self.changes_untyped |= owner is heap.STATES
                self._impure |= owner is not heap.STATES


def _is_ordinary(error: type) -> bool:
    return issubclass(error, Exception) and error not in (StopIteration, ToolError)
