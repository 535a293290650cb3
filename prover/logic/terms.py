"""Terms: shared, simplified as they are built, and each with bounds on its value.

Equal terms are the same object. Every simplification here holds for all values of all symbols,
so a term keeps its meaning under substitution. The sort `float` means a real number, and the sort
`object` an identity, which can only be compared for equality.
"""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NoReturn, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
Number = int | Fraction | float  # a float only as an infinite bound
INF = math.inf


class State:
    """A sort whose values, like identities, can only be compared for equality."""


class Term:
    __slots__ = ("args", "data", "free", "height", "high", "low", "negation", "op", "sort")
    op: str
    args: tuple["Term", ...]
    data: Any
    sort: type
    low: Number
    high: Number
    free: int  # a bit for each variable and loop turn inside, so that substitution can skip
    height: int  # how deeply binders nest inside
    negation: "Term | None"  # once it has been made

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value: compare it with TRUE or FALSE")

    def __repr__(self) -> str:
        head = self.data.name if self.op == "apply" else self.op
        return f"{head}{list(self.args)}" if self.args or self.op == "apply" else repr(self.data)

    def __add__(self, other: "Term | int") -> "Term":
        return add(self, lift(other))

    def __sub__(self, other: "Term | int") -> "Term":
        return add(self, -lift(other))

    def __neg__(self) -> "Term":
        return mul(const(-1), self)

    def __mul__(self, other: "Term | Number") -> "Term":
        return mul(self, lift(other))

    def __le__(self, other: "Term | Number") -> "Term":
        return le(self, lift(other))

    def __ge__(self, other: "Term | Number") -> "Term":
        return le(lift(other), self)

    def __lt__(self, other: "Term | Number") -> "Term":
        return ~(self >= other)

    def __gt__(self, other: "Term | Number") -> "Term":
        return ~(self <= other)

    def __and__(self, other: "Term") -> "Term":
        if self is TRUE or self is other:
            return other
        if other is TRUE:
            return self
        if self is FALSE or other is FALSE or self.negation is other:
            return FALSE
        return make("and", (self, other), bool)

    def __or__(self, other: "Term") -> "Term":
        return ~(~self & ~other)

    def __invert__(self) -> "Term":
        if self.negation is None:
            self.negation = make("not", (self,), bool)
            self.negation.negation = self
        return self.negation


@dataclass(eq=False)
class Function:
    """A function that the solver knows only through facts about it.

    A fact must be one that some choice of the function makes true whatever else is the case,
    so that facts can never contradict a real run. Its cost is how long a query puts it off.
    """

    name: str
    sort: type
    params: tuple[Term, ...] = ()  # what `facts` call the arguments
    low: Number = -INF
    high: Number = INF
    facts: list[tuple[Term, float]] = field(default_factory=list)
    rule: Callable[..., Term] | None = None  # a fact computed from an application and its args
    on_test: Callable[[Term, Any], Term] | None = None  # a fact for each test made of a result
    sees_argument_tests: bool = False  # `on_test` also gets the tests made of the first argument
    alphabet: Callable[[str], bool] | None = None  # the characters that a result can hold
    is_part: bool = False  # a result is a run of characters from the first argument
    is_tag: bool = False  # a result only names one of a few cases, and is not calculated with
    stands_for: Term | None = None  # what `facts` equate it with. Only outlines heed this
    bit: int = 0  # set for a loop's turn, which can be substituted like a variable
    space: object = None

    def __call__(self, *args: Term) -> Term:
        return make("apply", args, self.sort, self, self.low, self.high)

    def know(self, fact: Term, cost: float = 0) -> None:
        if fact is not TRUE:
            self.facts.append((fact, cost))


_terms: dict[tuple[Any, ...], Term] = {}
_caches: list[Any] = []
RESERVED_BITS = 32  # for bound variables
_bits = itertools.count(RESERVED_BITS)


def cached(function: F) -> F:
    """Memoise until the next `reset`."""
    _caches.append(functools.cache(function))
    return cast(F, _caches[-1])


def reset() -> None:
    """Drop the terms of a finished proof."""
    global _bits
    _bits = itertools.count(RESERVED_BITS)
    _terms.clear()
    _terms.update(_permanent)
    for cache in _caches:
        cache.cache_clear()


def count_terms() -> int:
    return len(_terms)


def all_terms() -> list[Term]:
    return list(_terms.values())


def strings_met() -> list[Term]:
    return [each for each in _terms.values() if each.op == "const" and each.sort is str]


def new_bit() -> int:
    return 1 << next(_bits)


def make(
    op: str,
    args: tuple[Term, ...],
    sort: type,
    data: Any = None,
    low: Number = -INF,
    high: Number = INF,
) -> Term:
    key = (op, args, sort, data)
    term = _terms.get(key)
    if term is None:
        term = _terms[key] = Term()
        term.op, term.args, term.sort, term.data = op, args, sort, data
        term.low, term.high, term.negation = low, high, None
        free, height = data.bit if op == "apply" else 0, 0
        for arg in args:
            free |= arg.free
            if arg.height > height:
                height = arg.height
        term.free, term.height = free, height
    return term


def const(value: Any) -> Term:
    if (known := _terms.get(("const", (), type(value), value))) is not None:
        return known
    if isinstance(value, bool | str):
        return make("const", (), type(value), value)
    if isinstance(value, int):
        return make("const", (), int, value, value, value)
    exact = value if type(value) is Fraction else Fraction(value)
    return make("const", (), float, exact, exact, exact)


def lift(value: Any) -> Term:
    return value if isinstance(value, Term) else const(value)


TRUE, FALSE, ZERO, ONE = const(True), const(False), const(0), const(1)
TRUE.negation, FALSE.negation = FALSE, TRUE
_permanent = dict(_terms)


def all_of(terms: Iterable[Term]) -> Term:
    kept: dict[Term, None] = {}
    for term in terms:
        if term is FALSE or term.negation in kept:
            return FALSE
        if term is not TRUE:
            kept[term] = None
    return make("and", tuple(kept), bool) if len(kept) > 1 else next(iter(kept), TRUE)


def any_of(terms: Iterable[Term]) -> Term:
    return ~all_of(map(Term.__invert__, terms))


def implies(premise: Term, conclusion: Term) -> Term:
    return ~(premise & ~conclusion)


def conjuncts(term: Term, most: int = 200) -> Iterator[Term]:
    """The term and what it is a conjunction of, newest first."""
    waiting = [term]
    while waiting and (most := most - 1):
        yield (each := waiting.pop())
        if each.op == "and":
            waiting += each.args


def ite(test: Term, yes: Term, no: Term) -> Term:
    if test is TRUE or yes is no:
        return yes
    if test is FALSE:
        return no
    if test.op == "not":
        return ite(test.args[0], no, yes)
    if yes.sort is bool and "const" in (yes.op, no.op):
        if yes.op == "const":
            return test | no if yes.data else ~test & no
        return ~test | yes if no.data else test & yes
    yes, no = _same_sort(yes, no)
    low, high = min(yes.low, no.low), max(yes.high, no.high)
    return make("ite", (test, yes, no), yes.sort, None, low, high)


def indicator(test: Term) -> Term:
    return ite(test, ONE, ZERO)


def _is_table(term: Term) -> bool:
    return term.op == "ite" and "const" in (term.args[1].op, term.args[2].op)


@cached
def eq(left: Term, right: Term) -> Term:
    left, right = _same_sort(left, right)
    if left.op == "const":
        left, right = right, left
    if left is right:
        return TRUE
    if left.op == "const" or left.high < right.low or right.high < left.low:
        return FALSE
    if right.op == "const" and left.sort is bool:
        return left if right.data else ~left
    if right.op == "const" and _is_table(left):
        return ite(left.args[0], eq(left.args[1], right), eq(left.args[2], right))
    if left.sort is int and right.op == "const" and right.data in (left.low, left.high):
        return le(left, right) if right.data == left.low else le(right, left)
    return make("eq", (left, right), bool)


@cached
def le(left: Term, right: Term) -> Term:
    left, right = _same_sort(left, right)
    if left.high <= right.low:
        return TRUE
    if left.low > right.high:
        return FALSE
    (left_base, left_offset), (right_base, right_offset) = split(left), split(right)
    if left_base is right_base:
        return const(left_offset <= right_offset)
    if right_base is None and left_base is not None:
        left, right = left_base, const(right_offset - left_offset)
        if _is_table(left):
            return ite(left.args[0], le(left.args[1], right), le(left.args[2], right))
    elif left_base is None and left.sort is int:
        return ~le(right, left - 1)
    return make("le", _same_sort(left, right), bool)


def between(low: Term | int, term: Term, stop: Term | int) -> Term:
    """low <= term < stop"""
    return (term >= low) & (term < stop)


def split(term: Term) -> tuple[Term | None, Any]:
    """A number as something plus a constant."""
    if term.op == "const":
        return None, term.data
    if term.op == "add" and term.args[1].op == "const":
        return term.args[0], term.args[1].data
    return term, 0


def plus(left: Number, right: Number) -> Number:
    """Addition of bounds: a huge int cannot be added to a float, not even to infinity."""
    return left if type(left) is float else right if type(right) is float else left + right


def times(left: Number, right: Number) -> Number:
    if left == 0 or right == 0:
        return 0
    if float in (type(left), type(right)):
        return INF if (left > 0) == (right > 0) else -INF
    return left * right


@cached
def add(left: Term, right: Term) -> Term:
    left, right = _same_sort(left, right)
    (left_base, offset), (right_base, other_offset) = split(left), split(right)
    total = const(offset + other_offset if left.sort is int else Fraction(offset + other_offset))
    if left_base is None or right_base is None:
        base = right_base if left_base is None else left_base
    else:
        base = None if left_base is -right_base else _sum(left_base, right_base)
    if base is None:
        return total
    return base if total.data == 0 else _sum(base, total)


def _sum(left: Term, right: Term) -> Term:
    low, high = plus(left.low, right.low), plus(left.high, right.high)
    return make("add", (left, right), left.sort, None, low, high)


def total(terms: Iterable[Term]) -> Term:
    return functools.reduce(add, terms, ZERO)


@cached
def mul(left: Term, right: Term) -> Term:
    left, right = _same_sort(left, right)
    if right.op == "const":
        left, right = right, left
    if left.op == "const":
        if right.op == "const" or left.data == 0:
            return const(left.data * (right.data if right.op == "const" else 0))
        if left.data == 1:
            return right
        if right.op == "mul" and right.args[0].op == "const":
            return mul(left * right.args[0], right.args[1])
        if right.op == "add" and right.args[1].op == "const":
            return left * right.args[0] + left * right.args[1]
    corners = [times(a, b) for a in (left.low, left.high) for b in (right.low, right.high)]
    return make("mul", (left, right), left.sort, None, min(corners), max(corners))


@cached
def least(left: Term, right: Term) -> Term:
    left, right = _same_sort(left, right)
    if (left <= right) is TRUE or (right <= left) is TRUE:
        return left if (left <= right) is TRUE else right
    low, high = min(left.low, right.low), min(left.high, right.high)
    return make("min", (left, right), left.sort, None, low, high)


def greatest(left: Term, right: Term) -> Term:
    return -least(-left, -right)


def magnitude(term: Term) -> Term:
    return greatest(greatest(term, -term), ZERO)


def floor_div(left: Term, right: Term) -> Term:
    """Python's `//` on ints. Division by zero gives some int."""
    if right.op == "const" and right.data < 0:
        return floor_div(-left, -right)
    low, high = -INF, INF
    if right.op == "const" and right.data > 0:
        if left.op == "const":
            return const(left.data // right.data)
        low, high = (b if type(b) is float else b // right.data for b in (left.low, left.high))
    return make("div", (left, right), int, None, low, high)


def modulo(left: Term, right: Term) -> Term:
    """Python's `%` on ints."""
    rest = left - floor_div(left, right) * right
    return greatest(ZERO, least(rest, right - 1)) if right.low > 0 else rest


def ratio(left: Term, right: Term) -> Term:
    """Exact division. Division by zero gives some number."""
    if right.op == "const" and right.data != 0:
        return real(left) * (1 / Fraction(right.data))
    return make("ratio", (real(left), real(right)), float)


def real(term: Term) -> Term:
    if term.sort is float:
        return term
    if term.op == "const":
        return const(Fraction(term.data))
    return make("real", (term,), float, None, term.low, term.high)


def floor(term: Term) -> Term:
    if term.sort is int or term.op == "real":
        return term if term.sort is int else term.args[0]
    low, high = (b if type(b) is float else math.floor(b) for b in (term.low, term.high))
    return const(low) if term.op == "const" else make("floor", (term,), int, None, low, high)


def _same_sort(left: Term, right: Term) -> tuple[Term, Term]:
    if left.sort is right.sort:
        return left, right
    assert {left.sort, right.sort} == {int, float}, (left.sort, right.sort)
    return real(left), real(right)


BUILDERS: dict[str, Callable[..., Term]] = {
    "not": Term.__invert__,
    "and": lambda *terms: all_of(terms),
    "ite": ite,
    "eq": eq,
    "le": le,
    "add": add,
    "mul": mul,
    "min": least,
    "div": floor_div,
    "ratio": ratio,
    "real": real,
    "floor": floor,
}


def subterms(roots: Iterable[Term], seen: set[Term] | None = None) -> Iterator[Term]:
    seen, waiting = set() if seen is None else seen, list(roots)
    while waiting:
        if (term := waiting.pop()) not in seen:
            seen.add(term)
            yield term
            waiting += term.args


def leaves(term: Term, through: tuple[str, ...] = ("ite",)) -> list[Term]:
    """What a term is chosen from, in order."""
    found: dict[Term, None] = {}
    waiting = [term]
    while waiting:
        if (each := waiting.pop()) not in found:
            found[each] = None
            waiting += each.args[:-3:-1] if each.op in through else ()
    return [each for each in found if each.op not in through]
