"""Statements, and the reading of a whole program."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import nullcontext

from clauz3._layers.catalogue import Catalogue
from clauz3._programs import ENTRY
from clauz3._types.kinds import Kind
from prover.check.flows.control import RAISED
from prover.check.flows.expressions import GENERATOR, Expressions
from prover.check.flows.functions import RESULT, Arguments, Function, can_hold
from prover.check.flows.memory import (
    ANY,
    INPUT,
    NOTHING,
    GaveUp,
    Label,
    Place,
    Value,
    decided,
    one,
    places,
    size_of,
    union,
)
from prover.python.evaluator.syntax import all_nodes, bound_names, is_generator, is_main_guard

_BINDINGS = frozenset(("property", "staticmethod", "classmethod"))


class Reader(Expressions):
    def __init__(self, catalogue: Catalogue, tree: ast.Module) -> None:
        nodes = list(all_nodes(tree.body))
        fields = ("id", "attr", "name", "arg")
        super().__init__(
            catalogue, {getattr(node, each, None) for node in nodes for each in fields}
        )
        self.tree, self._loops = tree, list[tuple[Place, Place]]()
        self.steps_left = min(50_000 + 30 * len(nodes), 500_000)
        declarations = (each for each in nodes if isinstance(each, ast.Global | ast.Nonlocal))
        self._shared = {name for each in declarations for name in each.names}

    def read_program(self, labelled: Mapping[str, Kind] | None = None) -> None:
        """Until nothing more is found. `labelled` are inputs to follow too. Raises GaveUp."""
        whole_run, inputs = Place("scope"), Place("mixed")
        inputs.cells[ANY] = one(inputs)
        arguments = self._labelled(labelled) if labelled else Arguments(rest=one(inputs))
        self.changed = True
        while self.changed:
            self.changed, self.written, self.resumed = False, {}, set()
            # A run that ends by `sys.exit` has finished, as if all of it were in a `try`.
            self.catchers = [(whole_run, "exit")] if self._names("exit", "SystemExit") else []
            with self.landing(whole_run):
                self.block(self.tree.body)
                self.node = self.tree
                result = self.call(self.load(ENTRY), arguments)
                self.write(one(self.output), self.labels_in(result))

    def _labelled(self, inputs: Mapping[str, Kind]) -> Arguments:
        """They are given as with `**`, since any of them may be left out for its default."""
        given = Place("dict")
        for name, kind in inputs.items():
            value = one(Label(INPUT, rows=name, field=name))  # `decided` keeps only the rows
            if can_hold(kind):
                holder = Place("mixed")
                value = self.add(holder.cells, ANY, value | one(holder))
                self.mark(holder, value)
            given.cells[name] = value
        return Arguments(mapping=one(given))

    def _names(self, *words: str) -> bool:
        return any(each in self.words for each in words)

    def enter(self, function: Function, scope: Place) -> Value:
        node = function.node
        scope.names, self.global_names[node] = bound_names(node)

        def body() -> None:
            loops, self._loops = self._loops, []
            with self.landing(scope):
                if isinstance(node, ast.Lambda):
                    self.add(scope.notes, RESULT, self.value(node.body))
                else:
                    self.block(node.body)
            self._loops = loops

        if is_generator(node):
            made = self._places.setdefault((scope, GENERATOR), Place("list"))
            self.add(scope.notes, GENERATOR, one(made))
            return self.lazily(made, lambda: self.within(scope, body))
        self.within(scope, body)
        return scope.notes.get(RESULT, NOTHING)

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for node in statements:
            self.step()
            self.node = node
            if self.catchers:
                self.may_raise(NOTHING)
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(value):
                self.value(value)
            case ast.Assign(targets, value):
                found = self.value(value)
                for target in targets:
                    self.assign(target, found)
            case ast.AnnAssign(target, _, value):
                if value:
                    self.assign(target, self.value(value))
            case ast.AugAssign():
                self._augment(node)
            case ast.If(test, body, orelse):
                with self.under(size_of(self.value(test))):
                    self.block([] if is_main_guard(node) else body)
                    self.block(orelse)
            case ast.For() | ast.While():
                self._loop(node)
            case ast.Break() | ast.Continue():
                self.escape(self._loops[-1][type(node) is ast.Continue])
            case ast.Return(value):
                self.add(self.scope.notes, RESULT, self.value(value) | self.causes)
                self.escape(self.scope)
            case ast.Raise(error, cause):
                self.throw(self.value(error) | self.value(cause))
            case ast.Assert(test, message):
                with self.under(size_of(self.value(test))):
                    self.throw(self.value(message))
            case ast.Try():
                self._try(node)
            case ast.With():
                self._with(node)
            case ast.Match():
                self._match(node)
            case ast.Delete(targets):
                for target in (each for whole in targets for each in _deleted(whole)):
                    self.may_raise(self.value(target) if type(target) is ast.Name else NOTHING)
                    self.assign(target, NOTHING)
                    if isinstance(target, ast.Subscript):
                        self.disturb(self.value(target.value))
            case ast.FunctionDef(name):
                self.set_name(name, self._function_defined(node))
            case ast.ClassDef():
                self._class(node)
            case ast.Import(aliases):
                for each in aliases:
                    top = each.name.partition(".")[0]
                    self.set_name(
                        each.asname or top, self.imported(each.name if each.asname else top)
                    )
            case ast.ImportFrom(module, aliases):
                for each in aliases:
                    self.set_name(each.asname or each.name, self.imported(f"{module}.{each.name}"))
            case ast.Pass() | ast.Global() | ast.Nonlocal():
                pass
            case _:
                raise GaveUp

    def _augment(self, node: ast.AugAssign) -> None:
        current, given = self.value(node.target), self.value(node.value)
        self.node = node
        result = self.operate(current, given)
        if places(current):  # a list, a set or a dict is changed where it stands
            if type(node.op) is ast.BitOr:
                self.update(current, given, {})
            self.store(current, ANY, self.items(given))
            is_joined = type(node.op) is ast.Add and all(e.kind != "mixed" for e in places(current))
            self.disturb(current, size_of(given) if is_joined else self.labels_in(current | given))
            if type(node.op) is ast.Add and all(each.kind == "list" for each in places(current)):
                result = decided(result)
        self.assign(node.target, current | result)

    def _loop(self, node: ast.For | ast.While) -> None:
        whole, turn = self.place("scope", "loop"), self.place("scope", "turn")

        def body() -> None:
            self._loops.append((whole, turn))
            with self.landing(turn):
                self.block(node.body)
            self._loops.pop()

        with self.landing(whole):
            if isinstance(node, ast.While):
                with self.repeating(whole):
                    self.escape(whole, size_of(self.value(node.test)))
                    body()
            else:
                source = self.value(node.iter)
                parts = list(ast.walk(node.target))
                is_plain = not any(isinstance(e, ast.Subscript | ast.Attribute) for e in parts)
                names = _bound_in(node.target) - self._shared if is_plain else frozenset()
                self.loop_variables.append((self.scope, names, whole))
                self.node = node
                self.each_item(source, node.target, whole, body)
                self.loop_variables.pop()
            self.block(node.orelse)

    def _try(self, node: ast.Try) -> None:
        target = self.place("scope", "try")
        with self.diverting():
            named = [self.value(each.type) if each.type else one("") for each in node.handlers]
        only_tools = not node.finalbody and all(each == one("clauz3.ToolError") for each in named)
        with self.landing(target):
            with self.catching(target, "tools" if only_tools else "errors"):
                self.block(node.body)
            # A `return` in the `finally` also drops what the handlers raise.
            rest = self.catching(target) if node.finalbody else nullcontext()
            with rest, self.under(union(map(self.labels_in, named))):
                self.block(node.orelse)
                for handler in node.handlers:
                    self._handle(handler, target.notes.get(RAISED, NOTHING))
        with self.diverting():
            self.block(node.finalbody)

    def _handle(self, handler: ast.ExceptHandler, raised: Value) -> None:
        self.node = handler
        if handler.name:
            self.set_name(handler.name, self.mixture(raised))
        if self._names("exception", "exc_info"):  # logging can show the exception at hand
            self.write(one(self.output), raised)
        self.block(handler.body)

    def _with(self, node: ast.With) -> None:
        target, managers = self.place("scope", "with"), NOTHING
        with self.diverting():
            for item in node.items:
                managers |= (found := self.value(item.context_expr))
                if item.optional_vars:
                    self.assign(item.optional_vars, found)
        with (
            self.landing(target),
            self.catching(target) if self._names("suppress") else nullcontext(),
        ):
            self.block(node.body)
        self.disturb(managers)  # they are closed

    def _match(self, node: ast.Match) -> None:
        subject = self.value(node.subject)
        self.node = node
        causes = self.labels_in(subject)
        for case in node.cases:
            with self.under(causes):
                for part in ast.walk(case.pattern):
                    for each in (e for e in ast.iter_child_nodes(part) if isinstance(e, ast.expr)):
                        causes |= self.labels_in(self.value(each))
            with self.under(causes):
                for name in _bound_in(case.pattern):
                    self.node = node
                    self.set_name(name, self.mixture(subject))
                causes |= size_of(self.value(case.guard))
            with self.under(causes):
                self.block(case.body)

    def _function_defined(self, node: ast.FunctionDef) -> Value:
        in_class = isinstance(self.scope.node, ast.ClassDef)
        [function] = found = self.define(
            node, self.scope.of if in_class and self.scope.of else self.scope
        )
        if node.name == ENTRY and self.scope is self.module:  # its decorators are its guarantees
            return found
        for decorator in reversed(node.decorator_list):
            [wrapper] = self.operands(decorator, decorator)
            if in_class and len(binding := wrapper & _BINDINGS) == 1:
                found = one(function._replace(binding=next(iter(binding))))
            else:
                self.node = node
                found = self.call(wrapper, Arguments([found]))
        return found

    def _class(self, node: ast.ClassDef) -> None:
        made, scope = self.place("class"), self.place("scope")
        made.node, scope.node, scope.of = node, node, self.scope
        functions = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
        others = (each for each in node.body if not isinstance(each, ast.FunctionDef))
        scope.names = frozenset(functions).union(*map(_bound_in, others))
        self.within(scope, lambda: self.block(node.body))
        for name, value in scope.cells.items():
            self.add(made.cells, name, value)
        self.set_name(node.name, one(made))


def _bound_in(node: ast.AST) -> frozenset[str]:
    """The names that a target, a pattern or a simple statement sets."""
    found: set[str | None] = set()
    for part in ast.walk(node):
        match part:
            case ast.Name(name, ast.Store()):
                found.add(name)
            case ast.MatchAs() | ast.MatchStar():
                found.add(part.name)
            case ast.MatchMapping():
                found.add(part.rest)
    return frozenset(filter(None, found))


def _deleted(target: ast.expr) -> list[ast.expr]:
    if isinstance(target, ast.Tuple | ast.List):
        return [each for part in target.elts for each in _deleted(part)]
    return [target]
