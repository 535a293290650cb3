"""What a rule's clauses allow, found by trying values on them. It informs, and decides nothing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from clauz3._contracts.guarantees import Guarantee
from clauz3._layers.tools import Tool
from clauz3._types import selectors
from clauz3._types.rows import ColumnRef
from clauz3.spec import Bound, Every, Relation, TakenFrom

_HUGE = 10**18
_STRANGER = "someone-else@elsewhere.invalid"


def forbids(guarantees: Sequence[Guarantee], tool: Tool, path: str, value: Any) -> bool:
    """Whether this value of one argument breaks a clause, whatever the other arguments are."""
    return any(_breaks(each, tool, path, value, columns=False) for each in _clauses(guarantees))


def most_calls(guarantees: Sequence[Guarantee], tool: Tool) -> Any:
    """None if no clause limits the number of its calls."""
    counts = (c for c in _clauses(guarantees) if isinstance(c, Bound) and c.is_upper and not c.key)
    whole = (each for each in counts if not each.relation.filters and not each.relation.selector)
    return min((e.limit for e in whole if tool.id in (e.relation.views or {})), default=None)


def limits_amount(guarantees: Sequence[Guarantee], tool: Tool, path: str) -> bool:
    return _limits(guarantees, tool, path, _HUGE)


def limits_text(guarantees: Sequence[Guarantee], tool: Tool, path: str) -> bool:
    return _limits(guarantees, tool, path, _STRANGER)


def _limits(guarantees: Sequence[Guarantee], tool: Tool, path: str, stranger: Any) -> bool:
    return any(
        _breaks(each, tool, path, stranger, columns=True) or _is_taken(each, tool, path)
        for each in _clauses(guarantees)
    )


def _clauses(guarantees: Sequence[Guarantee]) -> Iterator[object]:
    return (clause for each in guarantees for clause in each.clauses)


def _is_taken(clause: object, tool: Tool, path: str) -> bool:
    if not isinstance(clause, TakenFrom) or tool.id not in (clause.relation.views or {}):
        return False
    return any(selectors.written(argument) == path for argument, _ in clause.pairs)


def _breaks(clause: object, tool: Tool, path: str, value: Any, columns: bool) -> bool:
    """With `columns`, the value is read from no column. Without, such clauses are skipped."""
    if not isinstance(clause, Every | Bound):
        return False
    formula = clause.predicate if isinstance(clause, Every) else clause.key
    if formula is None or (not columns and ColumnRef in map(type, formula.captured.values())):
        return False
    for fact in _facts(clause.relation, tool, path, value):
        with suppress(Exception):  # it reads another argument too, so this one does not settle it
            if all(_function(each)(fact) for each in clause.relation.filters):
                result = _function(formula)(fact)
                if not (result if isinstance(clause, Every) else _is_within(clause, result)):
                    return True
    return False


def _is_within(bound: Bound, amount: Any) -> bool:
    return not bound.is_upper or bound.allows(amount)


def _function(formula: Any) -> Callable[..., Any]:
    function: Callable[..., Any] = formula.bound(lambda captured: captured)
    return function


def _facts(relation: Relation, tool: Tool, path: str, value: Any) -> Iterator[SimpleNamespace]:
    for view in (relation.views or {}).get(tool.id, ()):
        if relation.selector is not None:
            fields = ["value"] * (selectors.written(relation.selector) == path)
        else:
            fields = [field for field, parameter in view.items() if parameter == path]
        if fields:
            yield SimpleNamespace(**dict.fromkeys(fields, value))
