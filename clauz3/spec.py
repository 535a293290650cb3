"""The language of contracts: relations over a run's calls, and what can be said of them."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal, NewType, TypeVar, overload

from clauz3._declarations.formulas import Formula
from clauz3._types.selectors import ITEMS, Selector

F = TypeVar("F", bound=Callable[..., "ContractSpec"])
Main = TypeVar("Main", bound=Callable[..., Any])
Number = int | float | Decimal
Comparison = Literal["<=", "<", ">=", ">"]
ToolId = NewType("ToolId", str)  # such as "git.git_commit"
Pairing = NewType("Pairing", dict[str, str])  # from each argument to a field of an answer
Sink = NewType("Sink", str)  # a tool's id, or OUTPUT
OUTPUT = "output"  # what a run prints and returns, which goes back to the agent
CHANGING = object()  # as a relation's target: every tool that is not read-only


class ContractSpec:
    """Something that is true or false of a whole run."""

    def __bool__(self) -> bool:
        # `a and b` would silently keep only b.
        raise TypeError("combine contracts with ConjunctionSpec((a, b))")


@dataclass(frozen=True)
class ConjunctionSpec(ContractSpec):
    specs: tuple[ContractSpec, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "specs", tuple(self.specs))


def no_guarantees() -> ContractSpec:
    """Promise nothing."""
    return ConjunctionSpec(())


@dataclass(frozen=True)
class Relation:
    """The calls of some effects, or the events of one class, that pass every filter."""

    targets: tuple[Any, ...]
    module: str  # where it was written, which decides whether a name may mean a deal marker
    filters: tuple[Formula, ...] = ()
    # Filled in once the layers are loaded. For each tool, one entry for each item that a call adds
    # to the relation, mapping the item's fields to the tool's parameters.
    views: "dict[str, list[dict[str, str]]] | None" = None
    # If set, a call adds one fact for each value that this selects. Its one field is `value`.
    selector: Selector | None = None
    needs: str | None = None  # "text" or "number", if those values must be able to be that

    def where(self, predicate: Callable[[Any], Any]) -> "Relation":
        return replace(self, filters=(*self.filters, Formula(predicate)))

    def all(self, predicate: Callable[[Any], Any]) -> ContractSpec:
        return Every(self, Formula(predicate))

    def empty(self) -> ContractSpec:
        return self.count() <= 0

    def distinct(self, key: Callable[[Any], Any]) -> ContractSpec:
        return Distinct(self, Formula(key))

    def count(self) -> "Total":
        return Total(self, None)

    def sum(self, key: Callable[[Any], Any]) -> "Total":
        return Total(self, Formula(key))

    def shares_value(self, other: "Relation", key: Callable[[Any], Any]) -> ContractSpec:
        return Shares(self, other, Formula(key))

    def preceded_by(
        self,
        earlier: "Relation | type",
        key: Callable[[Any], Any] | None = None,
        earlier_key: Callable[[Any], Any] | None = None,
    ) -> ContractSpec:
        """Each call comes after one of `earlier`: any one, or one with an equal key."""
        if earlier_key and not key:
            raise TypeError("`earlier_key` needs a `key` to be compared with")
        own = Formula(key) if key else None
        return Preceded(
            self, relation_of(earlier), own, Formula(earlier_key) if earlier_key else own
        )


def relation_of(subject: "Relation | type") -> Relation:
    """An event's class stands for the relation of its events."""
    return Relation((subject,), subject.__module__) if isinstance(subject, type) else subject


def effect(*targets: Any) -> Relation:
    """The calls of these effects, given as functions or names; of all effects if none."""
    return Relation(targets, sys._getframe(1).f_globals.get("__name__", ""))


@dataclass(frozen=True, eq=False)
class Total:
    relation: Relation
    key: Formula | None

    def _bound(self, comparison: Comparison, limit: Number) -> ContractSpec:
        if not isinstance(limit, Number) or not Decimal(limit).is_finite():
            raise TypeError(f"a total is compared with a finite number, not {limit!r}")
        return Bound(self.relation, self.key, comparison, limit)

    def __le__(self, limit: Number) -> ContractSpec:
        return self._bound("<=", limit)

    def __lt__(self, limit: Number) -> ContractSpec:
        return self._bound("<", limit)

    def __ge__(self, limit: Number) -> ContractSpec:
        return self._bound(">=", limit)

    def __gt__(self, limit: Number) -> ContractSpec:
        return self._bound(">", limit)


@dataclass(frozen=True, eq=False)
class Every(ContractSpec):
    relation: Relation
    predicate: Formula


@dataclass(frozen=True, eq=False)
class Distinct(ContractSpec):
    relation: Relation
    key: Formula


@dataclass(frozen=True, eq=False)
class Bound(ContractSpec):
    """A limit on the sum of `key`, or on the count if there is none."""

    relation: Relation
    key: Formula | None
    comparison: Comparison
    limit: Number

    @property
    def is_upper(self) -> bool:
        return self.comparison in ("<=", "<")

    def allows(self, total: Any) -> bool:
        if total == self.limit:
            return self.comparison in ("<=", ">=")
        return bool(total < self.limit if self.is_upper else total > self.limit)


@dataclass(frozen=True, eq=False)
class Shares(ContractSpec):
    relation: Relation
    other: Relation
    key: Formula


@dataclass(frozen=True, eq=False)
class Preceded(ContractSpec):
    relation: Relation
    earlier: Relation
    key: Formula | None
    earlier_key: Formula | None


@dataclass(frozen=True, eq=False)
class TakenFrom(ContractSpec):
    """Each call's arguments equal these fields of one record in an earlier answer of `source`."""

    relation: Relation
    source: Relation
    pairs: tuple[tuple[Selector, Selector], ...]  # an argument, and a field

    def __post_init__(self) -> None:
        if len({_list_of(argument) for argument, _ in self.pairs} - {()}) > 1:
            raise TypeError("the arguments can go through the items of only one list")
        if sum(ITEMS in field for _, field in self.pairs) > 1:
            raise TypeError("only one field can go through a list")

    @property
    def items(self) -> Selector:
        """The list that some arguments go through, if any. Each item may have its own record."""
        return max(_list_of(argument) for argument, _ in self.pairs)


def _list_of(selector: Selector) -> Selector:
    while selector and selector[-1] != ITEMS:
        selector = selector[:-1]
    return selector


@dataclass(frozen=True, eq=False)
class NeverFlows(ContractSpec):
    """True or false of all runs together, so no gate can check it of one."""

    source: str
    sink: str


@dataclass(frozen=True)
class Wording:
    description: str | None
    sentence: str | None


@overload
def contract(function: F, /) -> F: ...
@overload
def contract(*, description: str | None = ..., sentence: str | None = ...) -> Callable[[F], F]: ...
def contract(
    function: Any = None, /, *, description: str | None = None, sentence: str | None = None
) -> Any:
    """Offer a function as a guarantee. See `clauz3._contracts.sentences` for its wording."""

    def mark(function: F) -> F:
        vars(function)["_clauz3_contract"] = Wording(description, sentence)
        return function

    return mark if function is None else mark(function)


def guarantee(spec: ContractSpec) -> Callable[[Main], Main]:
    """State a guarantee about `main`. This does nothing: the prover reads it from the source."""
    return lambda function: function
