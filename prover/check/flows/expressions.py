"""The labels of an expression, and of what is assigned from it."""

import ast
import builtins
from collections.abc import Callable, Collection, Sequence
from typing import Any

from clauz3._layers.catalogue import Catalogue
from clauz3._layers.tools import Tool
from prover.check.flows.functions import Arguments, Function
from prover.check.flows.library import Library, Method
from prover.check.flows.memory import (
    ANY,
    FACTORY,
    NOTHING,
    GaveUp,
    Label,
    Part,
    Place,
    Value,
    decided,
    label_of,
    labels,
    one,
    places,
    read,
    size_of,
    union,
)
from prover.check.flows.names import METHOD_NAMES

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
GENERATOR = "generator"  # in the notes of a generator's scope: what it yields to
_LONGEST_NAME = 200


class Expressions(Library):
    def __init__(self, catalogue: Catalogue, words: Collection[str | None]) -> None:
        super().__init__(catalogue, words)
        self.global_names: dict[ast.AST | None, frozenset[str]] = {}  # by function
        # Inside a `for` loop, its variable has only what that loop gave it, though others reuse it.
        self.loop_variables: list[tuple[Place, frozenset[str], Place]] = []

    def _owner(self, name: str) -> Place:
        scope = self.scope
        while scope.of and name not in scope.names:
            if name in self.global_names.get(scope.node, ()):
                return self.module
            scope = scope.of
        return scope

    def load(self, name: str) -> Value:
        owner = self._owner(name)
        for scope, names, loop in reversed(self.loop_variables):
            if scope is self.scope and name in names:
                return loop.cells.get(name, NOTHING)
        found = owner.cells.get(name, NOTHING)
        if isinstance(owner.node, ast.ClassDef):  # until the class sets it, it is the module's
            found, owner = found | self.module.cells.get(name, NOTHING), self.module
        return found | one(name) if owner is self.module and name in vars(builtins) else found

    def set_name(self, name: str, value: Value) -> None:
        owner, value = self._owner(name), value | self.causes
        self.add(owner.cells, name, value)
        for scope, names, loop in self.loop_variables:
            if scope is owner and name in names:
                self.add(loop.cells, name, value)

    def imported(self, dotted: str) -> Value:
        if len(dotted) > _LONGEST_NAME:
            raise GaveUp
        module, _, name = dotted.rpartition(".")
        if type(tool := self.catalogue.modules.get(module, {}).get(name)) is Tool:
            return one(tool)
        return one(self.output if dotted in ("sys.stdout", "sys.stderr") else dotted)

    def value(self, node: ast.expr | None) -> Value:
        if node is None or type(node) is ast.Constant:
            if self.catchers:
                self.may_raise(NOTHING)
            return NOTHING
        self.step()
        found = self._value(node)
        if self.catchers:
            self.may_raise(found)
        return found

    def operands(self, node: ast.expr, *parts: ast.expr | None) -> list[Value]:
        """The values of these parts of `node`, which is then the expression being read."""
        found = [self.value(each) for each in parts]
        self.node = node
        return found

    def _value(self, node: ast.expr) -> Value:
        self.node = node
        match node:
            case ast.Name(name):
                return self.load(name)
            case ast.Attribute(owner, name):
                return self.attribute(self.operands(node, owner)[0], name)
            case ast.Call():
                return self._call(node)
            case ast.Subscript(owner, index):
                table, key = self.operands(node, owner, index)
                return self.subscript(table, key, index)
            case ast.JoinedStr(parts):
                return union(self.operands(node, *parts))
            case ast.FormattedValue(inner, _, layout):
                return self.labels_in(union(self.operands(node, inner, layout)))
            case ast.Slice(start, stop, step):
                return self.labels_in(union(self.operands(node, start, stop, step)))
            case ast.UnaryOp(op, operand):
                [found] = self.operands(node, operand)
                return size_of(found) if type(op) is ast.Not else self.operate(found, NOTHING)
            case ast.BinOp(left, op, right):
                first, second = self.operands(node, left, right)
                if type(op) in (ast.Add, ast.Mod, ast.Div) and any(map(_is_scalar, (left, right))):
                    return self.labels_in(first | second)
                return self.operate(first, second)
            case ast.BoolOp(_, [first, *rest]):
                return self._in_turn(first, rest, size_of, keeps=True)
            case ast.Compare(first, ops, rest):
                by_identity = all(type(op) in (ast.Is, ast.IsNot) for op in ops)
                return self._in_turn(first, rest, size_of if by_identity else self.labels_in)
            case ast.IfExp(test, yes, no):
                causes = size_of(self.value(test))
                with self.under(causes):
                    return self.value(yes) | self.value(no) | causes
            case ast.NamedExpr(target, inner):
                self.set_name(target.id, found := self.value(inner))
                return found
            case ast.Lambda():
                return self.define(node, self.scope)
            case ast.List(items) | ast.Set(items) | ast.Tuple(items):
                return self._display(node, items)
            case ast.Dict():
                return self._dict(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self._comprehension(node)
            case ast.Yield(inner):
                self.store(self.scope.notes[GENERATOR], ANY, self.value(inner))
                return NOTHING
            case ast.YieldFrom(inner):  # the prover allows both only as statements
                [found], generator = self.operands(node, inner), self.scope.notes[GENERATOR]
                self.store(generator, ANY, self.items(found))
                self.disturb(generator, size_of(found))
                return NOTHING
        raise GaveUp

    def _in_turn(
        self,
        first: ast.expr,
        rest: Sequence[ast.expr],
        test: Callable[[Value], Value],
        keeps: bool = False,
    ) -> Value:
        """Operands of which each is reached only as the earlier ones decide."""
        node, found = self.node, self.value(first)
        for index, each in enumerate(rest):
            self.node = node
            causes = decided(test(found)) if keeps or index else NOTHING
            with self.under(causes):
                found |= self.value(each) | causes
        self.node = node
        return found if keeps else decided(test(found))

    def operate(self, left: Value, right: Value) -> Value:
        """Arithmetic, or joining two collections. Joined dicts may still be defaultdicts."""
        if (both := left | right) == labels(both):
            return both
        tables = frozenset(each for each in places(both) if FACTORY in each.cells)
        items = self.items(both) | read(frozenset(e for e in places(both) if e.kind == "dict"))
        return self.listing(items, self.labels_in(both), "operator") | tables

    def attribute(self, owner: Value, name: str, is_called: bool = False) -> Value:
        found: set[Any] = set(decided(owner) if is_called else labels(owner))
        receivers = set()
        for each in owner:
            if type(each) is str:
                found.update(self.imported(f"{each}.{name}"))
            elif type(each) is Part and name in each.answer.names and not is_called:
                found.update(each.answer.cells.get(ANY, ()), [label_of(Part(each.answer, name))])
                continue
            elif type(each) is Part and not is_called:
                found.update(read(one(each), name))
            elif type(each) is Place and each.kind in ("instance", "class"):
                found.update(self.member(each, name), each.cells.get(ANY, ()))
                found.update(self.members(each) if each.kind == "class" else read(one(each), name))
                if each.of and any(type(own) is Function for own in each.of.cells.get(name, ())):
                    continue  # the class's own `add` is not a set's
            elif type(each) is Place and not is_called:
                found.update(read(one(each)))
            elif type(each) is Place and each.kind == "mixed" and "namedtuple" in self.words:
                found.add(each)  # a field may be a function
            if type(each) in (Label, Part, Place):
                receivers.add(each)
        is_ours = all(type(e) is Place and e.kind in ("instance", "class") for e in places(owner))
        if name in METHOD_NAMES or (is_called and not is_ours):
            found.add(Method(name, frozenset(receivers)))
        return frozenset(found)

    def subscript(self, owner: Value, key: Value, index: ast.expr) -> Value:
        if type(index) is ast.Slice:
            if owner == labels(owner):
                return owner | decided(key)
            return self.listing(self.items(owner), size_of(owner) | key, "slice")
        known = _constant(index)
        for place in places(owner):
            if factory := place.cells.get(FACTORY):
                table = one(place) | decided(owner)
                with self.under(self.labels_in(key) | size_of(table)):
                    self.put(table, key, None, self.call(factory, Arguments()))
        members = union(self.members(each) for each in places(owner) if each.kind == "class")
        generic = frozenset(each for each in owner if type(each) is str)  # as in `list[int]()`
        return union([read(owner, known), members, generic, decided(self.labels_in(key))])

    def _call(self, node: ast.Call) -> Value:
        arguments = Arguments()
        if type(function := node.func) is ast.Attribute:
            [owner] = self.operands(function, function.value)
            callee = self.attribute(owner, function.attr, is_called=True)
        else:
            callee = self.value(function)
        for each in node.args:
            if type(each) is ast.Starred:
                [spread] = self.operands(each, each.value)
                found = self.items(spread) | size_of(spread)
                self.may_raise(found)
                arguments.rest = (arguments.rest or NOTHING) | found
            elif arguments.rest is not None:
                arguments.rest |= self.value(each)
            else:
                arguments.positional.append(self.value(each))
        for keyword in node.keywords:
            if keyword.arg:
                arguments.named[keyword.arg] = self.value(keyword.value)
            else:
                arguments.mapping = (arguments.mapping or NOTHING) | self.value(keyword.value)
        self.node = node
        known = _constant(node.args[0]) if node.args and arguments.are_known else None
        found = NOTHING
        if type(known) is str and not arguments.named:  # so that `row.get("email")` names a field
            for each in callee:
                if type(each) is Method and each.name in ("get", "pop", "setdefault"):
                    default, callee = union(arguments.positional[1:]), callee - one(each)
                    with self.under(callee):
                        found |= self.look_up(each.name, each.receiver, NOTHING, known, default)
        return found | self.call(callee, arguments)

    def _display(self, node: ast.expr, parts: list[ast.expr]) -> Value:
        values = self.operands(node, *(e.value if type(e) is ast.Starred else e for e in parts))
        spread = union(v for v, e in zip(values, parts, strict=True) if type(e) is ast.Starred)
        if type(node) is ast.Tuple and not any(type(each) is ast.Starred for each in parts):
            return self.tuple_of(*values)
        items = union(v for v, e in zip(values, parts, strict=True) if type(e) is not ast.Starred)
        items |= self.items(spread)
        repeats = self.labels_in(items) if type(node) is ast.Set else NOTHING
        return self.listing(items, size_of(spread) | repeats)

    def _dict(self, node: ast.Dict) -> Value:
        made = one(self.place("dict"))
        for key, item in zip(node.keys, node.values, strict=True):
            given, value = self.operands(node, key, item)
            if key is None:
                self.update(made, value, {})
            else:
                self.put(made, given, _text_in(key), value)
        return made

    def _comprehension(self, node: Comprehension) -> Value:
        [first] = self.operands(node, node.generators[0].iter)
        made = self.place("dict" if type(node) is ast.DictComp else "list")
        scope = self.place("scope")
        targets = (each for loop in node.generators for each in ast.walk(loop.target))
        names = frozenset(e.id for e in targets if type(e) is ast.Name and type(e.ctx) is ast.Store)
        scope.of, scope.names = self.scope, names
        self.add(scope.notes, ANY, first)

        def loop(depth: int) -> None:
            if depth == len(node.generators):
                if isinstance(node, ast.DictComp):
                    key, value = self.operands(node, node.key, node.value)
                    self.put(one(made), key, None, value)
                    return
                [found] = self.operands(node, node.elt)
                self.store(one(made), ANY, found)
                if type(node) is ast.SetComp:
                    self.disturb(one(made), self.labels_in(found))
                return
            own = node.generators[depth]
            source = self.value(own.iter) if depth else scope.notes.get(ANY, NOTHING)

            def turn() -> None:
                causes = NOTHING
                for test in own.ifs:
                    with self.under(causes):
                        causes |= size_of(self.value(test))
                with self.under(causes):
                    loop(depth + 1)

            self.node = own
            self.each_item(source, own.target, self.place("scope", "loop"), turn)

        if type(node) is ast.GeneratorExp:
            return self.lazily(made, lambda: self.within(scope, lambda: loop(0)))
        self.within(scope, lambda: loop(0))
        return one(made)

    def each_item(
        self, source: Value, target: ast.expr, loop: Place, turn: Callable[[], object]
    ) -> None:
        with self.repeating(loop):
            items = self.items(source)
            with self.under(size_of(source)):
                self.assign(target, items)
                turn()
            for place in places(source):  # how far an iterator got depends on any `break`
                self.mark(place, self.causes if place.resume else NOTHING)

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.set_name(name, value)
            case ast.Attribute(owner, name):
                self.store(self.operands(target, owner)[0], name, value)
            case ast.Subscript(owner, index):
                table, key = self.operands(target, owner, index)
                if type(index) is ast.Slice:
                    value, key = self.items(value), key | size_of(value)
                self.put(table, key, _text_in(index), value)
            case ast.Tuple(parts) | ast.List(parts):
                self.node = target
                self._unpack(parts, value)
            case _:
                raise GaveUp

    def _unpack(self, parts: list[ast.expr], value: Value) -> None:
        is_plain = not any(type(each) is ast.Starred for each in parts)
        tuples = frozenset(each for each in places(value) if is_plain and each.kind == "tuple")
        items = self.items(value - tuples)
        self.may_raise(value)
        for index, part in enumerate(parts):
            if type(part) is ast.Starred:
                self.node = part
                self.assign(part.value, self.listing(items, size_of(value)))
            else:
                self.assign(part, items | read(tuples, index))

    def define(self, node: ast.FunctionDef | ast.Lambda, scope: Place) -> Value:
        own = node.args
        in_order = (own.posonlyargs + own.args)[::-1]
        defaults = [*zip(in_order, own.defaults[::-1], strict=False)]
        for parameter, default in [*defaults, *zip(own.kwonlyargs, own.kw_defaults, strict=True)]:
            self.add(scope.notes, (node, parameter.arg), self.value(default))
        return one(Function(node, scope))


def _constant(node: ast.expr) -> str | int | None:
    match node:
        case ast.Constant(str() | int() as value) if type(value) is not bool:
            return value
    return None


def _text_in(node: ast.expr) -> str | None:
    return found if type(found := _constant(node)) is str else None


def _is_scalar(node: ast.expr) -> bool:
    return type(node) is ast.JoinedStr or _constant(node) is not None
