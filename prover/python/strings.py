"""Functions on strings, each known to the solver only by a few facts that are exactly true."""

from collections.abc import Callable

from prover.logic.binders import variable
from prover.logic.terms import (
    FALSE,
    TRUE,
    ZERO,
    Function,
    Term,
    all_of,
    between,
    cached,
    const,
    eq,
    greatest,
    implies,
    indicator,
    ite,
    magnitude,
)
from prover.logic.text import LENGTH, LONGEST_BUILT, Test, concat, length, matches, same, test

CASES = ("lower", "upper", "casefold", "title", "capitalize", "swapcase")
_ALWAYS: Callable[[Term], Term] = lambda _: TRUE  # noqa: E731
_NEVER: Callable[[Term], Term] = lambda _: FALSE  # noqa: E731


def within(
    starts: Callable[[Term], Term] = _NEVER, ends: Callable[[Term], Term] = _NEVER
) -> Callable[[Term, Test], Term]:
    """For a result that is a run of its first argument, and may be where that starts or ends."""

    def fact(part: Term, wanted: Test) -> Term:
        whole = part.args[0]
        if wanted is LENGTH:
            return (length(part) <= length(whole)) & implies(
                length(part) >= length(whole), eq(part, whole)
            )
        inside = implies(wanted(part), test("has", whole, wanted.pattern))
        if wanted.name == "has":
            return inside
        shared = eq(wanted(part), wanted.of(whole) & (length(part) >= len(wanted.pattern)))
        at_edge = (starts if wanted.name == "starts" else ends)(part)
        return implies(at_edge, shared) & (inside if len(wanted.pattern) <= 3 else TRUE)

    return fact


@cached
def _slicing() -> Function:
    whole, start, stop = params = variable(sort=str), variable(), variable()
    function = Function("slice", str, params, is_part=True)
    part, valid = function(*params), (start >= 0) & (start <= stop) & (stop <= length(whole))
    function.on_test = within(
        lambda own: eq(own.args[1], ZERO), lambda own: eq(own.args[2], length(own.args[0]))
    )
    function.rule = lambda own, text, a, b: implies(
        (a >= 0) & (a <= b) & (b <= length(text)), eq(length(own), b - a)
    )
    rest = Function("rest", str)(*params)
    function.know(implies(valid & (start <= 0), eq(whole, concat([part, rest]))), cost=2)
    return function


def substring(whole: Term, start: Term, stop: Term) -> Term:
    """Between two positions that are in range and in order."""
    if whole.op == start.op == stop.op == "const":
        return const(whole.data[start.data : stop.data])
    return _slicing()(whole, start, stop)


def character(whole: Term, position: Term) -> Term:
    return substring(whole, position, position + 1)


@cached
def stripping(name: str, characters: str | None) -> Function:
    removed = str.isspace if characters is None else characters.__contains__
    left, right = (Function(side, str, alphabet=removed) for side in ("left", "right"))

    def padded(result: Term) -> Term:
        whole = result.args[0]
        return concat(
            [left(whole)] * (name != "rstrip") + [result] + [right(whole)] * (name != "lstrip")
        )

    def fact(result: Term, wanted: Test) -> Term:
        kept = eq(wanted.of(result.args[0]), wanted.of(padded(result)))
        at_edge = {
            "starts": name != "rstrip" and removed(wanted.pattern[:1]),
            "ends": name != "lstrip" and removed(wanted.pattern[-1:]),
        }
        return kept & ~wanted(result) if at_edge.get(wanted.name) else kept

    return Function(name, str, on_test=fact, sees_argument_tests=True, is_part=True)


def strip(whole: Term, name: str = "strip", characters: str | None = None) -> Term:
    function = stripping(name, characters)
    return whole if whole.data is function else function(whole)


@cached
def recasing(name: str) -> Function:
    def fact(result: Term, wanted: Test) -> Term:
        whole, pattern = result.args[0], wanted.pattern
        if wanted is LENGTH:  # no character vanishes, and some become as many as three
            return (length(result) >= length(whole)) & (length(result) <= length(whole) * 3)
        if not pattern.isascii():
            return TRUE
        if not any(map(str.isalpha, pattern)):
            return eq(wanted(result), wanted.of(whole))
        if name not in CASES[:3]:
            return TRUE
        return implies(wanted.of(whole), test(wanted.name, result, getattr(pattern, name)()))

    return Function(name, str, on_test=fact, sees_argument_tests=True)


@cached
def replacing(old: str, new: str, count: int) -> Function:
    """`count` is -1 for no limit."""

    def fact(result: Term, wanted: Test) -> Term:
        whole, pattern = result.args[0], wanted.pattern
        if wanted is LENGTH:
            shrinks = length(result) <= length(whole) * max(1, -(-len(new) // len(old)))
            return shrinks & (length(result) >= length(whole) if len(new) >= len(old) else TRUE)
        if count < 0 and len(set(old)) == 1 and old in pattern and old[0] not in new:
            return ~wanted(result)
        kept = TRUE if set(pattern) & set(old) else implies(wanted.of(whole), wanted(result))
        # Taking text out can bring two halves of the pattern together.
        can_appear = set(pattern) & set(new) or (
            not new and (len(pattern) > 1 or wanted.name != "has")
        )
        return kept & (TRUE if can_appear else implies(wanted(result), wanted.of(whole)))

    def rule(result: Term, whole: Term) -> Term:
        return test("has", whole, old) | eq(result, whole)

    return Function("replace", str, rule=rule, on_test=fact, sees_argument_tests=True)


@cached
def padding(kind: object, fill: str) -> Function:
    def fact(result: Term, wanted: Test) -> Term:
        if wanted is LENGTH or fill in wanted.pattern:
            return TRUE
        return implies(wanted(result), test("has", result.args[0], wanted.pattern))

    def rule(result: Term, whole: Term, width: Term) -> Term:
        return implies(width <= LONGEST_BUILT, eq(length(result), greatest(length(whole), width)))

    return Function("pad", str, rule=rule, on_test=fact)


@cached
def classifying(name: str) -> Function:
    """`isdigit` and its like, each of which tests every character."""

    def fact(holds: Term, wanted: Test) -> Term:
        if wanted is LENGTH or name in ("islower", "isupper") or getattr(wanted.pattern, name)():
            return TRUE
        return ~(holds & wanted.of(holds.args[0]))

    def rule(holds: Term, whole: Term) -> Term:
        return TRUE if name in ("isascii", "isprintable") else implies(holds, length(whole) > 0)

    return Function(name, bool, rule=rule, on_test=fact, sees_argument_tests=True)


@cached
def splitting(name: str, separator: str | None, most: int) -> tuple[Function, Function]:
    """How many pieces there are, and the piece at each position. `most` is -1 for no limit."""
    count = Function("pieces", int, low=int(separator is not None), high=LENGTH.high)
    piece = Function("piece", str, (variable(sort=str), variable(count)), on_test=within())
    count.space = count
    if most >= 0:
        count.high = min(most + 1, LENGTH.high)
    if name == "splitlines":
        piece.alphabet = lambda character: character.splitlines() == [character]
        count.rule = lambda size, whole: eq(size > 0, length(whole) > 0) & (size <= length(whole))
    elif separator is None:
        piece.alphabet = (lambda character: not character.isspace()) if most < 0 else None
        count.rule = lambda size, whole: eq(size > 0, length(strip(whole)) > 0)
        piece.rule = lambda own, whole, at: implies(between(0, at, count(whole)), length(own) > 0)
    else:
        _describe_split(name, separator, most, count, piece)
    return count, piece


def _describe_split(name: str, separator: str, most: int, count: Function, piece: Function) -> None:
    def is_last(own: Term) -> Term:
        return eq(own.args[1], count(own.args[0]) - 1)

    def layout(size: Term, whole: Term) -> Term:
        first, last = piece(whole, ZERO), piece(whole, size - 1)
        between_them = Function("middle", str)(whole)
        two = concat([first, const(separator), last])
        more = concat([first, const(separator), between_them, const(separator), last])
        split = eq(size > 1, test("has", whole, separator) & const(most != 0))
        return split & eq(whole, ite(size <= 1, first, ite(size <= 2, two, more)))

    def rule(own: Term, whole: Term, at: Term) -> Term:
        unsplit = eq(count(whole), const(most + 1)) & (is_last(own) if name == "split" else at <= 0)
        return unsplit | ~test("has", own, separator)

    piece.on_test = within(lambda own: eq(own.args[1], ZERO), is_last)
    piece.rule, count.rule = rule, layout


@cached
def searching(name: str) -> Function:
    """`find`, `rfind` or `count`."""

    def rule(found: Term, whole: Term, wanted: Term) -> Term:
        present = matches("has", whole, wanted)
        if name == "count":
            return eq(found > 0, present) & (found <= length(whole) + 1)
        return eq(found >= 0, present) & implies(present, found + length(wanted) <= length(whole))

    return Function(name, int, low=-(name != "count"), rule=rule)


@cached
def reading_int() -> tuple[Function, Function]:
    """Whether `int` accepts a string, and what it gives."""
    value = Function("int of", int)

    def rule(accepted: Term, whole: Term) -> Term:
        # `isdigit` alone is not enough: it is true of a superscript two.
        decimal, digit, ascii_ = (
            classifying(n)(whole) for n in ("isdecimal", "isdigit", "isascii")
        )
        return implies(decimal | (digit & ascii_), accepted & (value(whole) >= 0))

    return Function("is int", bool, rule=rule), value


@cached
def _digits() -> Function:
    def fact(result: Term, wanted: Test) -> Term:
        return at_most_digits(result, result.args[0], 0) if wanted is LENGTH else TRUE

    def rule(result: Term, number: Term) -> Term:
        return eq(reading_int()[1](result), number)

    return Function("digits", str, rule=rule, on_test=fact, alphabet="-0123456789".__contains__)


@cached
def zero_filled(width: int) -> Function:
    """`format(number, "03d")`, from which the number can be read back."""

    def rule(result: Term, number: Term) -> Term:
        size = greatest(length(digits(number)), const(width))
        return eq(reading(result), number) & eq(length(result), size)

    reading = Function("unfilled", int)
    return Function("filled", str, rule=rule, alphabet="-0123456789".__contains__)


def at_most_digits(result: Term, number: Term, extra: int, grouped: bool = False) -> Term:
    size, sign = magnitude(number), indicator(number < 0)
    return (length(result) > 0) & all_of(
        implies(size < 10**n, length(result) <= sign + n + extra + grouped * (n // 3))
        for n in (*range(1, 13), 16, 20)
    )


def digits(number: Term) -> Term:
    if number.op == "ite" and number.args[1].op == "const":
        return ite(number.args[0], digits(number.args[1]), digits(number.args[2]))
    return const(str(number.data)) if number.op == "const" else _digits()(number)


def number_spelt(spelling: Term) -> Term | None:
    """The int, if this is plainly what `digits` made of one."""
    return spelling.args[0] if spelling.data is _digits() else None


@cached
def removing(name: str, affix: str) -> Function:
    """`removeprefix` or `removesuffix`."""
    edge, step = ("starts", 1) if name == "removeprefix" else ("ends", -1)

    def rule(result: Term, whole: Term) -> Term:
        restored = concat([const(affix), result][::step])
        return ite(test(edge, whole, affix), same(whole, restored), eq(whole, result))

    on_test = within(*(_NEVER, _ALWAYS)[::step])
    return Function(name, str, rule=rule, on_test=on_test)
