"""Flattens a contract into clauses, and ties the names in it to loaded tools."""

import ast
import inspect
import typing
from collections.abc import Iterable
from dataclasses import replace

from clauz3._declarations.formulas import Formula
from clauz3._layers.catalogue import Catalogue, Layer
from clauz3._layers.tools import Tool
from clauz3.events import Event
from clauz3.fluent import FinalAt, FinalEvery
from clauz3.spec import (
    CHANGING,
    Bound,
    ConjunctionSpec,
    Distinct,
    Every,
    NeverFlows,
    Preceded,
    Relation,
    Shares,
    TakenFrom,
)

Clause = (
    Every | Distinct | Bound | Shares | Preceded | TakenFrom | FinalEvery | FinalAt | NeverFlows
)


def clauses_of(spec: object, catalogue: Catalogue) -> list[Clause]:
    """Raises TypeError for an unknown effect or field, which would otherwise hold vacuously."""
    match spec:
        case ConjunctionSpec():
            return [clause for member in spec.specs for clause in clauses_of(member, catalogue)]
        case Every():
            return [replace(spec, relation=resolve(spec.relation, catalogue, spec.predicate))]
        case Distinct() | Bound():
            return [replace(spec, relation=resolve(spec.relation, catalogue, spec.key))]
        case Shares(other=Relation()):
            first, second = (resolve(r, catalogue, spec.key) for r in (spec.relation, spec.other))
            return [replace(spec, relation=first, other=second)]
        case Preceded(earlier=Relation()):
            later = resolve(spec.relation, catalogue, spec.key)
            earlier = resolve(spec.earlier, catalogue, spec.earlier_key)
            return [replace(spec, relation=later, earlier=earlier)]
        case TakenFrom():
            for argument, _ in spec.pairs:
                resolve(replace(spec.relation, selector=argument), catalogue)
            later, source = (resolve(each, catalogue) for each in (spec.relation, spec.source))
            return [replace(spec, relation=later, source=source)]
        case FinalEvery():
            _check_fields(spec.predicate, ("key", "value"))
            return [spec]
        case FinalAt() | NeverFlows():
            return [spec]
    raise TypeError(f"expected a ContractSpec, got {type(spec).__name__}")


def resolve(relation: Relation, catalogue: Catalogue, reader: Formula | None = None) -> Relation:
    match relation.targets:
        case [type() as event] if issubclass(event, Event):
            views = _event_views(event, catalogue)
            fields = set(typing.get_type_hints(event))
        case [target] if target is CHANGING:
            views = {tool.id: [{}] for tool in catalogue.tools.values() if not tool.read_only}
            fields = set()
        case [target] if relation.selector is not None:
            catalogue.tools[target].check_selector(relation.selector, relation.needs)
            views, fields = {target: [{}]}, {"value"}
        case _:
            tools = _tools(relation, catalogue)
            fields = set.intersection(*(set(tool.parameters) for tool in tools))
            views = {tool.id: [{name: name for name in fields}] for tool in tools}
    for formula in (*relation.filters, reader):
        if formula is not None:
            _check_fields(formula, fields)
    return replace(relation, views=views)


def _event_views(event: type[Event], catalogue: Catalogue) -> dict[str, list[dict[str, str]]]:
    views: dict[str, list[dict[str, str]]] = {}
    for tool in catalogue.tools.values():
        for each in tool.events:
            if isinstance(each, event):
                view = {field: parameter.name for field, parameter in vars(each).items()}
                views.setdefault(tool.id, []).append(view)
    if not views:
        raise TypeError(f"no loaded effect performs {event.__name__}")
    return views


def _tools(relation: Relation, catalogue: Catalogue) -> list[Tool]:
    if catalogue.tools and not relation.targets:
        return list(catalogue.tools.values())
    author = catalogue.layer_of(relation.module)
    by_marker = author is not None and not author.uses_trusted
    found: list[Tool] = []
    for target in relation.targets or ["any"]:
        if target in catalogue.tools:
            named = [catalogue.tools[target]]
        elif isinstance(target, str):
            named = [t for t in catalogue.known_as.get(target, ()) if by_marker or t.name == target]
            named = _without_namesakes(target, named, author)
        else:
            body = inspect.unwrap(target)
            namesakes = catalogue.known_as.get(getattr(body, "__name__", ""), ())
            named = [t for t in namesakes if inspect.unwrap(t.body) is body]
        if not named:
            raise TypeError(f"no loaded effect is called {getattr(target, '__name__', target)!r}")
        found += named
    return found


def _without_namesakes(name: str, tools: list[Tool], author: Layer | None) -> list[Tool]:
    """If several layers have a tool of this name, a contract means that of its own layer."""
    namesakes = [tool for tool in tools if tool.name == name]
    if len(namesakes) < 2:
        return tools
    if not any(author and tool.layer == author.name for tool in namesakes):
        ids = " and ".join(tool.id for tool in namesakes)
        raise TypeError(f"{name!r} could mean {ids}: import the function, and pass that")
    return [t for t in tools if t.name != name or (author and t.layer == author.name)]


def _check_fields(formula: Formula, fields: Iterable[str]) -> None:
    parameters = formula.arguments.posonlyargs + formula.arguments.args
    if not parameters or len(parameters) - len(formula.arguments.defaults) > 1:
        raise TypeError(f"{formula.where}: the lambda takes exactly one parameter")
    for node in ast.walk(formula.body):
        match node:
            case ast.Attribute(ast.Name(name), field) if (
                name == parameters[0].arg and field not in fields
            ):
                known = ", ".join(sorted(fields)) or "none"
                raise TypeError(f"{formula.where}: unknown field `{field}` (fields: {known})")
