"""The builtins, methods and standard modules that programs may use."""

import builtins
import collections.abc
import dataclasses
import itertools
import json
import math
import operator
import re
import typing
from typing import Any

import clauz3
from prover.python.library import (
    aggregates,
    collection_methods,
    iterables,
    json_module,
    regexes,
    scalars,
    string_methods,
)
from prover.python.library.registry import FUNCTIONS, METHODS
from prover.python.values import UNKNOWN

__all__ = ["BUILTINS", "FUNCTIONS", "METHODS", "MODULES"]
_FILLING_THE_TABLES = (
    aggregates,
    collection_methods,
    iterables,
    json_module,
    regexes,
    scalars,
    string_methods,
)


def _exports(module: Any, *constants: str) -> dict[str, Any]:
    modelled = {
        name: value
        for name, value in vars(module).items()
        if callable(value) and value in FUNCTIONS
    }
    return modelled | {name: getattr(module, name) for name in constants}


_ERRORS = [
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
]
_SHAPES = ("Callable", "Collection", "Iterable", "Iterator", "Mapping", "Sequence", "Set")
_ALIASES = ("Any", "Dict", "Final", "FrozenSet", "List", "Literal", "Optional", "Tuple", "Union")
_FLAGS = ("A", "ASCII", "DOTALL", "I", "IGNORECASE", "M", "MULTILINE", "S", "VERBOSE", "X")

BUILTINS = _exports(builtins, "object", "type", "bytes", *_ERRORS)
MODULES: dict[str, dict[str, Any]] = {
    "__future__": {"annotations": UNKNOWN},
    "clauz3": _exports(clauz3, "guarantee", "Row", "FilePath", "DirectoryPath"),
    "clauz3.paths": _exports(clauz3.paths, "FilePath", "DirectoryPath"),
    "collections": _exports(collections),
    "collections.abc": _exports(collections.abc, *_SHAPES),
    "dataclasses": _exports(dataclasses, "dataclass"),
    "itertools": _exports(itertools),
    "operator": _exports(operator, "attrgetter", "itemgetter"),
    "json": _exports(json, "JSONDecodeError"),
    "math": _exports(math, "inf", "nan", "pi", "e"),
    "re": _exports(re, "error", "Match", "Pattern", *_FLAGS),
    "typing": _exports(typing, *_SHAPES, *_ALIASES),
}
