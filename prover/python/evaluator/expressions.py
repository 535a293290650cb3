"""Expressions, in CPython's order of evaluation."""

import ast
import itertools
from collections.abc import Callable
from functools import partial

from prover.logic.terms import Term, const
from prover.python import dicts, formatting, instances, operators, subscripts, untyped
from prover.python.accessors import as_seq, as_tuple, is_scalar, pairs_in, type_of, value_of
from prover.python.arguments import SPREAD
from prover.python.comparing import describe, may_not_hash, truth
from prover.python.containers import DICTS, append, new, new_sequence
from prover.python.evaluator import attributes, names, starred
from prover.python.evaluator.syntax import refuse
from prover.python.iteration import items_of, iterate, stream, unpack
from prover.python.machine import Machine
from prover.python.native import adopt, check_types, within_limits
from prover.python.sequences import item_at, space_within, window
from prover.python.sets import fill_set
from prover.python.state import PathEnded
from prover.python.values import (
    EMPTY,
    Body,
    Closure,
    Each,
    Item,
    Record,
    Ref,
    Scope,
    Seq,
    Sym,
    Value,
    Walk,
)

_MOST_HASHED_TOGETHER = 15  # CPython builds a longer display an item at a time


def evaluate(m: Machine, node: ast.expr, scope: Scope) -> Value:
    line = m.line
    value = _evaluate(m, node, scope)
    m.line = line  # what is done with the value is not done on this expression's line
    return value


def _evaluate(m: Machine, node: ast.expr, scope: Scope) -> Value:
    def of(part: ast.expr) -> Value:
        return evaluate(m, part, scope)

    m.step()
    match node:
        case ast.Constant(literal):
            return adopt(m, literal) if type(literal) is bytes else within_limits(literal)
        case ast.Name(name):
            m.at(node)
            return names.load(m, scope, name)
        case ast.Attribute(part, name):
            owner = of(part)
            m.at(node)
            return m.cases(owner, lambda option: attributes.attribute(m, option, name))
        case ast.Call(part):
            function = of(part)
            match node.args:
                case [ast.Starred(rows)] if not node.keywords and starred.takes_any_count(function):
                    seq = items_of(m, of(rows))
                    m.at(node)
                    return starred.call(m, function, seq)
            args, kwargs = _arguments(m, function, node, scope)
            m.at(node)
            return m.call(function, args, kwargs)
        case ast.BinOp(ast.Constant(str(template)), ast.Mod(), ast.Tuple() as right):
            before, items = dict(m.store), of(right)
            m.at(node)
            # CPython may format each item before it evaluates the next, which could change it.
            is_sure = m.store == before or (type(items) is tuple and all(map(is_scalar, items)))
            return formatting.percent(m, template if is_sure else Sym(const(template)), items)
        case ast.BinOp(left, op, right):
            operands = of(left), of(right)
            m.at(node)
            return operators.binary(m, type(op), *operands)
        case ast.UnaryOp(op, part):
            operand = of(part)
            m.at(node)
            return operators.unary(m, type(op), operand)
        case ast.BoolOp(op, parts):
            return _short_circuit(m, isinstance(op, ast.And), parts, of)
        case ast.Compare(left):
            return _chain(m, node, of(left), 0, of)
        case ast.IfExp(test, yes, no):
            return m.branch(condition(m, test, scope), lambda: of(yes), lambda: of(no))
        case ast.Subscript(part, index):
            owner, key = of(part), of(index)
            m.at(node)
            return subscripts.get_item(m, owner, key)
        case ast.Slice(lower, upper, step):
            return Record(slice, tuple(of(end) if end else None for end in (lower, upper, step)))
        case ast.JoinedStr(parts):
            return formatting.join_text([of(part) for part in parts])
        case ast.FormattedValue(part, conversion, spec):
            value, its_spec = of(part), of(spec) if spec else ""
            m.at(node)
            value = value if conversion < 0 else formatting.convert(m, value, chr(conversion))
            return formatting.formatted(m, value, its_spec)
        case ast.Set():
            return _set(m, node, of)
        case ast.Tuple(parts) | ast.List(parts):
            seq = _display(m, parts, scope, node)
            m.at(node)
            return new_sequence(m, list if isinstance(node, ast.List) else tuple, seq)
        case ast.Dict(keys, values):
            return _dict(m, node, list(zip(keys, values, strict=True)), of)
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return _comprehension(m, node, scope)
        case ast.NamedExpr(target, part):
            assign(m, target, value := of(part), scope)
            return value
        case ast.Lambda():
            return closure(m, node, scope)
    refuse(node, f"`{ast.unparse(node)}`", "Say it with simpler expressions.")


def peek(m: Machine, node: ast.expr, scope: Scope) -> Value:
    """For what CPython may evaluate at another time, or never. So it must do nothing."""
    before, stops = (m.path, dict(m.store), m.calls_made, len(m.exits)), len(m.stops)
    since, ends = len(m.obligations), m.attempt(lambda: evaluate(m, node, scope))
    blocks = m.obligations[since:] or any(each.cause.grade == "mistake" for each in m.stops[stops:])
    if not ends and blocks and m.path is before[0]:
        raise PathEnded
    if not ends or m.stops[stops:] or before != (m.path, m.store, m.calls_made, len(m.exits)):
        refuse(node, f"`{ast.unparse(node)}` here", "Name a class or a function directly.")
    return ends[0].value


def condition(m: Machine, node: ast.expr, scope: Scope) -> Term:
    """The truth of an expression, without building the values that `and` and `or` would pick."""

    def test(part: ast.expr) -> Value:
        return value_of(condition(m, part, scope))

    match node:
        case ast.BoolOp(op, parts):
            return truth(m, _short_circuit(m, isinstance(op, ast.And), parts, test))
        case ast.UnaryOp(ast.Not(), part):
            return ~condition(m, part, scope)
    return truth(m, evaluate(m, node, scope))


def _short_circuit(
    m: Machine, both: bool, parts: list[ast.expr], of: Callable[[ast.expr], Value]
) -> Value:
    first = of(parts[0])
    if len(parts) == 1:
        return first
    goes_on = truth(m, first) if both else ~truth(m, first)
    settled = (not both) if type_of(first) is bool else first
    return m.branch(
        goes_on, lambda: _short_circuit(m, both, parts[1:], of), lambda: m.narrow(settled)
    )


def _chain(
    m: Machine, node: ast.Compare, left: Value, index: int, of: Callable[[ast.expr], Value]
) -> Value:
    right = of(node.comparators[index])
    m.at(node)
    holds = operators.compare(m, type(node.ops[index]), left, right)
    if index + 1 == len(node.ops):
        return value_of(holds)
    return m.branch(holds, lambda: _chain(m, node, right, index + 1, of), lambda: False)


def _display(m: Machine, parts: list[ast.expr], scope: Scope, node: ast.expr) -> Seq:
    found: list[Item | Each] = []
    for part in parts:
        if isinstance(part, ast.Starred):
            source = evaluate(m, part.value, scope)
            m.at(node)
            found += items_of(m, source).parts
        else:
            found.append(Item(evaluate(m, part, scope)))
    return Seq(tuple(found))


def _set(m: Machine, node: ast.Set, of: Callable[[ast.expr], Value]) -> Value:
    """The items before any `*` are evaluated and then hashed, and later ones are hashed at once."""
    m.at(node)
    made, waiting, starred_yet = new(m, set), [], False
    for part in node.elts:
        starred_yet |= isinstance(part, ast.Starred)
        if not starred_yet:
            waiting.append(_key(m, of(part), len(node.elts)))
            continue
        fill_set(m, made, iterate(m, tuple(waiting)))
        waiting = []
        source = of(part.value) if isinstance(part, ast.Starred) else (of(part),)
        m.at(node)
        fill_set(m, made, iterate(m, source))
    m.at(node)
    return fill_set(m, made, iterate(m, tuple(waiting)))


def _key(m: Machine, key: Value, among: int) -> Value:
    if among > _MOST_HASHED_TOGETHER:
        may_not_hash(m, key)
    return key


def _dict(
    m: Machine,
    node: ast.Dict,
    pairs: list[tuple[ast.expr | None, ast.expr]],
    of: Callable[[ast.expr], Value],
) -> Value:
    m.at(node)
    made = new(m, dict)
    for is_spread, run in itertools.groupby(pairs, lambda pair: pair[0] is None):
        if is_spread:
            for _, part in run:
                operators.update_dict(m, made, _mapping(m, of(part)))
            continue
        entries = [(_key(m, of(key), len(pairs)), of(part)) for key, part in run if key]
        m.at(node)
        for entry in entries:
            dicts.store(m, made, *entry)
    return new(m, dict, *(as_seq(m.store.pop((made, slot), EMPTY)) for slot in range(3)))


def _mapping(m: Machine, source: Value) -> Value:
    """What `**` is applied to."""

    def of(option: Value) -> Value:
        if type_of(option := untyped.expected(m, option, dict)) not in DICTS:
            check_types(m, lambda each: {**each}, option)
            m.refuse(f"`**` on {describe(option)}")
        return option

    return m.cases(source, of)


def _arguments(
    m: Machine, function: Value, node: ast.Call, scope: Scope
) -> tuple[list[Value], dict[str, Value]]:
    # With a lone `*argument`, CPython evaluates the keywords before it goes through the argument.
    match node.args:
        case [ast.Starred(part)] if node.keywords:
            source, kwargs = evaluate(m, part, scope), _named(m, node, scope)
            m.at(node)
            seq = items_of(m, source)
        case _:
            seq, kwargs = _display(m, node.args, scope, node), _named(m, node, scope)
    if seq.plain is None and function is not print:
        m.refuse("`*` on a collection whose length is not fixed", "Pass the collection itself.")
    return seq.plain or [], kwargs


def _named(m: Machine, node: ast.Call, scope: Scope) -> dict[str, Value]:
    kwargs: dict[str, Value] = {}
    for keyword in node.keywords:
        if SPREAD in kwargs and not isinstance(keyword.value, ast.Constant | ast.Name):
            m.refuse("this argument after `**`", "Put `**` last.")
        value = evaluate(m, keyword.value, scope)
        pairs = {keyword.arg: value} if keyword.arg else _keywords(m, _mapping(m, value))
        if kwargs.keys() & pairs.keys():
            m.refuse("an argument that is given twice")
        kwargs.update(pairs)
    return kwargs


def _keywords(m: Machine, table: Value) -> dict[str, Value]:
    pairs = dicts.items(m, table).plain if type_of(table) in DICTS else None
    named = {k: value for k, value in pairs_in(pairs or ()) if type(k) is str and k != SPREAD}
    if pairs is None or len(named) < len(pairs):
        return {SPREAD: m.call(dict, [table], {}) if type(table) is Ref else table}
    return named


def closure(m: Machine, node: ast.FunctionDef | ast.Lambda, scope: Scope) -> Closure:
    own = node.args
    positional = own.posonlyargs + own.args
    optional = positional[len(positional) - len(own.defaults) :] + own.kwonlyargs
    given = zip(optional, [*own.defaults, *own.kw_defaults], strict=True)
    _capture(scope)
    defaults = {each.arg: evaluate(m, default, scope) for each, default in given if default}
    return Closure(node, scope, defaults)


def _capture(scope: Scope | None) -> None:
    while scope:
        scope.captured, scope = True, scope.parent


def _comprehension(
    m: Machine, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp, outer: Scope
) -> Value:
    targets = (part for clause in node.generators for part in ast.walk(clause.target))
    own = frozenset(n.id for n in targets if type(n) is ast.Name and type(n.ctx) is ast.Store)
    source = evaluate(m, node.generators[0].iter, outer)
    m.at(node)
    first = iterate(m, source)

    def walk(body: Body) -> None:
        scope = Scope(own, outer)

        def clause(index: int, items: Walk) -> None:
            def turn(item: Value) -> None:
                assign(m, node.generators[index].target, item, scope)
                passing(index, node.generators[index].ifs)

            items(turn)

        def passing(index: int, tests: list[ast.expr]) -> None:
            if tests:
                m.when(condition(m, tests[0], scope), lambda: passing(index, tests[1:]))
            elif index + 1 < len(node.generators):
                clause(index + 1, iterate(m, evaluate(m, node.generators[index + 1].iter, scope)))
            elif isinstance(node, ast.DictComp):
                body((evaluate(m, node.key, scope), evaluate(m, node.value, scope)))
            else:
                body(evaluate(m, node.elt, scope))

        clause(0, first)
        scope.release(m.store)

    if isinstance(node, ast.GeneratorExp):
        _capture(outer)
        return stream(m, walk)
    if isinstance(node, ast.SetComp):
        return fill_set(m, new(m, set), walk)
    if isinstance(node, ast.DictComp):
        made = new(m, dict)
        walk(lambda pair: dicts.store(m, made, *as_tuple(pair)))
    else:
        walk(partial(append, m, made := new(m, list)))
    return made


def assign(m: Machine, target: ast.expr, value: Value, scope: Scope) -> None:
    match target:
        case ast.Name(name):
            m.store[names.locate(m, scope, name)] = value
        case ast.Subscript(owner, index):
            parts = evaluate(m, owner, scope), evaluate(m, index, scope)
            m.at(target)
            subscripts.set_item(m, *parts, value)
        case ast.Attribute(part, name):
            whole = evaluate(m, part, scope)
            m.at(target)
            m.cases(whole, lambda option: instances.set_attribute(m, option, name, value))
        case ast.Tuple(parts) | ast.List(parts):
            m.at(target)
            star = next((n for n, part in enumerate(parts) if isinstance(part, ast.Starred)), None)
            values = m.cases(value, lambda option: tuple(spread(m, option, len(parts), star)))
            for part, each in zip(parts, as_tuple(values), strict=True):
                assign(m, part.value if isinstance(part, ast.Starred) else part, each, scope)


def spread(m: Machine, value: Value, count: int, star: int | None) -> list[Value]:
    """A value for each of `count` targets, of which the one at `star` takes a list."""
    if star is None:
        return unpack(m, value, count)
    seq, after = items_of(m, value), count - star - 1
    m.raise_if(seq.length < star + after, ValueError, "there may be too few items")
    middle = window(seq, const(star), seq.length - after, space_within(seq))
    return [
        *(item_at(seq, const(n)) for n in range(star)),
        new(m, list, middle),
        *(item_at(seq, seq.length - n) for n in range(after, 0, -1)),
    ]
