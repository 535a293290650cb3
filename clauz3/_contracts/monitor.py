"""What guarantees mean on a concrete run. The gate enforces this, and tests use it as oracle."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from clauz3._contracts.clauses import Clause
from clauz3._contracts.guarantees import Guarantee
from clauz3._declarations.formulas import Formula
from clauz3._layers.tools import Tool
from clauz3._types import selectors
from clauz3._types.columns import ColumnValues, cells
from clauz3._types.rows import ColumnRef
from clauz3.fluent import FinalAt, FinalEvery, Fluent
from clauz3.spec import Bound, Distinct, Every, NeverFlows, Preceded, Relation, Shares, TakenFrom

_UNKNOWN = object()  # the value of a fluent's key that a failed call may or may not have set


class Monitor:
    def __init__(self, guarantees: Sequence[Guarantee]) -> None:
        self._clauses = [(each, clause) for each in guarantees for clause in each.clauses]
        self._columns: dict[ColumnRef, ColumnValues] = defaultdict(ColumnValues)
        self._records: dict[Clause, ColumnValues] = defaultdict(ColumnValues)  # tuples of fields
        self._fluents: dict[Fluent, dict[Any, Any]] = defaultdict(dict)
        self._totals: dict[Clause, int | Fraction] = defaultdict(int)
        self._keys: dict[tuple[Clause, bool], list[Any]] = defaultdict(list)
        self._functions: dict[Formula, Callable[..., Any]] = {}
        # What the latest call has added that counts only if it succeeds: amounts that move a total
        # towards meeting its bound, and each list of keys once for every key appended to it.
        self._helpful_amounts: list[tuple[Clause, int | Fraction]] = []
        self._helpful_keys: list[list[Any]] = []

    def admit(self, tool: Tool, arguments: Mapping[str, Any]) -> Guarantee | None:
        """Count a call that is about to happen, or name the guarantee it would break for good."""
        self._helpful_amounts, self._helpful_keys = [], []
        for guarantee, clause in self._clauses:
            try:
                if not self._step(guarantee, clause, tool, arguments):
                    return guarantee
            except Exception:  # a clause that cannot be evaluated does not hold
                return guarantee
        for update in tool.updates:
            key, value = update.operands(dict(arguments))
            self._fluents[update.fluent][key] = value
        return None

    def failed(self, tool: Tool, arguments: Mapping[str, Any]) -> None:
        """The call just admitted raised ToolError. It counts against guarantees, never for them."""
        while self._helpful_amounts:
            clause, amount = self._helpful_amounts.pop()
            self._totals[clause] -= amount
        while self._helpful_keys:
            self._helpful_keys.pop().pop()
        for update in tool.updates:
            key, _ = update.operands(dict(arguments))
            self._fluents[update.fluent][key] = _UNKNOWN

    def observe(self, tool: Tool, answer: object) -> None:
        """Note what later arguments may be taken from: an answer's columns and its records."""
        for column, value in cells(answer):
            self._columns[column].add(value)
        for _, clause in self._clauses:
            if isinstance(clause, TakenFrom) and tool.id in (clause.source.views or {}):
                for record in selectors.records(answer):
                    fields = (selectors.present(record, field) for _, field in clause.pairs)
                    for values in itertools.product(*fields):
                        self._records[clause].add(values)

    def unmet(self) -> list[Guarantee]:
        """The guarantees that would be false if the run ended now."""
        unmet = []
        for guarantee, clause in self._clauses:
            try:
                met = self._met(clause)
            except Exception:
                met = False
            if not met and guarantee not in unmet:
                unmet.append(guarantee)
        return unmet

    def _step(
        self, guarantee: Guarantee, clause: Clause, tool: Tool, arguments: Mapping[str, Any]
    ) -> bool:
        if isinstance(clause, FinalAt | FinalEvery | NeverFlows):
            return True
        if isinstance(clause, Preceded):
            return self._in_order(clause, tool, arguments)
        if isinstance(clause, TakenFrom):
            is_bound = tool.id in (clause.relation.views or {})
            wanted = _taken(clause, arguments) if is_bound else ()
            return all(self._records[clause] == values for values in wanted)
        if isinstance(clause, Shares):
            for fact in self._facts(clause.other, tool, arguments):
                self._add_helpful(self._keys[clause, False], self._read(clause.key, fact))
        for fact in self._facts(clause.relation, tool, arguments):
            match clause:
                case Every(predicate=predicate):
                    # A value that equals a column's may still not have come from it.
                    if not self._read(predicate, fact) and not _without_origins(predicate)(fact):
                        return False
                case Bound(key=key):
                    amount = 1 if key is None else _exactly(self._read(key, fact))
                    self._totals[clause] += amount
                    if (amount < 0) == clause.is_upper:
                        self._helpful_amounts.append((clause, amount))
                    if guarantee.holds_throughout(clause) and not self._met(clause):
                        return False
                case Shares(key=key):
                    self._add_helpful(self._keys[clause, True], self._read(key, fact))
                case Distinct(key=key):
                    value, earlier = self._read(key, fact), self._keys[clause, True]
                    if value in earlier:
                        return False
                    earlier.append(value)
        return True

    def _in_order(self, clause: Preceded, tool: Tool, arguments: Mapping[str, Any]) -> bool:
        def keys(relation: Relation, key: Formula | None) -> list[Any]:
            facts = self._facts(relation, tool, arguments)
            return [self._read(key, fact) if key else None for fact in facts]

        before = self._keys[clause, False]
        if not all(each in before for each in keys(clause.relation, clause.key)):
            return False
        for each in keys(clause.earlier, clause.earlier_key):  # last: no call precedes itself
            self._add_helpful(before, each)
        return True

    def _add_helpful(self, keys: list[Any], key: Any) -> None:
        keys.append(key)
        self._helpful_keys.append(keys)

    def _met(self, clause: Clause) -> bool:
        match clause:
            case Bound():
                return clause.allows(self._totals[clause])
            case Shares():
                return any(key in self._keys[clause, False] for key in self._keys[clause, True])
            case FinalAt(fluent=fluent):
                value = self._fluents[fluent].get(clause.key, fluent.initial)
                return value is not _UNKNOWN and bool(value == clause.value) == clause.equal
            case FinalEvery(fluent=fluent, predicate=predicate):
                untouched = dict.fromkeys(_samples(predicate, fluent.key), fluent.initial)
                any_value = _samples(predicate, fluent.value)
                return all(
                    self._read(predicate, SimpleNamespace(key=key, value=value))
                    for key, held in (untouched | self._fluents[fluent]).items()
                    for value in (any_value if held is _UNKNOWN else [held])
                )
        return True

    def _facts(
        self, relation: Relation, tool: Tool, arguments: Mapping[str, Any]
    ) -> Iterator[SimpleNamespace]:
        for view in (relation.views or {}).get(tool.id, ()):
            if relation.selector is None:
                facts = [{field: arguments[name] for field, name in view.items()}]
            else:
                facts = [{"value": each} for each in selectors.given(arguments, relation.selector)]
            for fact in (SimpleNamespace(**fields) for fields in facts):
                if all(self._read(each, fact) for each in relation.filters):
                    yield fact

    def _read(self, formula: Formula, fact: SimpleNamespace) -> Any:
        if formula not in self._functions:
            self._functions[formula] = formula.bound(lambda v: _replace_columns(v, self._columns))
        return self._functions[formula](fact)


def _taken(clause: TakenFrom, arguments: Mapping[str, Any]) -> Iterator[tuple[Any, ...]]:
    """Each group of values that one record must have."""
    for item in selectors.given(arguments, clause.items):
        yield tuple(
            selectors.given(item, argument[len(clause.items) :])[0]
            if selectors.ITEMS in argument
            else selectors.given(arguments, argument)[0]
            for argument, _ in clause.pairs
        )


def _exactly(amount: Any) -> Any:
    """Amounts are added without rounding, so that a sum does not depend on their order."""
    return Fraction(amount) if isinstance(amount, float | Decimal) else amount


def _replace_columns(value: Any, columns: dict[ColumnRef, ColumnValues]) -> Any:
    if isinstance(value, ColumnRef):
        return columns[value]
    if isinstance(value, list | tuple | set | frozenset) and ColumnRef in map(type, value):
        return [_replace_columns(item, columns) for item in value]
    return value


def _without_origins(formula: Formula) -> Callable[..., Any]:
    return formula.bound(lambda value: _replace_columns(value, defaultdict(ColumnValues)))


def _samples(predicate: Formula, kind: type) -> list[Any]:
    """Values that stand for a whole type: those near what the lambda names, and strangers."""
    named = [*predicate.captured.values(), *predicate.function.__code__.co_consts]
    groups = [each for each in named if isinstance(each, list | tuple | set | frozenset)]
    named += [item for each in groups for item in each]
    named += [each + step for each in named if type(each) is int for step in (-1, 1)]
    strangers = [False, True, 0, 2**64, -(2**64), "", "\0untouched"]
    return [each for each in named + strangers if type(each) is kind]
