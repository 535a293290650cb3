"""`match`, on literals, sequences, mappings and plain types."""

import ast
from collections import deque
from collections.abc import Callable
from functools import partial

from prover.logic.terms import FALSE, TRUE, Term, all_of, const, eq
from prover.python import dicts, heap, untyped
from prover.python.accessors import is_untyped, term_of, type_of, value_of
from prover.python.comparing import describe, truth
from prover.python.containers import DICTS, contents
from prover.python.evaluator.expressions import condition, evaluate, spread
from prover.python.evaluator.names import locate
from prover.python.machine import Machine
from prover.python.operators import compare
from prover.python.values import Marker, Scope, Value

Captures = list[tuple[str, Value]]


def match(
    m: Machine,
    subject: Value,
    cases: list[ast.match_case],
    scope: Scope,
    run: Callable[[list[ast.stmt]], None],
) -> None:
    def attempt(case: ast.match_case) -> None:
        def matched(captures: Captures) -> None:
            m.store.update((locate(m, scope, name), value) for name, value in captures)
            m.when(condition(m, case.guard, scope) if case.guard else TRUE, chosen)
            m.leave(missed)

        def chosen() -> None:
            run(case.body)
            m.leave(done)

        m.catch(
            missed := object(), lambda: _match(m, [(case.pattern, subject)], [], scope, matched)
        )

    def attempt_each() -> None:
        for case in cases:
            attempt(case)

    m.catch(done := object(), attempt_each)


def _match(
    m: Machine,
    waiting: list[tuple[ast.pattern, Value]],
    captures: Captures,
    scope: Scope,
    matched: Callable[[Captures], None],
) -> None:
    """Calls `matched`, which does not return, on the paths where every waiting pattern fits."""
    if not waiting:
        matched(captures)
    (pattern, value), *rest = waiting

    def go_on(test: Term, *first: tuple[ast.pattern, Value], named: Captures = captures) -> None:
        m.when(test, lambda: _match(m, [*first, *rest], named, scope, matched))

    def sequence(parts: list[ast.pattern], option: Value) -> None:
        kind = type_of(option)
        if is_untyped(option):
            m.when(heap.is_rich(m, option.term), lambda: m.refuse("matching what may be a tuple"))
        if isinstance(option, Marker) or kind in (range, deque):
            m.refuse(f"matching {describe(option)}", "Make it a list first.")
        if kind in (list, tuple):
            stars = (n for n, part in enumerate(parts) if isinstance(part, ast.MatchStar))
            star = next(stars, None)
            length = contents(m, option).length
            fits = eq(length, const(len(parts))) if star is None else length >= len(parts) - 1
            values = partial(spread, m, option, len(parts), star)
            m.when(fits, lambda: go_on(TRUE, *zip(parts, values(), strict=True)))

    def mapping(keys: list[Value], parts: list[ast.pattern], option: Value) -> None:
        if isinstance(option, Marker):
            m.refuse(f"matching {describe(option)}")
        if type_of(option) in DICTS:
            found = (dicts.lookup(m, option, key) for key in keys)
            fits = all_of([dicts.has_key(m, option, key) for key in keys])
            m.when(fits, lambda: go_on(TRUE, *zip(parts, found, strict=True)))

    def each_option(kind: type, action: Callable[[Value], None]) -> None:
        m.cases(value, lambda option: m.cases(untyped.opened(m, option, kind), action))

    match pattern:
        case ast.MatchValue() | ast.MatchSingleton():
            go_on(_is_one_of(m, value, [pattern], scope))
        case ast.MatchAs(name=name) | ast.MatchStar(name):
            inner = [(part, value)] if (part := getattr(pattern, "pattern", None)) else []
            go_on(TRUE, *inner, named=[*captures, (name, value)] if name else captures)
        case ast.MatchOr(alternatives) if all(
            isinstance(each, ast.MatchValue | ast.MatchSingleton) for each in alternatives
        ):
            go_on(_is_one_of(m, value, alternatives, scope))
        case ast.MatchSequence(parts):
            each_option(list, lambda option: sequence(parts, option))
        case ast.MatchMapping(keys, parts, None) if all(isinstance(k, ast.Constant) for k in keys):
            each_option(
                dict, lambda option: mapping([evaluate(m, k, scope) for k in keys], parts, option)
            )
        case ast.MatchClass(named, [] | [_] as inner, [], []) if (
            kind := evaluate(m, named, scope)
        ) in (bool, int, float, str, list, dict):
            fits = truth(m, m.call(isinstance, [value, kind], {}))
            go_on(fits, *((part, value) for part in inner))
        case _:
            m.refuse("this kind of `case`", "Use `if` and `isinstance`.")


def _is_one_of(m: Machine, value: Value, literals: list[ast.pattern], scope: Scope) -> Term:
    """None is evaluated after the first that matches."""
    match literals:
        case [ast.MatchValue(literal), *rest]:
            found = compare(m, ast.Eq, value, evaluate(m, literal, scope))
        case [ast.MatchSingleton(constant), *rest]:
            found = compare(m, ast.Is, value, constant)
        case _:
            return FALSE
    return term_of(
        m.branch(found, lambda: True, lambda: value_of(_is_one_of(m, value, rest, scope)))
    )
