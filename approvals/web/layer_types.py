"""A layer's row and enum classes, as the API and the Tools page list them."""

import enum

from approvals.web import api_types
from clauz3._contracts.sentences import show
from clauz3._layers.catalogue import Catalogue, Layer
from clauz3._layers.tools import Tool
from clauz3._types.rows import fields_of


def rows(layer: Layer, catalogue: Catalogue, only: Tool | None = None) -> list[api_types.RowClass]:
    return [
        {
            "name": row.__name__,
            "module": row.__module__,
            "fields": fields_of(row),
            "defaults": {name: _written(value) for name, value in row.__defaults__.items()},
        }
        for row in catalogue.rows_of(layer)
        if _goes_with(row, only)
    ]


def enums(
    layer: Layer, catalogue: Catalogue, only: Tool | None = None
) -> list[api_types.EnumClass]:
    return [
        {
            "name": each.__qualname__,
            "module": each.__module__,
            "members": {name: member.value for name, member in each.__members__.items()},
        }
        for each in catalogue.schemas.values()
        if issubclass(each, enum.Enum) and layer.holds(each.__module__) and _goes_with(each, only)
    ]


def _goes_with(schema: type, tool: Tool | None) -> bool:
    """A tool that is passed a row class may be passed any."""
    if tool is None:
        return True
    parts = (part for kind in (*tool.parameters.values(), tool.returns) for part in kind.parts())
    return any(part.schema is schema or part.name == "schema" for part in parts)


def _written(default: object) -> str:
    """Write None and bools as Python does. `show` would write them as JSON."""
    return repr(default) if default is None or isinstance(default, bool) else show(default)
