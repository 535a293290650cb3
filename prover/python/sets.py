"""Adding to sets, and combining them."""

import ast

from prover.logic.terms import const, eq
from prover.python import distinctness
from prover.python.accessors import options, samples, type_of
from prover.python.comparing import hashable, member
from prover.python.containers import append, contents, extend, overwrite
from prover.python.machine import Machine
from prover.python.sequences import filtered
from prover.python.values import Seq, Value, Walk


def add_to_set(m: Machine, target: Value, item: Value) -> None:
    is_new = ~member(m, contents(m, target), hashable(m, item))
    distinctness.note_add(m, target, item, is_new)
    append(m, target, item, is_new)


def fill_set(m: Machine, target: Value, walk: Walk) -> Value:
    walk(lambda item: add_to_set(m, target, item))
    return target


def change_set(m: Machine, op: type[ast.operator], target: Value, others: Seq) -> None:
    """`others` holds no item twice."""
    own = contents(m, target)
    if op is ast.BitAnd and not _are_alike(own + others):
        # An item may come from either side, which shows if they are 1 and 1.0.
        side = m.fresh("from the left", bool)
        kept = filtered(own, lambda item: member(m, others, item)).only_if(side)
        overwrite(
            m, target, kept + filtered(others, lambda item: member(m, own, item)).only_if(~side)
        )
        return
    if op is not ast.BitOr:
        wanted = const(op is ast.BitAnd)
        overwrite(m, target, filtered(own, lambda item: eq(member(m, others, item), wanted)))
    if op in (ast.BitOr, ast.BitXor):
        extend(m, target, filtered(others, lambda item: ~member(m, own, item)))


def _are_alike(seq: Seq) -> bool:
    kinds = {type_of(option) for item in samples(seq) for _, option in options(item)}
    return len(kinds) <= 1 and kinds <= {str, int}
