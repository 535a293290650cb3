"""Imports a ClauZ3 policy file as draft rules. Its clauses are parsed, and never evaluated."""

import ast
import typing
from collections.abc import Mapping
from typing import Any

from approvals.base.errors import Invalid
from approvals.base.layers import catalogue
from approvals.governance.rules import editing, resolving
from approvals.models import Action, Rule
from clauz3._contracts.guarantees import BadGuarantee
from clauz3._contracts.json_form import annotation_of, guarantee_of, item_annotation
from clauz3._layers.catalogue import Contract
from clauz3._types import wire
from clauz3._types.rows import is_schema, schema_id
from clauz3.paths import DirectoryPath, FilePath

Imports = Mapping[str, str]
_DECISIONS = {
    "auto_approved": (Action.APPROVE, "when_proven"),
    "auto_rejected": (Action.DENY, "unless_proven"),
}
_PATHS = {
    f"{module}{kind.__name__}": kind
    for module in ("", "clauz3.", "clauz3.paths.")
    for kind in (FilePath, DirectoryPath)
}
_COLLECTIONS = (list, tuple, set, frozenset)
_LONGEST_CLAUSE = 100_000


def recognises(document: dict[str, Any]) -> bool:
    rules = document["rules"] if isinstance(document.get("rules"), list) else []
    decides = any(isinstance(rule, dict) and "decision" in rule for rule in rules)
    return "format" not in document and ("imports" in document or decides)


def problems_of(document: dict[str, Any]) -> dict[str, str]:
    problems = _unknown(document, "version", "imports", "rules")
    imports = document.get("imports", {})
    if not isinstance(imports, dict) or not all(isinstance(m, str) for m in imports.values()):
        problems["imports"] = "Give an object from aliases to the names of modules."
    return problems


def draft(given: dict[str, Any], imports: Imports, saved: Rule | None) -> Rule:
    """Convert one rule, without saving it. Raises `Invalid`, using the file's field names."""
    if str(given.get("decision")) not in _DECISIONS:
        raise Invalid({"decision": "This must be auto_approved or auto_rejected."})
    action, key = _DECISIONS[given["decision"]]
    problems, clauses = _unknown(given, "name", "decision", key, "reason"), []
    if not isinstance(given.get(key), list) or not given[key]:
        raise Invalid(problems | {key: "Give a list of at least one clause."})
    for index, source in enumerate(given[key]):
        try:
            clauses.append(_clause(source, imports))
        except (BadGuarantee, TypeError, ValueError) as error:
            problems[f"{key}.{index}"] = f"Cannot import {source!a:.100}: {error}."
    if problems:
        raise Invalid(problems)

    reason = "" if given.get("reason") is None else given["reason"]
    definition = {"name": given.get("name"), "action": action, "clauses": clauses, "reason": reason}
    try:
        rule = editing.check(definition | {"draft": True})
    except Invalid as error:
        renamed = {at.replace("clauses", key, 1): why for at, why in error.problems.items()}
        raise Invalid(renamed) from None
    if action == Action.APPROVE:  # ClauZ3's rejections apply to all programs, so name no tools
        rule.tools = sorted(
            {t for each in resolving.read([rule])[0].guarantees for t in each.tools}
        )
    if saved is None or saved.draft:
        return rule
    if (saved.action, saved.clauses, saved.reason) == (rule.action, rule.clauses, rule.reason):
        return saved  # imported before, and confirmed since
    raise Invalid({"name": "A different rule has this name, and a draft would put it out of use."})


def _unknown(given: dict[str, Any], *known: str) -> dict[str, str]:
    problem = f"This cannot be honoured. Known here: {', '.join(known)}."
    return {key: problem for key in given if key not in known}


def _clause(source: object, imports: Imports) -> dict[str, Any]:
    if not isinstance(source, str) or len(source) > _LONGEST_CLAUSE:
        raise ValueError(f"a clause is a string of at most {_LONGEST_CLAUSE:,} characters")
    try:
        call = ast.parse(source.strip(), mode="eval").body
        if not isinstance(call, ast.Call):
            raise ValueError("a clause is one call of a contract")
        if not isinstance(contract := _member(name := _dotted(call.func, imports)), Contract):
            raise ValueError(f"no loaded layer has the contract {name}")
        named = {each.arg or "": _value(each.value, imports) for each in call.keywords}
        if "" in named or len(named) < len(call.keywords):
            raise ValueError("name each argument once, without **")
        bound = contract.signature.bind(*(_value(each, imports) for each in call.args), **named)
    except SyntaxError as error:
        raise ValueError(error.msg) from None
    except (RecursionError, MemoryError):  # Python's parser raises these on deep nesting
        raise ValueError("it is nested too deeply") from None

    args = {k: _plain(annotation_of(contract, k), value) for k, value in bound.arguments.items()}
    clause = {"contract": contract.id, "args": args}
    read_back = guarantee_of(clause, catalogue(), {}).arguments
    for key, value in bound.arguments.items():
        if _leaves(value) != _leaves(read_back[key]):
            raise ValueError(f"a rule would read `{key}` as another type")
    return clause


def _dotted(node: ast.expr, imports: Imports) -> str:
    match node:
        case ast.Name(name) if name in imports or name in (*_PATHS, "clauz3"):
            return imports.get(name, name)
        case ast.Name(name):
            raise ValueError(f"`{name}` is not in the file's imports")
        case ast.Attribute(owner, name):
            return f"{_dotted(owner, imports)}.{name}"
    raise ValueError("only a contract can be called")


def _member(dotted: str) -> object:
    module, _, name = dotted.rpartition(".")
    return catalogue().modules.get(module, {}).get(name)


def _value(node: ast.expr, imports: Imports) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            kind = {ast.List: list, ast.Tuple: tuple, ast.Set: set}[type(node)]
            return kind(_value(each, imports) for each in items)
        case ast.Dict(keys, values) if all(keys):
            pairs = zip(filter(None, keys), values, strict=True)
            return {_value(key, imports): _value(value, imports) for key, value in pairs}
        case ast.Call(func, [ast.Constant(str(path))], []) if _dotted(func, imports) in _PATHS:
            return _PATHS[_dotted(func, imports)](path)
        case ast.Name() | ast.Attribute() if is_schema(found := _member(_dotted(node, imports))):
            return found
        case ast.Constant() | ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant(int() | float())):
            return ast.literal_eval(node)
    raise ValueError("an argument must be a literal, a path or a layer's row class")


def _plain(annotation: Any, value: Any) -> Any:
    """An argument in its JSON form. If the annotation gives no type, the JSON includes one."""
    if annotation in (object, Any):
        return wire.encode(value)
    if isinstance(value, _COLLECTIONS):
        members = (annotation, *typing.get_args(annotation))
        item = next(filter(None, map(item_annotation, members)), object)
        items = sorted(value, key=repr) if isinstance(value, set) else value
        return [_plain(item, each) for each in items]
    if isinstance(value, FilePath | DirectoryPath):
        return value.value
    return schema_id(value) if is_schema(value) else wire.encode(value)


def _leaves(value: Any) -> set[str]:
    if isinstance(value, _COLLECTIONS):
        return {leaf for each in value for leaf in _leaves(each)}
    return {wire.dumps(wire.encode(value))}
