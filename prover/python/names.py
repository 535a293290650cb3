"""Variables, attributes and imports."""

import ast
import builtins
import difflib
import re
from dataclasses import dataclass

from clauz3.paths import DirectoryPath, FilePath
from clauz3.program import STANDARD_MODULES
from clauz3.rows import ColumnRef, is_schema
from prover.diagnostics import Unsupported
from prover.python.comparing import describe
from prover.python.library import BUILTINS, METHODS, MODULES
from prover.python.machine import Location, Machine, PathEnded, Scope
from prover.python.native import SPECIMENS
from prover.python.values import (
    UNBOUND,
    Choice,
    Method,
    Record,
    Value,
    choice,
    fields_of,
    options,
    type_of,
)


@dataclass(frozen=True)
class Module:
    path: str
    name = "a module"


@dataclass(eq=False)
class Namespace:
    """Named values for a layer's lambda: the fields of a call, or a module's functions."""

    values: dict[str, Value]
    name = "a call"


def locate(m: Machine, scope: Scope, name: str) -> Location:
    while scope.parent and name not in scope.names:
        if name in scope.global_names:
            return m.module, name
        scope = scope.parent
    return scope, name


def load(m: Machine, scope: Scope, name: str) -> Value:
    owner, _ = location = locate(m, scope, name)
    value = m.read(location)
    if value is not UNBOUND and type(value) is not Choice:
        return value
    value = m.narrow(value)
    if owner.parent is None and name in BUILTINS:
        return m.cases(value, lambda one: BUILTINS[name] if one is UNBOUND else one)
    if value is UNBOUND and owner.parent is None and name in vars(builtins):
        m.refuse(f"`{name}`", "Use the builtins that the subset lists, and tools for all else.")
    for guard, option in options(value):
        if option is UNBOUND:
            # Not catchable here, since which NameError it is depends on where the variable lives.
            m.forbid(guard, "may-raise", f"`{name}` may have no value here", "Assign it first.")
            if value is UNBOUND:
                raise PathEnded
    return choice(pair for pair in options(value) if pair[1] is not UNBOUND)


def attribute(m: Machine, owner: Value, name: str) -> Value:
    kind, fields = type_of(owner), fields_of(owner)
    if name in fields:
        return owner.fields[fields.index(name)]
    if (method_owner(owner), name) in METHODS:
        return Record(Method(name), (owner,))
    if kind is Namespace and name in owner.values:
        return owner.values[name]
    if kind is Module:
        return _member(m, owner.path, name)
    if is_schema(owner) and name in owner.__fields__:
        return ColumnRef(owner, name)
    if kind in (FilePath, DirectoryPath) and name == "value":
        return owner.value
    if owner is dict and name == "fromkeys":
        return dict.fromkeys
    if owner is str and (str, name) in METHODS:
        return Record(Method(name, str), ())
    if (kind in SPECIMENS or fields) and not hasattr(kind, name):
        hint = "Check the type first, and spell fields as their class does."
        m.throw(AttributeError, f"{describe(owner)} has no `{name}`", hint)
    m.refuse(f"`.{name}` on {describe(owner)}", "See the subset for the supported methods.")


def method_owner(value: Value) -> object:
    kind = type_of(value)
    return re.Match if isinstance(kind, re.Pattern) else kind


def _exports(m: Machine, path: str) -> dict[str, Value] | None:
    return MODULES.get(path, m.catalogue.modules.get(path))


def _member(m: Machine, path: str, name: str) -> Value:
    exports = _exports(m, path) or {}
    if name in exports:
        return exports[name]
    if m.read((m.imported, f"{path}.{name}")) is True:
        return Module(f"{path}.{name}")
    offered = sorted(each for each in exports if not each.startswith("_"))
    near = difflib.get_close_matches(name, offered, n=1)
    hint = (
        f"Did you mean `{near[0]}`?" if near else f"It offers: {', '.join(offered) or 'nothing'}."
    )
    code = "unknown-contract" if path.endswith(".contracts") else "unknown-name"
    raise Unsupported(code, m.line, f"{path} has no `{name}` that a program can use", hint)


def check_import(m: Machine, node: ast.Import | ast.ImportFrom) -> None:
    paths = (
        [alias.name for alias in node.names] if isinstance(node, ast.Import) else [str(node.module)]
    )
    for path in paths:
        if _exports(m, path) is None:
            layers = ", ".join(layer.package for layer in m.catalogue.layers.values())
            hint = f"Import from clauz3, {', '.join(STANDARD_MODULES[1:])}, or a layer: {layers}."
            off = (why for package, why in m.catalogue.off.items() if path.startswith(package))
            hint = next(off, hint)
            raise Unsupported("unknown-import", node.lineno, f"`{path}` cannot be imported", hint)


def run_import(m: Machine, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
    def mark(path: str) -> None:
        for cut in range(path.count(".") + 1):
            m.store[m.imported, path.rsplit(".", cut)[0]] = True

    for alias in node.names:
        if isinstance(node, ast.Import):
            mark(alias.name)
            name = alias.asname or alias.name.partition(".")[0]
            value: Value = Module(alias.name if alias.asname else name)
        else:
            inner = f"{node.module}.{alias.name}"
            mark(inner if _exports(m, inner) is not None else str(node.module))
            name, value = alias.asname or alias.name, _member(m, str(node.module), alias.name)
        m.store[locate(m, scope, name)] = value
