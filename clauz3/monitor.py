"""What guarantees mean on a concrete run. The gate enforces this, and tests use it as oracle."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from clauz3.clauses import Clause
from clauz3.fluent import FinalAt, FinalEvery, Fluent
from clauz3.formulas import Formula
from clauz3.guarantees import Guarantee
from clauz3.rows import ColumnRef, Row
from clauz3.spec import Bound, Distinct, Every, Preceded, Relation, Shares
from clauz3.tools import Tool


class _Column:
    """Stands in for a column: a concrete value has no origin, so equality is the best test."""

    def __init__(self, values: set[Any]) -> None:
        self.values = values

    def __eq__(self, value: Any) -> bool:
        return isinstance(value, str | int | float) and value in self.values

    __hash__ = object.__hash__


class Monitor:
    def __init__(self, guarantees: Sequence[Guarantee]) -> None:
        self._clauses = [(each, clause) for each in guarantees for clause in each.clauses]
        self._columns: dict[ColumnRef, set[Any]] = defaultdict(set)
        self._fluents: dict[Fluent, dict[Any, Any]] = defaultdict(dict)
        self._totals: dict[Clause, float] = defaultdict(int)
        self._keys: dict[tuple[Clause, bool], list[Any]] = defaultdict(list)
        self._functions: dict[Formula, Callable[..., Any]] = {}

    def admit(self, tool: Tool, arguments: Mapping[str, Any]) -> Guarantee | None:
        """Count a call that is about to happen, or name the guarantee it would break for good."""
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

    def observe(self, answer: object) -> None:
        """Note the columns of an answer."""
        if isinstance(answer, Row):
            for field, value in vars(answer).items():
                self._columns[ColumnRef(type(answer), field)].add(value)
        elif isinstance(answer, list | dict):
            for item in answer.values() if isinstance(answer, dict) else answer:
                self.observe(item)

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
        if isinstance(clause, FinalAt | FinalEvery):
            return True
        if isinstance(clause, Preceded):
            return self._in_order(clause, tool, arguments)
        if isinstance(clause, Shares):
            for fact in self._facts(clause.other, tool, arguments):
                self._keys[clause, False].append(self._read(clause.key, fact))
        for fact in self._facts(clause.relation, tool, arguments):
            match clause:
                case Every(predicate=predicate):
                    # A value that equals a column's may still not have come from it.
                    if not self._read(predicate, fact) and not _without_origins(predicate)(fact):
                        return False
                case Bound(key=key):
                    self._totals[clause] += 1 if key is None else _exactly(self._read(key, fact))
                    if guarantee.holds_throughout(clause) and not self._met(clause):
                        return False
                case Distinct(key=key) | Shares(key=key):
                    value, earlier = self._read(key, fact), self._keys[clause, True]
                    if isinstance(clause, Distinct) and value in earlier:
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
        before += keys(clause.earlier, clause.earlier_key)  # last: no call precedes itself
        return True

    def _met(self, clause: Clause) -> bool:
        match clause:
            case Bound():
                return clause.allows(self._totals[clause])
            case Shares():
                return any(key in self._keys[clause, False] for key in self._keys[clause, True])
            case FinalAt(fluent=fluent):
                value = self._fluents[fluent].get(clause.key, fluent.initial)
                return bool(value == clause.value) == clause.equal
            case FinalEvery(fluent=fluent, predicate=predicate):
                state = dict.fromkeys(_some_keys(clause), fluent.initial) | self._fluents[fluent]
                entries = (SimpleNamespace(key=key, value=value) for key, value in state.items())
                return all(self._read(predicate, entry) for entry in entries)
        return True

    def _facts(
        self, relation: Relation, tool: Tool, arguments: Mapping[str, Any]
    ) -> Iterator[SimpleNamespace]:
        for view in (relation.views or {}).get(tool.id, ()):
            fact = SimpleNamespace(**{field: arguments[name] for field, name in view.items()})
            if all(self._read(each, fact) for each in relation.filters):
                yield fact

    def _read(self, formula: Formula, fact: SimpleNamespace) -> Any:
        if formula not in self._functions:
            self._functions[formula] = formula.bound(lambda v: _replace_columns(v, self._columns))
        return self._functions[formula](fact)


def _exactly(amount: Any) -> Any:
    """Floats are added without rounding, so that a sum does not depend on their order."""
    return Fraction(amount) if isinstance(amount, float) else amount


def _replace_columns(value: Any, columns: dict[ColumnRef, set[Any]]) -> Any:
    if isinstance(value, ColumnRef):
        return _Column(columns[value])
    if isinstance(value, list | tuple | set | frozenset) and ColumnRef in map(type, value):
        return [_replace_columns(item, columns) for item in value]
    return value


def _without_origins(formula: Formula) -> Callable[..., Any]:
    return formula.bound(lambda value: _replace_columns(value, defaultdict(set)))


def _some_keys(clause: FinalEvery) -> list[Any]:
    """Keys that stand for the endless untouched ones: those the lambda names, and strangers."""
    kind = clause.fluent.key
    named = [*clause.predicate.captured.values(), *clause.predicate.function.__code__.co_consts]
    named += [item for each in named if isinstance(each, list | tuple | set) for item in each]
    strangers = [False, True, 0, 2**64, -(2**64), "", "\0untouched"]
    return [key for key in named + strangers if type(key) is kind]
