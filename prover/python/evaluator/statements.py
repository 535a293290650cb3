"""Statements."""

import ast
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from io import StringIO

from prover.logic.terms import Term, const
from prover.python import heap, instances, operators, subscripts
from prover.python.accessors import are_exceptions, has_tag, type_of
from prover.python.evaluator import attributes, classes, definitions, exceptions, names, patterns
from prover.python.evaluator.expressions import assign, condition, evaluate
from prover.python.evaluator.syntax import is_main_guard, refuse
from prover.python.iteration import iterate
from prover.python.library import BUILTINS
from prover.python.loops import induct, watch_cost
from prover.python.machine import Machine
from prover.python.sequences import MOST_UNROLLED
from prover.python.state import PathEnded
from prover.python.values import UNBOUND, Scope, Value

Targets = tuple[object, object] | None  # where `break` and `continue` land
_MOST_UNCERTAIN_TURNS = 12


def run_block(m: Machine, block: list[ast.stmt], scope: Scope, loop: Targets = None) -> None:
    for statement in block:
        m.step()
        m.at(statement)
        m.in_case_split = False
        if m.skips_refused and isinstance(statement, ast.Expr | ast.Assign):
            _run_or_skip(m, statement, scope)
        else:
            _run(m, statement, scope, loop)


def _run_or_skip(m: Machine, node: ast.Expr | ast.Assign, scope: Scope) -> None:
    """Goes on past a refusal, as if the statement had given untyped data. This proves nothing."""
    path, store, since = m.path, dict(m.store), len(m.obligations)
    try:
        _run(m, node, scope, None)
    except PathEnded:
        if all(each.diagnostic.code != "not-modelled" for each in m.obligations[since:]):
            raise
        m.path, m.store = path, store
        for target in getattr(node, "targets", ()):
            assign(m, target, heap.anything(m), scope)


def _run(m: Machine, node: ast.stmt, scope: Scope, loop: Targets) -> None:
    def of(part: ast.expr) -> Value:
        return evaluate(m, part, scope)

    def block(statements: list[ast.stmt]) -> Callable[[], None]:
        return partial(run_block, m, statements, scope, loop)

    match node:
        case ast.Expr(ast.Yield(part)) if scope.yielded:
            scope.yielded(of(part) if part else None)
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
            value = operators.binary(m, type(op), *operands, in_place=True)
            subscripts.set_item(m, owner, key, value)
        case ast.AugAssign(ast.Attribute(whole, name), op, part):
            owner = of(whole)
            operands = (
                m.cases(owner, lambda option: attributes.attribute(m, option, name)),
                of(part),
            )
            m.at(node)
            value = operators.binary(m, type(op), *operands, in_place=True)
            m.cases(owner, lambda option: instances.set_attribute(m, option, name, value))
        case ast.AnnAssign(target, annotation, part):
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
            m.leave(scope, of(part) if part else None)
        case ast.Try(finalbody=final):
            attempt = partial(exceptions.run_try, m, node, scope, lambda body: block(body)())
            exceptions.run_finally(m, attempt, block(final)) if final else attempt()
        case ast.With(items, body):
            _with(m, items, scope, block(body))
        case ast.Raise(part, cause):
            exceptions.run_raise(
                m, of(part) if part else None, of(cause) if cause else None, bare=part is None
            )
        case ast.Assert(test, message):

            def fail() -> None:
                of(message or ast.Constant(None))
                m.at(test if isinstance(test, ast.Compare) else node)
                m.throw(AssertionError, "the assertion may fail")

            m.when(~condition(m, test, scope), fail)
        case ast.Delete(targets):
            for target in targets:
                _delete(m, target, scope)
        case ast.FunctionDef(name):
            made = definitions.define(m, node, scope)
            m.store[names.locate(m, scope, name)] = made
        case ast.ClassDef(name):
            made = classes.define(m, node, scope)
            m.store[names.locate(m, scope, name)] = made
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
        case ast.Name(name):
            names.load(m, scope, name)
            if name in BUILTINS:
                refuse(target, "`del` of a builtin's name", "Leave it out.")
            m.store[names.locate(m, scope, name)] = UNBOUND
        case _:
            refuse(target, "this `del`", "Delete one thing at a time.")


def _with(m: Machine, items: list[ast.withitem], scope: Scope, body: Callable[[], None]) -> None:
    """Only for a StringIO, which catches nothing and is closed at the end, and for `suppress`."""
    if not items:
        body()
        return
    opened = evaluate(m, items[0].context_expr, scope)
    rest = partial(_with, m, items[1:], scope, body)
    if has_tag(opened, suppress) and not items[0].optional_vars:
        if not are_exceptions(opened.fields):
            m.refuse("`suppress` of classes that depend on a branch", "Name them in the `with`.")
        exceptions.run_suppressing(m, rest, opened.fields)
        return
    if type_of(opened) is not StringIO:
        m.refuse("`with` on anything but a StringIO or `suppress`", "Use `try` and `finally`.")
    m.may_raise("it may be closed", ValueError, const(heap.CLOSED in m.hazards))
    try:
        if items[0].optional_vars:
            assign(m, items[0].optional_vars, opened, scope)
        rest()
    finally:
        m.hazards.add(heap.CLOSED)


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
        path, loops, was_costly = m.path.last_choice(), len(m.finished_loops), watch_cost(m)
        turn()
        uncertain += (m.path.last_choice() is not path) + 4 * (len(m.finished_loops) > loops)
        if uncertain > _MOST_UNCERTAIN_TURNS or was_costly():
            break
    restore()
    induct(m, space, turn)
