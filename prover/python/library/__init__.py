"""The builtins, methods and standard modules that programs may use."""

import builtins
import datetime
import importlib
import itertools
from typing import Any

from clauz3._programs import STANDARD_MODULES
from prover.python.library import (
    aggregates,
    buffers,
    collection_methods,
    deques,
    grouping,
    iterables,
    json_module,
    money,
    objects,
    paths,
    prelude,
    primitives,
    regexes,
    scalars,
    string_methods,
    table_calls,
    times,
    wrapping,
)
from prover.python.library.registry import FUNCTIONS, METHODS, PROPERTIES, Entry
from prover.python.library.table import TABLE
from prover.python.library.table_rows import Listed
from prover.python.machine import Machine
from prover.python.values import UNKNOWN, Closure, Stream, Value

__all__ = [
    "BUILTINS",
    "CLASS_ATTRIBUTES",
    "FUNCTIONS",
    "METHODS",
    "MODULES",
    "PROPERTIES",
    "WRITTEN_IN_PYTHON",
    "prelude",
]
_FILLING_THE_TABLES = (
    *(aggregates, buffers, collection_methods, deques, grouping, iterables, json_module, money),
    *(objects, paths, primitives, regexes, scalars, string_methods, times, wrapping),
)

# What modules offer besides functions.
_ABSTRACT_TYPES = "Callable Collection Generator Iterable Iterator Mapping Sequence Set"
_CONSTANTS = {
    "clauz3": "guarantee Row FilePath DirectoryPath ToolError",
    "clauz3.paths": "FilePath DirectoryPath",
    "collections.abc": _ABSTRACT_TYPES,
    "csv": "Error QUOTE_ALL QUOTE_MINIMAL QUOTE_NONE QUOTE_NONNUMERIC",
    "dataclasses": "dataclass field",
    "datetime": "UTC",
    "decimal": "DecimalException DivisionByZero InvalidOperation ROUND_CEILING ROUND_DOWN "
    "ROUND_FLOOR ROUND_HALF_DOWN ROUND_HALF_EVEN ROUND_HALF_UP ROUND_UP",
    "enum": "Enum IntEnum StrEnum auto",
    "json": "JSONDecodeError",
    "logging": "CRITICAL DEBUG ERROR INFO WARNING Logger",
    "math": "inf nan pi e",
    "operator": "attrgetter itemgetter",
    "re": "error Match Pattern A ASCII DOTALL I IGNORECASE M MULTILINE S VERBOSE X",
    "statistics": "StatisticsError",
    "string": "ascii_letters ascii_lowercase ascii_uppercase digits hexdigits punctuation "
    "whitespace",
    "sys": "maxsize",
    "typing": f"{_ABSTRACT_TYPES} Any DefaultDict Dict Final FrozenSet List Literal NamedTuple "
    "NoReturn NotRequired Optional Tuple TypedDict Union",
    "zoneinfo": "ZoneInfoNotFoundError",
}
# Each is the function of that name in the prelude, or of the name after its colon.
_IN_THE_PRELUDE = {
    "itertools": "accumulate batched combinations compress count cycle dropwhile filterfalse "
    "pairwise permutations product repeat starmap takewhile",
    "functools": "cache lru_cache partial reduce wraps",
    "heapq": "heapify heappop heappush heappushpop heapreplace nsmallest nlargest:nsmallest",
    "bisect": "bisect bisect_left:bisect insort insort_left:insort",
    "posixpath": "basename dirname isabs join split:split_path",
    "operator": "add and_ mul or_ sub",
    "math": "prod",
}

WRITTEN_IN_PYTHON: dict[object, str] = {
    function: name.rpartition(":")[2]
    for module, names in _IN_THE_PRELUDE.items()
    for name in names.split()
    if (function := getattr(importlib.import_module(module), name.partition(":")[0], None))
} | {itertools.chain.from_iterable: "from_iterable"}
WRITTEN_IN_PYTHON |= {
    each: each.__name__
    for each in (prelude.islice_from, prelude.pop_from_set, prelude.pop_last, prelude.union_of)
}

CLASS_ATTRIBUTES: dict[tuple[type, str], Any] = {
    (owner, name): getattr(owner, name)
    for owner, names in {
        dict: "fromkeys",
        itertools.chain: "from_iterable",
        datetime.timezone: "utc",
        **dict.fromkeys(
            (datetime.date, datetime.datetime, datetime.time, datetime.timedelta), "min max"
        ),
    }.items()
    for name in names.split()
}


def _listed(
    row: Listed,
    exact: Entry | None,
    m: Machine,
    name: str,
    args: list[Value],
    kwargs: dict[str, Value],
) -> Value:
    def coarsely(*values: Value) -> Value:
        return table_calls.call(m, row, name, *split(values))

    def exactly(*values: Value) -> Value:
        assert exact is not None
        if any(type(each) in (Stream, Closure) for each in values):
            return coarsely(*values)
        return m.exactly_or(lambda: exact(m, name, *split(values)), lambda: coarsely(*values))

    def split(values: tuple[Value, ...]) -> tuple[list[Value], dict[str, Value]]:
        return list(values[: len(args)]), dict(zip(kwargs, values[len(args) :], strict=True))

    given = [*args, *kwargs.values()]
    return m.each_case(given, exactly) if exact else coarsely(*given)


def _list(row: Listed, name: str) -> None:
    table: dict[Any, Entry] = PROPERTIES if row.form == "property" else METHODS
    key: Any = row.owner, name
    if row.form == "classmethod" or not isinstance(row.owner, type):
        table, key = FUNCTIONS, getattr(row.owner, name)
    if row.form == "classmethod":
        CLASS_ATTRIBUTES[row.owner, name] = key
    exact = table.get(key)
    table[key] = lambda m, _, args, kwargs: _listed(row, exact, m, name, args, kwargs)


for _row in TABLE:
    for _name in _row.names.split():
        _list(_row, _name)


def _exports(module: Any, constants: str = "") -> dict[str, Any]:
    """Only a module's own functions: not those that it happens to import."""
    own = getattr(module, "__all__", None) or vars(module)
    functions = {
        name: value
        for name in own
        if callable(value := getattr(module, name, None))
        and (value in FUNCTIONS or value in WRITTEN_IN_PYTHON)
        and not name.startswith("_")
    }
    return functions | {name: getattr(module, name) for name in constants.split()}


_ERRORS = " ".join(
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
)
BUILTINS = _exports(builtins, f"object classmethod property staticmethod {_ERRORS}")
MODULES: dict[str, dict[str, Any]] = {
    name: _exports(importlib.import_module(name), _CONSTANTS.get(name, ""))
    for name in (*STANDARD_MODULES, "clauz3", "clauz3.paths")
}
MODULES |= {"__future__": {"annotations": UNKNOWN}, "email": {}, "os": {}, "urllib": {}}
MODULES["sys"] |= {"stdout": buffers.OUTPUT, "stderr": buffers.OUTPUT}
