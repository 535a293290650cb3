"""What counts as a program, and the digest that an approval is tied to."""

import ast
import functools
import json
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, takewhile
from typing import TYPE_CHECKING, Any

from clauz3 import _tokens

if TYPE_CHECKING:
    from clauz3._layers.catalogue import Catalogue, Layer

ENTRY = "main"
MAX_BYTES = 256 * 1024
_LONGEST_NAME = 1000  # of what is imported. Python takes quadratic time to normalise some names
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
    """Raises SyntaxError, ValueError, RecursionError or MemoryError, as `ast.parse` does.

    It can take quadratic time, so the web process never calls it.
    """
    tree = _parsed(normalise(source))
    if _tokens.is_unclear(source):
        raise SyntaxError("the format in an f-string's field has `{{`")
    # The digest goes by `imports_of`, so a program that it misreads must not be proved or run.
    if not _imports_exactly(tree, imports_of(source)):
        raise SyntaxError("an import is too long, or is written in a way that cannot be followed")
    return tree


def _imports_exactly(tree: ast.Module, expected: frozenset[str]) -> bool:
    found = set()
    for name in imported_names(tree):
        if name not in expected:  # at once, since a long module's names could fill the memory
            return False
        found.add(name)
    return found == expected


def outline(source: str) -> ast.Module:
    """The tree of a valid program, in linear time: f-strings are emptied, and long names cut."""
    source, parts, at = _tokens.with_plain_newlines(normalise(source)), [], 0
    for kind, start, text in _tokens.tokens(source):
        if kind == "name" or (kind == "string" and _tokens.is_formatted(text)):
            parts += [source[at:start], text[:_LONGEST_NAME] if kind == "name" else 'f"" ']
            at = start + len(text)
    return _parsed("".join([*parts, source[at:]]))


def _parsed(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # an escape like "\d" should not warn here
        return ast.parse(source, "<program>")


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


@functools.lru_cache(maxsize=64)  # the digest is recomputed at each step of a request
def imports_of(source: str) -> frozenset[str]:
    """As `imported_names`, without parsing, and so in linear time."""
    found: set[str] = set()
    for words in _tokens.statements(normalise(source)):
        match words:
            case ["import", *listed]:
                found.update(_names_in(listed))
            case ["from", *rest] if "import" in rest and rest[0] != ".":
                at = rest.index("import")
                module = _dotted(rest[:at])
                found.update(f"{module}.{name}" for name in _names_in(rest[at + 1 :]))
    return frozenset(found)


def _names_in(listed: list[str]) -> Iterator[str]:
    """Of the tokens of `(a.b as c, d)`, "a.b" and "d"."""
    for is_between, words in groupby(listed, lambda each: each in ("(", ",", ")")):
        if not is_between:
            yield _dotted(takewhile(lambda each: each != "as", words))


def _dotted(words: Iterable[str]) -> str:
    return unicodedata.normalize("NFKC", "".join(words)[:_LONGEST_NAME])  # as Python does


def layer_digests(source: str, catalogue: "Catalogue") -> dict[str, str]:
    names = _layer_names(imports_of(source), catalogue)
    return {name: catalogue.layers[name].digest for name in names}


@functools.lru_cache(maxsize=64)  # many programs import the same
def _layer_names(modules: frozenset[str], catalogue: "Catalogue") -> list[str]:
    return [layer.name for layer in layers_named(modules, catalogue)]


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
