"""What may be handed to code that the prover does not follow."""

import re
from collections import defaultdict
from decimal import Decimal
from operator import attrgetter, itemgetter
from types import NoneType

from prover.python.accessors import class_of, options
from prover.python.comparing import describe
from prover.python.containers import has_members, inside
from prover.python.machine import Machine
from prover.python.values import SCALARS, Marker, Record, Ref, Sym, Value

# Such code may be handed these to call, since they change nothing.
_HARMLESS = (*SCALARS, Decimal)
_CALLING = (defaultdict, itemgetter, attrgetter)


def check_inert(m: Machine, user: str, *values: Value) -> None:
    """Refuses whatever could run the program's code, or change, merely by being looked into."""
    waiting, seen = [each for each in values if each not in _HARMLESS], set[Ref]()
    while waiting:
        for guard, one in options(m.narrow(waiting.pop())):
            if type(one) is Ref:
                if one in seen:
                    continue
                seen.add(one)
            if _is_active(m, one):
                m.when(guard, lambda: m.refuse(f"{user}, given {describe(one)},", _HINT))  # noqa: B023
            else:
                waiting += inside(m, one)


_HINT = "Pass plain data: strings, numbers, lists and plain dicts."


def _is_active(m: Machine, value: Value) -> bool:
    kind = class_of(value)
    if not isinstance(kind, type):  # a view, an entry or a method
        return kind.runs_code if isinstance(kind, Marker) else not isinstance(kind, re.Pattern)
    if type(value) in (Sym, NoneType, tuple, *SCALARS):
        return False
    is_ours = type(value) not in (Record, Ref) and kind.__module__.startswith(("prover", "clauz3"))
    return is_ours or has_members(m, kind) or callable(value) or kind in _CALLING
