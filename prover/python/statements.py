"""Statements."""

import ast
from collections.abc import Callable
from functools import partial

from prover.diagnostics import TooHard
from prover.logic.terms import Term
from prover.python import definitions, names, operators, patterns, subscripts
from prover.python.comparing import describe
from prover.python.expressions import assign, condition, evaluate
from prover.python.iteration import iterate
from prover.python.loops import induct
from prover.python.machine import RAISED, Exit, Machine, Scope
from prover.python.sequences import MOST_UNROLLED
from prover.python.syntax import is_main_guard, refuse
from prover.python.values import UNBOUND, Record, Value, options, type_of

Targets = tuple[object, object] | None  # where `break` and `continue` land
_MOST_UNCERTAIN_TURNS = 12


def run_block(m: Machine, block: list[ast.stmt], scope: Scope, loop: Targets = None) -> None:
    for statement in block:
        m.step()
        m.at(statement)
        _run(m, statement, scope, loop)


def _run(m: Machine, node: ast.stmt, scope: Scope, loop: Targets) -> None:
    def of(part: ast.expr) -> Value:
        return evaluate(m, part, scope)

    def block(statements: list[ast.stmt]) -> Callable[[], None]:
        return partial(run_block, m, statements, scope, loop)

    match node:
        case ast.Expr(ast.Yield(part)) if scope.yielded:
            scope.yielded(part and of(part))
        case ast.Expr(ast.YieldFrom(part)) if scope.yielded:
            iterate(m, of(part))(scope.yielded)
        case ast.Expr(part):
            of(part)
        case ast.Assign(targets, part):
            value = of(part)
            for target in targets:
                assign(m, target, value, scope)
        case ast.If() if scope is m.module and is_main_guard(node):
            block(node.orelse)()
        case ast.If(test, yes, no):
            m.branch(condition(m, test, scope), block(yes), block(no))
        case ast.AugAssign(ast.Name(name) as target, op, part):
            operands = names.load(m, scope, name), of(part)
            m.at(node)
            assign(m, target, operators.binary(m, type(op), *operands, in_place=True), scope)
        case ast.AugAssign(ast.Subscript(whole, index), op, part):
            owner, key = of(whole), of(index)
            operands = subscripts.get_item(m, owner, key), of(part)
            m.at(node)
            subscripts.set_item(
                m, owner, key, operators.binary(m, type(op), *operands, in_place=True)
            )
        case ast.AnnAssign(ast.Name() as target, annotation, part):
            if part:
                assign(m, target, of(part), scope)
            if scope is m.module:
                definitions.annotate(m, annotation, scope)
        case ast.Match(subject, cases):
            patterns.match(m, of(subject), cases, scope, lambda body: block(body)())
        case ast.For() | ast.While():
            m.catch(ended := object(), partial(_loop, m, node, scope, ended, block(node.orelse)))
        case ast.Break() | ast.Continue() if loop:
            m.leave(loop[isinstance(node, ast.Continue)])
        case ast.Return(part):
            m.leave(scope, part and of(part))
        case ast.Try(finalbody=final):
            attempt = partial(_try, m, node, scope, loop)
            _finally(m, attempt, block(final)) if final else attempt()
        case ast.Raise(part, cause):
            _raise_statement(m, part and of(part), cause and of(cause), bare=part is None)
        case ast.Assert(test, message):

            def fail() -> None:
                of(message or ast.Constant(None))
                m.throw(AssertionError, "the assertion may fail")

            m.when(~condition(m, test, scope), fail)
        case ast.Delete(targets):
            for target in targets:
                _delete(m, target, scope)
        case ast.FunctionDef() | ast.ClassDef():
            m.store[names.locate(m, scope, node.name)] = definitions.define(m, node, scope)
        case ast.Import() | ast.ImportFrom():
            names.run_import(m, node, scope)
        case ast.Pass() | ast.Global() | ast.Nonlocal():
            pass
        case _:
            refuse(node, "this statement", "Say it with simpler statements.")


def _delete(m: Machine, target: ast.expr, scope: Scope) -> None:
    match target:
        case ast.Subscript(owner, index):
            subscripts.delete_item(m, evaluate(m, owner, scope), evaluate(m, index, scope))
        case _:
            refuse(target, "`del` of a variable", "Leave it out.")


def _loop(
    m: Machine,
    node: ast.For | ast.While,
    scope: Scope,
    ended: object,
    otherwise: Callable[[], None],
) -> None:
    def body() -> None:
        turn_ended = object()
        m.catch(turn_ended, lambda: run_block(m, node.body, scope, (ended, turn_ended)))

    def turn(target: ast.expr, item: Value) -> None:
        assign(m, target, item, scope)
        body()

    if isinstance(node, ast.While):
        done = object()
        m.catch(done, lambda: _while(m, lambda: condition(m, node.test, scope), body, done))
    else:
        source = evaluate(m, node.iter, scope)
        m.at(node)
        iterate(m, source)(partial(turn, node.target))
    otherwise()


def _while(m: Machine, test: Callable[[], Term], body: Callable[[], None], done: object) -> None:
    def turn(_: object = None) -> None:
        m.when(~test(), lambda: m.leave(done))
        body()

    # Follow it turn by turn if it soon ends on every path, and otherwise start again by induction.
    restore, space, uncertain = m.checkpoint(), m.node, 0
    for _ in range(MOST_UNROLLED):
        path, loops = m.path, len(m.finished_loops)
        turn()
        uncertain += (m.path is not path) + 4 * (len(m.finished_loops) > loops)
        if uncertain > _MOST_UNCERTAIN_TURNS:
            break
    if m.guessing:
        raise TooHard("a loop does not end")
    restore()
    induct(m, space, turn)


def _raise_statement(m: Machine, error: Value, cause: Value, bare: bool) -> None:
    def of(one: Value) -> None:
        one = m.call(one, [], {}) if isinstance(one, type) else one
        if not (
            type(one) is Record and isinstance(one.tag, type) and issubclass(one.tag, BaseException)
        ):
            m.refuse(f"raising {describe(one)}", "Raise an exception, such as ValueError.")
        _raise(m, one)

    kinds = {type_of(each) for _, each in options(cause) if each is not None}
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        m.refuse("this `from`", "Leave it out.")
    m.cases((m.handling or [None])[-1] if bare else error, of)


def _raise(m: Machine, error: Record) -> None:
    why, hint = (each if type(each) is str else "" for each in error.fields)
    m.throw(error.tag, why or "the program raises it", hint)


def _protected(m: Machine, action: Callable[[], object]) -> list[Exit]:
    m.handlers += 1
    try:
        return m.attempt(action)
    finally:
        m.handlers -= 1


def _resume(m: Machine, exits: list[Exit], action: Callable[[Value], object]) -> list[Exit]:
    m.line = exits[0].line if exits else m.line
    return m.attempt(lambda: action(m.join(exits)))


def _while_handling(m: Machine, error: Value, action: Callable[[], None]) -> None:
    m.handling.append(error)
    try:
        action()
    finally:
        m.handling.pop()


def _try(m: Machine, node: ast.Try, scope: Scope, loop: Targets) -> None:
    def handle(handler: ast.ExceptHandler, error: Value) -> None:
        action = partial(
            _while_handling, m, error, partial(run_block, m, handler.body, scope, loop)
        )
        if not handler.name:
            action()
            return
        location = names.locate(m, scope, handler.name)
        m.store[location] = error
        _finally(m, action, lambda: m.store.__setitem__(location, UNBOUND))

    since = len(m.exits)
    normal = _protected(m, partial(run_block, m, node.body, scope, loop))
    raised = m.take_exits(since, lambda each: each.target is RAISED)
    ends = _resume(m, normal, lambda _: run_block(m, node.orelse, scope, loop))
    for handler in node.handlers:
        caught = [each for each in raised if _catches(m, handler, each, scope)]
        raised = [each for each in raised if not any(each is one for one in caught)]
        ends += _resume(m, caught, partial(handle, handler))
    for each in raised:
        _resume(m, [each], partial(_raise, m))
    m.join(ends)


def _catches(m: Machine, handler: ast.ExceptHandler, raised: Exit, scope: Scope) -> bool:
    if handler.type is None:
        return True
    m.path, m.store, kinds = raised.path, raised.store, None
    if all(
        isinstance(part, ast.Name | ast.Attribute | ast.Tuple | ast.Load)
        for part in ast.walk(handler.type)
    ):
        kinds = next(
            (end.value for end in m.attempt(partial(evaluate, m, handler.type, scope))), None
        )
    kinds = kinds if type(kinds) is tuple else (kinds,)
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in kinds):
        refuse(handler, "this `except`", "Name exception classes, as in `except ValueError:`.")
    return issubclass(raised.value.tag, kinds)


def _finally(m: Machine, action: Callable[[], object], final: Callable[[], None]) -> None:
    def go_on(leaving: Exit, value: Value) -> None:
        _while_handling(m, None, final)
        m.line = leaving.line
        _raise(m, value) if leaving.target is RAISED else m.leave(leaving.target, value)

    since = len(m.exits)
    normal = _protected(m, action)
    groups: dict[object, list[Exit]] = {}
    for each in m.take_exits(since, lambda _: True):
        groups.setdefault(id(each) if each.target is RAISED else each.target, []).append(each)
    for group in groups.values():
        _resume(m, group, partial(go_on, group[0]))
    m.join(_resume(m, normal, lambda _: final()))
