"""Variables and imports."""

import ast
import builtins
import difflib
from collections.abc import Iterable, Iterator
from datetime import timezone

from clauz3._layers.catalogue import GENERAL
from clauz3._programs import STANDARD_MODULES
from prover.diagnostics import Diagnostic, Unsupported
from prover.python import opaque
from prover.python.accessors import options
from prover.python.evaluator import advice
from prover.python.library import BUILTINS, MODULES
from prover.python.machine import Machine
from prover.python.merging import choice
from prover.python.state import SomeError
from prover.python.values import UNBOUND, Choice, Module, Scope, Value


def locate(m: Machine, scope: Scope, name: str) -> tuple[Scope, str]:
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
    if name == "__name__":
        return "program"
    value = m.narrow(value)
    if owner.parent is None and name in BUILTINS:
        return m.cases(value, lambda found: BUILTINS[name] if found is UNBOUND else found)
    if owner.parent is None and name in vars(builtins):
        hint = advice.for_builtin(name)
        return m.cases(
            value, lambda found: m.refuse(f"`{name}`", hint) if found is UNBOUND else found
        )
    if value is UNBOUND and owner.parent is None:
        m.throw(NameError, f"`{name}` is not defined", mistake=True)
    for guard, option in options(value):
        if option is UNBOUND:
            # Which NameError it is depends on where the variable lives.
            m.raise_if(guard, SomeError, f"`{name}` may have no value here")
    return choice(pair for pair in options(value) if pair[1] is not UNBOUND)


def _exports(m: Machine, path: str) -> "dict[str, Value | timezone] | None":
    return MODULES.get(path, m.catalogue.modules.get(path))


def module_member(m: Machine, path: str, name: str) -> Value:
    exports = _exports(m, path) or {}
    if name in exports:
        found = exports[name]
        return opaque.of(found) if isinstance(found, timezone) else found
    if m.read((m.imported, f"{path}.{name}")) is True or f"{path}.{name}" in ("os.path", GENERAL):
        return Module(f"{path}.{name}")
    raise Unsupported.of([_no_such_member(path, exports, name, m.line)])


def member_problems(m: Machine, path: str, name: str, line: int) -> Iterator[Diagnostic]:
    exports = _exports(m, path)
    if exports is not None and name not in exports and _exports(m, f"{path}.{name}") is None:
        yield _no_such_member(path, exports, name, line)


def _no_such_member(path: str, exports: Iterable[str], name: str, line: int | None) -> Diagnostic:
    offered = sorted(each for each in exports if not each.startswith("_"))
    near = difflib.get_close_matches(name, offered, n=1)
    hint = advice.for_name(f"{path}.{name}") or (
        f"Did you mean `{near[0]}`?" if near else f"It offers: {', '.join(offered) or 'nothing'}."
    )
    code = "unknown-contract" if path.endswith((".contracts", GENERAL)) else "unknown-name"
    return Diagnostic(code, line, f"{path} has no `{name}` that a program can use", hint)


def import_problems(m: Machine, node: ast.Import | ast.ImportFrom) -> Iterator[Diagnostic]:
    paths = (
        [alias.name for alias in node.names] if isinstance(node, ast.Import) else [str(node.module)]
    )
    for path in paths:
        if _exports(m, path) is None:
            layers = ", ".join(layer.package for layer in m.catalogue.layers.values())
            hint = f"Import from clauz3, {', '.join(STANDARD_MODULES[1:])}, or a layer: {layers}."
            off = (why for package, why in m.catalogue.off.items() if path.startswith(package))
            hint = next(off, advice.for_name(path) or hint)
            yield Diagnostic("unknown-import", node.lineno, f"`{path}` cannot be imported", hint)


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
            name, value = alias.asname or alias.name, module_member(m, str(node.module), alias.name)
        m.store[locate(m, scope, name)] = value
