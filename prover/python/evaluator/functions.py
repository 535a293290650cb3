"""Running the program's own functions, and those of the prelude."""

import ast
import functools
import inspect
from functools import partial

from prover.logic.terms import cached
from prover.python import heap
from prover.python.arguments import Parameters, bind, mismatch
from prover.python.containers import release
from prover.python.evaluator.expressions import evaluate
from prover.python.evaluator.statements import run_block
from prover.python.evaluator.syntax import bound_names, is_generator, relocated
from prover.python.iteration import some_turns, stream
from prover.python.library import FUNCTIONS, prelude
from prover.python.machine import Machine
from prover.python.merging import identical
from prover.python.purity import Probe
from prover.python.values import MOVED, Body, Closure, Location, Scope, Value, clock

_MOST_NESTED_CALLS = 60
_MOST_REENTRIES = 8  # a function that recurses further is not followed, but summarised
_HINT = "Use a loop, or a depth that a constant keeps small."


class _TooDeep(Exception):
    def __init__(self, definition: ast.AST, line: int | None) -> None:
        self.definition, self.line = definition, line


def call(m: Machine, function: Closure, args: list[Value], kwargs: dict[str, Value]) -> Value:
    definition, parameters = function.definition, _parameters(function)
    if not getattr(definition, "lineno", 1) and mismatch(parameters, args, kwargs):
        m.refuse(f"`{parameters.owner}` with these arguments", "See the guide.")
    arguments = bind(m, parameters, args, kwargs)
    if definition in m.summarised:
        return m.summarised[definition](function, arguments)
    if is_generator(definition):
        return stream(m, partial(_follow, m, function, arguments))
    return _follow(m, function, arguments)


def _follow(
    m: Machine, function: Closure, arguments: dict[str, Value], yielded: Body | None = None
) -> Value:
    if function.definition in m.calling or m.in_layer:
        return _run(m, function, arguments, yielded)
    restore, place = m.checkpoint(), (m.node, m.line)
    try:
        return _run(m, function, arguments, yielded)
    except _TooDeep as error:
        if error.definition is not function.definition:
            raise
        again = error.line
    restore()
    m.node, m.line = place[0], again
    now, reads = next(clock), set[Location]() if m.reads is None else m.reads
    with m.setting(reads=reads):
        result = _summary(m, function, arguments)
    m.line, relied_on = place[1], [each for each in reads if each[0].born < now]

    def turn(body: Body) -> None:
        before = list(map(m.read, relied_on))
        body(heap.anything(m))
        if not all(map(identical, before, map(m.read, relied_on))):
            m.refuse(
                "changing what a recursive generator reads, while it runs", "Make it a list first."
            )
        _summary(m, function, {})

    if yielded:  # its state is the caller's, so it must be free of effects at each step
        some_turns(m, partial(turn, yielded))
    return result


def _parameters(function: Closure) -> Parameters:
    own = function.definition.args
    return Parameters(
        getattr(function.definition, "name", "lambda"),
        [each.arg for each in own.posonlyargs + own.args],
        [each.arg for each in own.args + own.kwonlyargs],
        function.defaults,
        own.vararg.arg if own.vararg else None,
        own.kwarg.arg if own.kwarg else None,
    )


def _run(
    m: Machine, function: Closure, arguments: dict[str, Value], yielded: Body | None = None
) -> Value:
    definition, place = function.definition, (m.node, m.line)
    if m.calling.count(definition) >= _MOST_REENTRIES:
        if m.in_layer:
            m.refuse("recursion in a layer's condition")
        raise _TooDeep(definition, m.line)
    if len(m.calling) >= _MOST_NESTED_CALLS:
        m.refuse(f"nesting over {_MOST_NESTED_CALLS} calls", "Use fewer helpers.")
    own, global_names = bound_names(definition)
    scope = Scope(own, function.scope, global_names, yielded=yielded)
    m.store.update(((scope, name), value) for name, value in arguments.items())
    m.calling.append(definition)
    try:
        if isinstance(definition, ast.Lambda):
            result = evaluate(m, definition.body, scope)
        else:
            result = m.catch(scope, lambda: run_block(m, definition.body, scope))
    finally:
        m.calling.pop()
    scope.release(m.store)
    m.node, m.line = place
    return result


def _summary(m: Machine, function: Closure, arguments: dict[str, Value]) -> Value:
    """A recursive function that has no effects is one more function that gives anything.

    Its body is evaluated once, on any untyped arguments, with the same summary for inner calls.
    """
    own, place = function.definition.args, (m.node, m.line)
    if own.vararg or own.kwarg:
        m.refuse("recursion with `*args` or `**kwargs`", _HINT)
    release(m, *arguments.values())
    probe = Probe(m, "recursion", _HINT)

    def result() -> Value:
        if probe.changes_untyped:
            for kind in (list, dict):
                heap.forget(m, kind)
        m.store.update({(site, MOVED): True for site in probe.moved})
        m.may_raise("a recursive function may raise")
        return heap.anything(m)

    def inner_call(called: Closure, given: dict[str, Value]) -> Value:
        if called is not function:
            m.refuse("recursion through a function that is made anew", _HINT)
        release(m, *given.values())
        probe.note(m.store)
        return stream(m, any_items) if is_generator(function.definition) else result()

    def any_items(body: Body) -> None:
        def step() -> Value:
            probe.note(m.store)
            return result()

        some_turns(m, lambda: body(step()))
        step()

    def take(item: Value) -> None:
        release(m, item)
        probe.note(m.store)

    def any_call() -> None:
        result()  # for the state that earlier calls may have left
        given: dict[str, Value] = {name: heap.anything(m) for name in _parameters(function).names}
        release(m, _run(m, function, given, take if is_generator(function.definition) else None))

    with m.setting(summarised=m.summarised | {function.definition: inner_call}):
        assumed = None
        while assumed != (assumed := (set(m.hazards), probe.changes_untyped)):
            probe.run(any_call)
    m.node, m.line = place
    return result()


class _PreludeScope(Scope):
    def initial(self, name: str) -> Value:
        if name not in _definitions():
            return super().initial(name)
        function = getattr(prelude, name)
        return function if function in FUNCTIONS else from_prelude(name)


@functools.cache
def _definitions() -> dict[str, ast.FunctionDef]:
    tree = relocated(ast.parse(inspect.getsource(prelude)), 0)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg | ast.FunctionDef):
            vars(node)["annotation" if isinstance(node, ast.arg) else "returns"] = None
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


@cached
def from_prelude(name: str) -> Closure:
    parameters = inspect.signature(getattr(prelude, name)).parameters.values()
    defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
    return Closure(_definitions()[name], _PreludeScope(frozenset(), born=0), defaults, born=0)
