"""Guarantees that a proved program could add to close its coverage gaps, ready to paste.

Arguments are guessed from the worst case. A guess is offered only if it is proved.
"""

import ast
import itertools
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from clauz3._contracts.guarantees import BadGuarantee, Guarantee
from clauz3._contracts.json_form import annotation_of, clause_of, guarantee_of, item_annotation
from clauz3._layers.catalogue import GENERAL, Catalogue, Contract
from clauz3._programs import parse
from clauz3._types import wire
from clauz3.paths import DirectoryPath, FilePath
from prover import supervised
from prover.verdicts import ACCEPTED

_MOST_TRIED = 60  # for each contract
_LONGEST_LIST = 200  # characters of values, beyond which a reviewer would not read them


def suggest(
    source: str, catalogue: Catalogue, inputs: Mapping[str, Any] | None, proof: dict[str, Any]
) -> list[dict[str, Any]]:
    """Each has the `decorator`, the `imports` that it needs, and its sentence as `text`."""
    if proof["verdict"] not in ACCEPTED:
        return []
    tried = [
        guarantee
        for contract in _missing(proof, catalogue)
        for guarantee in itertools.islice(_candidates(contract, proof, catalogue), _MOST_TRIED)
    ]
    tried += itertools.islice(_general(proof, catalogue), _MOST_TRIED)
    if not tried:
        return []
    answers = supervised.ask_more(source, catalogue, inputs, [*map(clause_of, tried)], proof)
    best: dict[object, Guarantee] = {}
    for guarantee in itertools.compress(tried, answers or ()):
        best.setdefault(
            guarantee if guarantee.contract.is_general else guarantee.contract, guarantee
        )
    tree = parse(source)
    return [_written(each, tree) for each in best.values()]


def _missing(proof: dict[str, Any], catalogue: Catalogue) -> Iterator[Contract]:
    for gap in (each for each in proof["coverage"] if each["status"] != "covered"):
        names = gap["missing_required"] + gap["missing_recommended"]
        for contract in catalogue.contracts.values():
            if contract.layer == gap["layer"] and (contract.name in names or not names):
                yield contract


def _general(proof: dict[str, Any], catalogue: Catalogue) -> Iterator[Guarantee]:
    """From `clauz3.calls`, for the layers with a gap that have no contracts of their own."""
    gaps = {each["layer"] for each in proof["coverage"] if each["status"] != "covered"}
    bare = gaps - {each.layer for each in catalogue.contracts.values()}
    worst = [(catalogue.tools[each["tool"]], each) for each in proof["worst_case"]]
    changing = [each for tool, each in worst if not tool.read_only and tool.layer in bare]
    guesses = [guess for each in changing for guess in _limits_of(each)]
    stated = {each["call"] for each in proof["guarantees"]}
    for name, args in guesses if changing or not bare else [("read_only", {})]:
        contract = catalogue.modules[GENERAL][name]
        assert isinstance(contract, Contract)
        with suppress(BadGuarantee):
            guarantee = guarantee_of({"contract": contract.id, "args": args}, catalogue, {})
            if guarantee.call not in stated:
                yield guarantee


def _limits_of(entry: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """One tool's worst case, as contracts and their arguments."""
    tool = {"tool": entry["tool"]}
    if entry["calls"] is not None:
        yield "at_most", tool | {"n": entry["calls"]}
    for argument in entry["arguments"]:
        named, values = tool | {"arg": argument["name"]}, argument.get("values")
        is_plain = '"$' not in (text := json.dumps(values))  # a Decimal would need an import
        if values and values != [None] and is_plain and len(text) <= _LONGEST_LIST:
            yield "only", named | {"values": values}
        if "min" in argument and "max" in argument:
            yield "between", named | {"low": argument["min"], "high": argument["max"]}
        for contract, key in (("starts_with", "prefix"), ("ends_with", "suffix")):
            if key in argument:
                yield contract, named | {"text": argument[key]}


def _candidates(
    contract: Contract, proof: dict[str, Any], catalogue: Catalogue
) -> Iterator[Guarantee]:
    """Guarantees to try for this contract, the tightest first."""
    worst = [each for each in proof["worst_case"] if each["tool"].startswith(f"{contract.layer}.")]
    choices = [_guesses(annotation_of(contract, name), worst) for name in contract.parameters]
    for values in itertools.product(*choices):
        args = dict(zip(contract.parameters, values, strict=True))
        with suppress(BadGuarantee):
            guarantee = guarantee_of({"contract": contract.id, "args": args}, catalogue, {})
            if guarantee.clauses:
                yield guarantee


def _guesses(annotation: Any, worst: list[dict[str, Any]]) -> list[Any]:
    if annotation in (int, float):
        limits = [{"": each["calls"], **each["totals"]} for each in worst]
        sums = (
            sum(each.get(name) or 0 for each in limits) for name in {n for e in limits for n in e}
        )
        own = (number for each in limits for number in each.values() if number is not None)
        highs = (argument.get("max") for each in worst for argument in each["arguments"])
        return sorted({*sums, *own, *filter(None, highs)})
    groups = list(_groups(worst))
    if item_annotation(annotation) is not None:
        return groups
    return list(dict.fromkeys(each for group in groups for each in group))


def _groups(worst: list[dict[str, Any]]) -> Iterator[list[str]]:
    """Candidate lists: the strings of one or more arguments, whole or cut to folders or hosts."""
    by_name: dict[tuple[str, str], list[str]] = {}
    for tool, argument in ((each["tool"], arg) for each in worst for arg in each["arguments"]):
        values = wire.decode(argument.get("values", []), {})
        values = [each.__name__ if isinstance(each, type) else each for each in values]
        edges = [argument[key] for key in ("prefix", "suffix") if key in argument]
        if texts := [each for each in values + edges if type(each) is str]:
            by_name[tool, argument["name"]] = texts
    sizes = (1, 2, len(by_name), 3)
    names = [*itertools.islice((c for n in sizes for c in itertools.combinations(by_name, n)), 40)]
    seen: list[list[str]] = [[]]
    for cut, chosen in itertools.product(_CUTS, names):
        group = sorted({cut(each) for name in chosen for each in by_name[name]})
        if group not in seen:
            seen.append(group)
            yield group


def _folder(text: str) -> str:
    return text.rpartition("/")[0] or text


def _host(text: str) -> str:
    return text.rpartition("://")[2].partition("/")[0].partition("?")[0].rpartition("@")[2]


_CUTS: tuple[Callable[[str], str], ...] = (str, _folder, _host)


def _written(guarantee: Guarantee, tree: ast.Module) -> dict[str, Any]:
    module, aliases = guarantee.contract.function.__module__, dict[str, str]()
    for node in tree.body:
        if isinstance(node, ast.Import):
            aliases |= {each.name: each.asname or each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            aliases |= {f"{node.module}.{e.name}": e.asname or e.name for e in node.names}
    package, _, last = module.rpartition(".")
    usual = last if module == GENERAL else f"{guarantee.contract.layer.replace('.', '_')}_contracts"
    alias = aliases.get(module, usual)
    imports = ["import clauz3"] * (aliases.get("clauz3") != "clauz3")
    imports += [f"from {package} import {last}" + f" as {alias}" * (alias != last)] * (
        module not in aliases
    )
    kinds = guarantee.contract.signature.parameters
    arguments = ", ".join(
        f"{name}=" * (kinds[name].kind is kinds[name].KEYWORD_ONLY)
        + "*" * (kinds[name].kind is kinds[name].VAR_POSITIONAL)
        + _literal(value)
        for name, value in guarantee.arguments.items()
    )
    decorator = f"@clauz3.guarantee({alias}.{guarantee.contract.name}({arguments}))"
    return {"decorator": decorator, "imports": imports, "text": guarantee.text}


def _literal(value: Any) -> str:
    if isinstance(value, list | tuple | set | frozenset):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, FilePath | DirectoryPath):
        return f"clauz3.{type(value).__name__}({_literal(value.value)})"
    if isinstance(value, type):
        return value.__name__
    plain = isinstance(value, str) and value.isprintable()
    return json.dumps(value, ensure_ascii=False) if plain else ascii(value)
