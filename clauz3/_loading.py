"""Builds the catalogue from layer folders."""

import ast
import functools
import hashlib
import inspect
import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from clauz3 import calls
from clauz3._contracts.clauses import resolve
from clauz3._contracts.guarantees import state
from clauz3._contracts.sentences import check_wording
from clauz3._declarations.decorators import Settings, marks_of
from clauz3._declarations.formulas import SOURCES
from clauz3._layers.catalogue import GENERAL, Catalogue, Contract, Layer
from clauz3._layers.discovery import Folder, LayerError, choose, folders_under, shipped_folders
from clauz3._layers.importing import forget_all, import_all, packages_of
from clauz3._layers.tools import Tool, hints_of, is_effect, read_tool
from clauz3._programs import imported_names
from clauz3._types.kinds import Kind, kind_of
from clauz3._types.rows import is_enum, is_schema, schema_id
from clauz3.policy import DomainPolicy
from clauz3.spec import Relation

__all__ = ["LayerError", "extend", "load"]


def load(
    roots: Sequence[Path] = (),
    import_root: Path | None = None,
    shipped: bool = True,
    configured_only: bool = False,
) -> Catalogue:
    """The layers under `roots`, beside the shipped ones unless `shipped` is false."""
    own = [folder for root in roots for folder in folders_under(Path(root), import_root)]
    folders, off = choose(own, shipped_folders() if shipped else [], configured_only)
    if import_root is not None and str(import_root) not in sys.path:
        sys.path.append(str(import_root))
    forget_all(folders)
    domains = [folder.package.split(".")[-2] for folder in folders]
    names = (
        domain if domains.count(domain) == 1 else ".".join(folder.package.split(".")[1:-1])
        for domain, folder in zip(domains, folders, strict=True)
    )
    catalogue = extend(Catalogue(off=off), dict(zip(names, folders, strict=True)))
    _add_general_contracts(catalogue)
    return catalogue


def _add_general_contracts(catalogue: Catalogue) -> None:
    prefix = GENERAL if "calls" in catalogue.layers else "calls"  # a team's layer keeps its name
    catalogue.modules[GENERAL] = {
        name: _add_contract(getattr(calls, name), name, prefix, catalogue) for name in calls.__all__
    }


def extend(base: Catalogue, folders: Mapping[str, Folder]) -> Catalogue:
    """A new catalogue: the layers of `base`, and these under the names that they are given."""
    catalogue = Catalogue(**{name: dict(table) for name, table in vars(base).items()})
    modules = import_all([*folders.values()])
    layers = [_layer(name, folder, modules) for name, folder in folders.items()]
    catalogue.layers |= {layer.name: layer for layer in layers}
    for folder in folders.values():
        for module, tree in folder.trees.items():
            _check_decorators(modules[module], tree)
    _export(modules, catalogue)
    _check_references(layers, modules, catalogue)
    return catalogue


@contextmanager
def _blaming(where: Callable[..., Any] | str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a layer's code may raise anything
        if callable(where):
            code = inspect.unwrap(where).__code__
            where = f"{code.co_filename}, line {code.co_firstlineno}: {code.co_name}"
        raise LayerError(f"{where}: {error}") from error


def _layer(name: str, folder: Folder, modules: dict[str, ModuleType]) -> Layer:
    functions = [
        value
        for module in folder.files
        for value in vars(modules[module]).values()
        if inspect.isfunction(value) and value.__module__ in folder.files
    ]
    sources = hashlib.sha256()
    for module, (_, source) in folder.files.items():
        sources.update(f"{module} {len(source)}\n".encode() + source)
    settings = next((each for each in functions if marks_of(each).settings), Settings)
    with _blaming(settings):  # so that a bad setting fails at start-up, not during a request
        json.dumps(dict(settings().values))
    return Layer(
        name=name,
        package=folder.package,
        title=str(folder.manifest.get("title") or name),
        summary=str(folder.manifest.get("summary") or ""),
        secrets=tuple(folder.manifest.get("secrets", ())),
        source_digest=sources.hexdigest(),
        imports=frozenset(
            each
            for module, tree in folder.trees.items()
            for each in _imports(modules[module], tree)
        ),
        summed=frozenset(field for tree in folder.trees.values() for field in _summed(tree)),
        policies=_policies(modules.get(f"{folder.package}.policy")),
        settings=settings,
        uses_trusted=any(marks_of(each).trusted for each in functions),
    )


def _imports(module: ModuleType, tree: ast.Module) -> Iterator[str]:
    yield from imported_names(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = str(module.__package__).rsplit(".", node.level - 1)[0]
            for alias in node.names:
                yield ".".join(filter(None, (base, node.module, alias.name)))


def _summed(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr="sum"), [ast.Lambda(body=ast.Attribute(attr=field))]):
                yield field


def _policies(module: ModuleType | None) -> tuple[DomainPolicy, ...]:
    if module is None:
        return ()
    declared = getattr(module, "POLICY", None)
    policies = tuple(declared) if isinstance(declared, list | tuple) else (declared,)
    if not all(isinstance(policy, DomainPolicy) for policy in policies):
        raise LayerError(f"{module.__file__}: set POLICY to domain_policy(...), or a list of them")
    return policies


def _check_decorators(module: ModuleType, tree: ast.Module) -> None:
    """An unknown decorator could change what an effect does with its arguments."""

    def meaning(node: ast.expr) -> Any:
        match node:
            case ast.Name(name):
                return vars(module).get(name)
            case ast.Attribute(owner, name):
                return getattr(meaning(owner), name, None)
            case ast.Call(function):
                return meaning(function)
        return None

    def is_known(node: ast.expr) -> bool:
        if isinstance(node, ast.Starred):  # in deal.chain(*...); `read_tool` checks those wrappers
            return True
        value = meaning(node)
        value = value.func if isinstance(value, functools.partial) else value
        if isinstance(node, ast.Call) and getattr(value, "__name__", "") == "chain":
            return value.__module__.startswith("deal.") and all(map(is_known, node.args))
        return str(getattr(value, "__module__", "")).startswith(("deal.", "clauz3.", "connectors."))

    for node in tree.body:
        if isinstance(node, ast.FunctionDef):
            unknown = [each for each in node.decorator_list if not is_known(each)]
            declares = len(unknown) < len(node.decorator_list)
            if unknown and (declares or is_effect(vars(module).get(node.name))):
                raise LayerError(
                    f"{module.__file__}, line {unknown[0].lineno}: "
                    f"unknown decorator @{ast.unparse(unknown[0])} on {node.name}"
                )


def _export(modules: dict[str, ModuleType], catalogue: Catalogue) -> None:
    catalogue.modules |= {name: {} for name in sorted(packages_of(modules) | modules.keys())}
    read: dict[Callable[..., Any], Tool | Contract] = {}
    for module_name, module in modules.items():
        for name, value in list(vars(module).items()):
            home = catalogue.layer_of(str(getattr(value, "__module__", "")))
            if home is None:
                continue
            if is_schema(value) or is_enum(value):
                with _blaming(str(module.__file__)):
                    _add_classes(kind_of(value), catalogue)
                catalogue.modules[module_name][name] = value
            elif is_effect(value) or hasattr(value, "_clauz3_contract"):
                body = inspect.unwrap(value)
                if body not in read:
                    with _blaming(value):
                        read[body] = _register(value, name, home, catalogue)
                entry = catalogue.modules[module_name][name] = read[body]
                if isinstance(entry, Tool):
                    # Guard effects that were declared only with deal, and drop deal's wrappers,
                    # which would patch the whole process's sockets during a nested call.
                    setattr(module, name, entry.body)


def _add_classes(kind: Kind, catalogue: Catalogue) -> None:
    """Register the layers' row and enum classes that occur in a kind, inner classes too."""
    for schema in (part.schema for part in kind.parts() if part.schema):
        if catalogue.layer_of(schema.__module__) is None:
            continue
        if catalogue.schemas.setdefault(schema_id(schema), schema) is not schema:
            sort = "row" if is_schema(schema) else "enum"
            raise TypeError(f"two {sort} classes are called {schema.__name__}")


def _register(function: Any, bound_to: str, layer: Layer, catalogue: Catalogue) -> Tool | Contract:
    if is_effect(function):
        tool = read_tool(function, layer.name)
        if tool.id in catalogue.tools:
            raise TypeError(f"the layer {layer.name} already has an effect of this name")
        for kind in (*tool.parameters.values(), tool.returns):
            _add_classes(kind, catalogue)
        catalogue.tools[tool.id] = tool
        for word in {tool.name, *tool.markers}:
            catalogue.known_as[word] = (*catalogue.known_as.get(word, ()), tool)
        return tool
    return _add_contract(function, bound_to, layer.name, catalogue)


def _add_contract(function: Any, bound_to: str, layer: str, catalogue: Catalogue) -> Contract:
    signature, hints = inspect.signature(function), hints_of(function)
    contract = Contract(
        name=bound_to if "<locals>" in function.__qualname__ else function.__name__,
        layer=layer,
        doc=inspect.getdoc(function) or "",
        signature=signature,
        parameters={name: hints.get(name, object) for name in signature.parameters},
        wording=function._clauz3_contract,
        function=function,
    )
    check_wording(contract.wording, contract.parameters)
    if catalogue.contracts.setdefault(contract.id, contract) is not contract:
        raise TypeError("the layer already has a contract of this name")
    return contract


def _check_references(
    layers: list[Layer], modules: dict[str, ModuleType], catalogue: Catalogue
) -> None:
    """Check the names in relations and policies, once all that they could name is loaded."""
    for module in modules.values():
        for name, value in vars(module).items():
            if isinstance(value, Relation):
                with _blaming(f"{module.__file__}, line {_line_naming(module, name)}: {name}"):
                    resolve(value, catalogue)
    effects = {tool.name for tool in catalogue.tools.values()}
    for layer in layers:
        for policy in layer.policies:
            module = modules[f"{layer.package}.policy"]
            with _blaming(f"{module.__file__}, line {_line_naming(module, 'POLICY')}"):
                if unknown := set(policy.when_used) - effects:
                    raise ValueError(f"no loaded effect is called {min(unknown)!r}")
                for name in policy.required:
                    if f"{layer.name}.{name}" not in catalogue.contracts:
                        raise ValueError(f"the layer has no contract called {name!r}")
                    state(catalogue.contracts[f"{layer.name}.{name}"], (), {}, catalogue)


def _line_naming(module: ModuleType, name: str) -> int:
    nodes = ast.walk(ast.parse(SOURCES[str(module.__file__)]))
    return min((n.lineno for n in nodes if isinstance(n, ast.Name) and n.id == name), default=1)
