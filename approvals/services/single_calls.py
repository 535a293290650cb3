"""The program for one call of a tool, with arguments that were given as JSON."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from approvals.base.errors import Invalid
from approvals.base.layers import loaded
from clauz3._layers.tools import Tool
from clauz3._types.kinds import ANYTHING, Kind, conform
from clauz3._types.rows import is_schema


def program(tool: Tool, arguments: Mapping[str, Any]) -> str:
    """It returns the tool's answer, and is proved, decided and run like any other."""
    try:
        tool.signature.bind(**arguments)
    except TypeError as error:
        raise Invalid({"arguments": f"{error}, for {tool.written}."}) from None
    imports, given = set[tuple[str, str]](), []
    for name, data in arguments.items():
        try:
            given.append(f"{name}={_written(tool.parameters[name], data, imports)}")
        except (TypeError, ValueError, ArithmeticError) as error:
            raise Invalid({f"arguments.{name}": f"{error}."}) from None
    lines = [
        "import clauz3",
        "from clauz3 import calls",
        *(f"from {module} import {name}" for module, name in sorted(imports)),
        # Under another name, since its own could be `main` or `date`.
        f"from {inspect.unwrap(tool.body).__module__} import {tool.name} as tool",
        "\n",
        "@clauz3.guarantee(calls.at_most(tool, 1))",
        "def main() -> object:",
        f"    return tool({', '.join(given)})",
    ]
    return "\n".join(lines) + "\n"


def _written(kind: Kind, data: Any, imports: set[tuple[str, str]]) -> str:
    """Python for that value of that kind. Adds each module and name that it needs to `imports`."""
    match kind.name, data:
        case "date" | "datetime", str():
            imports.add(("datetime", kind.name))
            parsed = (date if kind.name == "date" else datetime).fromisoformat(data)
            return f"{kind.name}.fromisoformat({parsed.isoformat()!r})"
        case "Decimal", str() | int() | float() if type(data) is not bool:
            imports.add(("decimal", "Decimal"))
            with suppress(ArithmeticError):
                return f"Decimal({str(conform(kind, Decimal(str(data))))!r})"
        case "schema", str():
            rows = [e for e in loaded().schemas.values() if is_schema(e) and e.__name__ == data]
            if len(rows) != 1:
                raise TypeError("expected the name of one row class")
            imports.add((rows[0].__module__, rows[0].__name__))
            return rows[0].__name__
        case "row", dict() if kind.schema and data.keys() <= kind.schema.__kinds__.keys():
            imports.add((kind.schema.__module__, kind.schema.__name__))
            kinds = kind.schema.__kinds__
            fields = (f"{key}={_written(kinds[key], each, imports)}" for key, each in data.items())
            return f"{kind.schema.__name__}({', '.join(fields)})"
        case "list", list():
            return f"[{', '.join(_written(kind.args[0], each, imports) for each in data)}]"
        case "dict", dict():
            pairs = (f"{key!r}: {_written(kind.args[0], v, imports)}" for key, v in data.items())
            return f"{{{', '.join(pairs)}}}"
        case "union", _:
            with suppress(TypeError):  # as it is, if that will do
                return _as_it_is(kind, data)
            for member in kind.args:
                with suppress(TypeError, ValueError):
                    return _written(member, data, imports)
    return _as_it_is(kind, data)


def _as_it_is(kind: Kind, data: Any) -> str:
    if isinstance(conform(kind, data), Decimal):
        raise TypeError(f"expected {kind}")
    return repr(conform(ANYTHING, data))
