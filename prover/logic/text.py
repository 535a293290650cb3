"""Strings, without Z3's theory of them.

To the solver a string is just an identity. What it knows of one comes from *tests*: its length,
and whether it has, starts with or ends with a fixed pattern. Tests pass exactly through
concatenation, so they work for every code point and never leave the solver to search for text.
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from prover.logic.terms import (
    FALSE,
    TRUE,
    Function,
    Term,
    any_of,
    cached,
    const,
    eq,
    implies,
    ite,
    strings_met,
    total,
)

JOINED = Function("+", str)
LONGEST_BUILT = 2**31  # by padding or repeating, so that lengths stay far within their bound
_LONGEST_PATTERN = 200  # beyond this a pattern is not followed across a join


@dataclass(eq=False)
class Test(Function):
    pattern: str = ""

    def of(self, text: Term) -> Term:
        return length(text) if self is LENGTH else test(self.name, text, self.pattern)


LENGTH = Test("length", int, low=0, high=sys.maxsize)
LENGTH.rule = lambda size, text: eq(size <= 0, eq(text, const("")))
_NATIVE: dict[str, Callable[[str, str], bool]] = {
    "has": str.__contains__,
    "starts": str.startswith,
    "ends": str.endswith,
}


def is_opaque(text: Term) -> bool:
    return text.op == "apply" and text.data is not JOINED


def pieces(text: Term) -> tuple[Term, ...]:
    return text.args if text.data is JOINED else (text,)


def concat(texts: Iterable[Term]) -> Term:
    kept: list[Term] = []
    for piece in (piece for text in texts for piece in pieces(text)):
        if piece.op == "const" and kept and kept[-1].op == "const":
            kept[-1] = const(kept[-1].data + piece.data)
        elif piece.data != "":
            kept.append(piece)
    return JOINED(*kept) if len(kept) > 1 else kept[0] if kept else const("")


@cached
def length(text: Term) -> Term:
    if text.op == "const":
        return const(len(text.data))
    if text.op == "ite":
        return ite(text.args[0], length(text.args[1]), length(text.args[2]))
    return total(map(length, text.args)) if text.data is JOINED else LENGTH(text)


@cached
def _test_function(name: str, pattern: str) -> Test:
    def rule(holds: Term, text: Term) -> Term:
        return implies(holds, length(text) >= len(pattern))

    return Test(name, bool, rule=rule, pattern=pattern)


@cached
def test(name: str, text: Term, pattern: str) -> Term:
    if not pattern or text.op == "const":
        return const(not pattern or _NATIVE[name](text.data, pattern))
    if text.op == "ite":
        return ite(text.args[0], *(test(name, side, pattern) for side in text.args[1:]))
    if not _spellable(text, pattern):
        return FALSE
    if text.data is not JOINED or len(pattern) > _LONGEST_PATTERN:
        return _test_function(name, pattern)(text)
    middle = len(text.args) // 2
    left, right = concat(text.args[:middle]), concat(text.args[middle:])
    across = []
    for cut in range(1, len(pattern)):
        head, tail = pattern[:cut], pattern[cut:]
        if not (_may("ends", left, head) and _may("starts", right, tail)):
            continue
        meets = test("ends", left, head) & test("starts", right, tail)
        if name == "starts":
            meets &= eq(length(left), const(len(head)))
        elif name == "ends":
            meets &= eq(length(right), const(len(tail)))
        across.append(meets)
    if name == "has":
        return any_of([test(name, left, pattern), test(name, right, pattern), *across])
    near, far = (left, right) if name == "starts" else (right, left)
    whole = test(name, near, pattern) | any_of(across)
    empty = length(near) <= 0
    return whole if empty is FALSE else whole | (empty & test(name, far, pattern))


def _may(name: str, text: Term, pattern: str) -> bool:
    """Rules a cut out by the literal at this edge, before any test is made for it."""
    edge = pieces(text)[0 if name == "starts" else -1]
    native = _NATIVE[name]
    return edge.op != "const" or native(edge.data, pattern) or native(pattern, edge.data)


def _spellable(text: Term, pattern: str) -> bool:
    return text.op != "apply" or text.data is JOINED or all(_may_hold(text, c) for c in pattern)


@cached
def _may_hold(text: Term, character: str) -> bool:
    if text.op == "const":
        return character in text.data
    if text.op == "ite" or text.data is JOINED:
        return any(_may_hold(each, character) for each in text.args[text.op == "ite" :])
    if text.op != "apply":
        return True
    if text.data.alphabet is not None and not text.data.alphabet(character):
        return False
    return not text.data.is_part or _may_hold(text.args[0], character)


@cached
def _loose_test(name: str) -> Function:
    def rule(holds: Term, text: Term, pattern: Term) -> Term:
        return implies(holds, length(text) >= length(pattern)) & implies(eq(text, pattern), holds)

    return Function(name, bool, rule=rule)


@cached
def matches(name: str, text: Term, pattern: Term) -> Term:
    """A test whose pattern need not be fixed."""
    if pattern.op == "const":
        return test(name, text, pattern.data)
    if pattern.op == "ite":
        return ite(pattern.args[0], *(matches(name, text, side) for side in pattern.args[1:]))
    if text.op == "const" and len(text.data) <= (20 if name == "has" else _LONGEST_PATTERN):
        whole, size = text.data, len(text.data)
        starts = [0] if name == "starts" else range(size + 1)
        parts = {
            whole[a:b]: 0 for a in starts for b in ([size] if name == "ends" else range(size + 1))
        }
        return any_of(same(pattern, const(part)) for part in parts)
    own, wanted = pieces(text), pieces(pattern)
    places = {"starts": [0], "ends": [len(own) - len(wanted)], "has": range(len(own))}[name]
    if any(own[place : place + len(wanted)] == wanted for place in places if place >= 0):
        return TRUE
    return _loose_test(name)(text, pattern)


def same(left: Term, right: Term) -> Term:
    """Equality, after cancelling what both sides begin and end with."""
    for text, literal in ((left, right), (right, left)):
        if literal.op == "const" and not _spellable(text, literal.data):
            return FALSE
    if JOINED not in (left.data, right.data):
        return eq(left, right)
    lefts, rights = list(pieces(left)), list(pieces(right))
    for end, step in ((0, 1), (-1, -1)):
        while (
            lefts
            and rights
            and (lefts[end] is rights[end] or lefts[end].op == rights[end].op == "const")
        ):
            if lefts[end] is rights[end]:
                del lefts[end], rights[end]
                continue
            short, long = sorted((lefts, rights), key=lambda side: len(side[end].data))
            cancelled, rest = short.pop(end).data[::step], long[end].data[::step]
            if not rest.startswith(cancelled):
                return FALSE
            long[end] = const(rest[len(cancelled) :][::step])
    left, right = concat(lefts), concat(rights)
    if JOINED in (left.data, right.data) and eq(length(left), length(right)) is FALSE:
        return FALSE
    return eq(left, right)


def among(text: Term, listed: frozenset[object]) -> Term:
    """Membership of a long list, spelt out only for the strings that the proof has met so far."""
    met = strings_met()
    inside = any_of(same(text, each) for each in met if each.data in listed)
    if sum(each.data in listed for each in met) == len(listed):
        return inside
    return inside | (_is_listed(listed)(text) & ~any_of(same(text, each) for each in met))


@dataclass(eq=False)
class Membership(Function):
    entries: frozenset[object] = frozenset()


@cached
def _is_listed(listed: frozenset[object]) -> Function:
    return Membership("listed", bool, entries=listed)


def relation(first: Test, second: Test, text: Term) -> Term:
    """What the first test passing says about the second, on the same string."""
    if LENGTH in (first, second):
        return TRUE
    if second.name in ("has", first.name) and _NATIVE[second.name](first.pattern, second.pattern):
        return implies(first(text), second(text))
    if first.name == second.name != "has" and not _NATIVE[first.name](
        second.pattern, first.pattern
    ):
        return ~(first(text) & second(text))
    return TRUE


def is_pattern_if_no_longer(passed: Test, text: Term) -> Term:
    return implies(
        passed(text) & (length(text) <= len(passed.pattern)), eq(text, const(passed.pattern))
    )
