"""What counts as a program, and the digest that an approval is tied to."""

import ast
import functools
import json
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clauz3._layers.catalogue import Catalogue, Layer

ENTRY = "main"
MAX_BYTES = 256 * 1024
STANDARD_MODULES = (
    *("__future__", "base64", "bisect", "calendar", "collections", "collections.abc"),
    *("contextlib", "copy", "csv", "dataclasses", "datetime", "decimal", "difflib", "email.utils"),
    "enum",
    *("fnmatch", "functools", "hashlib", "heapq", "html", "io", "itertools", "json", "logging"),
    *("math", "operator", "os.path", "pathlib", "posixpath", "re", "statistics", "string"),
    *("sys", "textwrap", "time", "typing", "unicodedata", "urllib.parse", "zoneinfo"),
)


def normalise(source: str) -> str:
    return source.removeprefix("\ufeff")


def parse(source: str) -> ast.Module:
    """Raises SyntaxError, ValueError, RecursionError or MemoryError, as `ast.parse` does."""
    with warnings.catch_warnings(action="ignore"):  # an escape like "\d" should not warn here
        return ast.parse(normalise(source), "<program>")


def imported_names(tree: ast.AST) -> Iterator[str]:
    """Every dotted name that an absolute import in the tree could load."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def names_tool_error(tree: ast.AST) -> bool:
    """Whether the program mentions `ToolError`. If not, a tool's failure ends the run at once."""
    return any(map(is_tool_error, ast.walk(tree)))


def is_tool_error(node: ast.AST) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.module == "clauz3" and any(each.name == "ToolError" for each in node.names)
    return isinstance(node, ast.Attribute) and node.attr == "ToolError"


def layers_named(modules: Iterable[str], catalogue: "Catalogue") -> list["Layer"]:
    """The layers that hold these modules, and those that they import in turn."""
    found: dict[str, Layer] = {}
    waiting = set(modules)
    while waiting:
        layer = catalogue.layer_of(waiting.pop())
        if layer is not None and layer.name not in found:
            found[layer.name] = layer
            waiting |= layer.imports
    return [found[name] for name in sorted(found)]


@functools.lru_cache(maxsize=16)  # the digest is recomputed at each step of a request
def imports_of(source: str) -> frozenset[str]:
    try:
        return frozenset(imported_names(parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return frozenset()  # it will not be proved, so it will not run


def layer_digests(source: str, catalogue: "Catalogue") -> dict[str, str]:
    return {layer.name: layer.digest for layer in layers_named(imports_of(source), catalogue)}


def digest(source: str, inputs: Mapping[str, Any], catalogue: "Catalogue") -> str:
    return digest_over(source, inputs, layer_digests(source, catalogue))


def digest_over(source: str, inputs: Mapping[str, Any], layers: Mapping[str, str]) -> str:
    return _hash(["clauz3-program", 1, source, sorted(inputs.items()), sorted(layers.items())])


def standing_digest(source: str, terms: Mapping[str, int], catalogue: "Catalogue") -> str:
    """Of a standing approval. Its tag differs, so no choice of inputs gives a run this digest."""
    layers = layer_digests(source, catalogue)
    return _hash(["clauz3-standing", 1, source, sorted(terms.items()), sorted(layers.items())])


def _hash(parts: list[Any]) -> str:
    import hashlib  # here, because it is slow to load, and the sandbox imports this module

    return "sha256:" + hashlib.sha256(json.dumps(parts).encode()).hexdigest()
