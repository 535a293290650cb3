"""`raise` and `try`. An exception is a record under its class."""

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from clauz3 import ToolError
from prover.diagnostics import Diagnostic
from prover.python.accessors import are_exceptions, as_record, is_exception, options, type_of
from prover.python.comparing import describe
from prover.python.evaluator import names
from prover.python.evaluator.expressions import peek
from prover.python.evaluator.syntax import refuse
from prover.python.machine import Machine
from prover.python.state import RAISED, Cause, Exit, Path, PathEnded, SomeError
from prover.python.values import UNBOUND, Record, Scope, Value

Block = Callable[[list[ast.stmt]], None]


def run_raise(m: Machine, error: Value, cause: Value, bare: bool) -> None:
    def of(option: Value) -> None:
        option = m.call(option, [], {}) if isinstance(option, type) else option
        if type(option) is not Record or not is_exception(option.tag):
            m.refuse(f"raising {describe(option)}", "Raise an exception, such as ValueError.")
        if option.tag is StopIteration and m.in_generator:
            m.refuse("raising StopIteration within a generator")
        name = "an error" if option.tag is SomeError else option.tag.__name__
        m.fail(option, Cause(f"the program raises {name} here"))

    if not all(is_exception(type_of(each)) for _, each in options(cause) if each is not None):
        m.refuse("this `from`", "Leave it out.")
    m.cases((m.handling or [None])[-1] if bare else error, of)


def _protected(m: Machine, action: Callable[[], None]) -> list[Exit]:
    with m.setting(handlers=m.handlers + 1):
        return m.attempt(action)


def _resume(m: Machine, exits: list[Exit], action: Callable[[Value], None]) -> list[Exit]:
    m.line = exits[0].line if exits else m.line
    return m.attempt(lambda: action(m.join(exits)))


def _pass_on(m: Machine, leaving: Exit, value: Value) -> None:
    m.line = leaving.line
    m.fail(as_record(value), leaving.cause) if leaving.cause else m.leave(leaving.target, value)


def _while_handling(m: Machine, error: Value, action: Callable[[], None]) -> None:
    with m.setting(handling=[*m.handling, error]):
        action()


def run_try(m: Machine, node: ast.Try, scope: Scope, run: Block) -> None:
    def handle(handler: ast.ExceptHandler, error: Value) -> None:
        action = partial(_while_handling, m, error, partial(run, handler.body))
        if not handler.name:
            action()
            return
        location = names.locate(m, scope, handler.name)
        m.store[location] = error
        run_finally(m, action, lambda: m.store.__setitem__(location, UNBOUND))

    since, calls = len(m.exits), m.calls_made
    normal = _protected(m, partial(run, node.body))
    raised = m.take_exits(since, lambda each: each.target is RAISED)
    calls_tool = m.calls_made > calls
    ends = _resume(m, normal, lambda _: run(node.orelse))
    for handler in node.handlers:
        sorted_out = [_sort_out(m, _classes(m, handler, each, scope), each) for each in raised]
        raised = [missed for _, missed in sorted_out if missed]
        ends += _resume(m, [caught for caught, _ in sorted_out if caught], partial(handle, handler))
    escapes = any(each.error is ToolError for each in raised)
    if escapes or (calls_tool and not m.tools_may_fail):
        m.warnings += [_blanket_warning(each) for each in node.handlers if _is_blanket(each)]
    for each in raised:
        _resume(m, [each], partial(_pass_on, m, each))
    m.join(ends)


def run_suppressing(m: Machine, action: Callable[[], None], kinds: tuple[type, ...]) -> None:
    since = len(m.exits)
    ends = _protected(m, action)
    for each in m.take_exits(since, lambda each: each.target is RAISED):
        caught, missed = _sort_out(m, kinds, each)
        ends += [replace(caught, value=None)] if caught else []
        if missed:
            _resume(m, [missed], partial(_pass_on, m, missed))
    m.join(ends)


def _is_blanket(handler: ast.ExceptHandler) -> bool:
    named = ast.walk(handler.type) if handler.type else [ast.Name("BaseException")]
    return any(isinstance(n, ast.Name) and n.id in ("Exception", "BaseException") for n in named)


def _blanket_warning(handler: ast.ExceptHandler) -> Diagnostic:
    message = "this `except` will not catch a tool's failure, which will end the run"
    return Diagnostic("blanket-except", handler.lineno, message, "Write `except clauz3.ToolError`.")


def _sort_out(m: Machine, kinds: tuple[type, ...], raised: Exit) -> tuple[Exit | None, Exit | None]:
    """The paths on which the handler catches the exception, and those on which it does not."""
    error = raised.error
    others = tuple(kind for kind in kinds if kind is not ToolError)
    if ToolError in kinds if error is ToolError else issubclass(error, others):
        return raised, None
    if error is not SomeError or not any(issubclass(kind, Exception) for kind in others):
        return None, raised
    matches = m.fresh("caught", bool)
    caught, missed = (
        replace(raised, path=Path(raised.path, guard), store=dict(raised.store))
        for guard in (matches, ~matches)
    )
    return caught, missed


def _classes(
    m: Machine, handler: ast.ExceptHandler, raised: Exit, scope: Scope
) -> tuple[type, ...]:
    if handler.type is None:
        return (BaseException,)
    m.path, m.store, kinds = raised.path, raised.store, None
    simple = ast.Name | ast.Attribute | ast.Tuple | ast.Load
    if all(isinstance(part, simple) for part in ast.walk(handler.type)):
        with suppress(PathEnded):
            kinds = peek(m, handler.type, scope)
    named = kinds if type(kinds) is tuple else (kinds,)
    if not are_exceptions(named):
        refuse(handler, "this `except`", "Name exception classes, as in `except ValueError:`.")
    return named


def run_finally(m: Machine, action: Callable[[], None], final: Callable[[], None]) -> None:
    def go_on(leaving: Exit, value: Value) -> None:
        _while_handling(m, None, final)
        _pass_on(m, leaving, value)

    since = len(m.exits)
    normal = _protected(m, action)
    groups: dict[object, list[Exit]] = {}
    for each in m.take_exits(since, lambda _: True):
        alike = (each.error, each.line, each.cause) if each.cause else each.target
        groups.setdefault(alike, []).append(each)
    for group in groups.values():
        _resume(m, group, partial(go_on, group[0]))
    m.join(_resume(m, normal, lambda _: final()))
