"""The page that shows what the loaded layers offer."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from approvals.base.layers import catalogue
from approvals.web import layer_types
from approvals.web.access import role_required
from approvals.web.api_types import RowClass
from clauz3._contracts.contract_warnings import warnings_of
from clauz3._layers.catalogue import Layer


@require_safe
@role_required
def show(request: HttpRequest) -> HttpResponse:
    loaded = catalogue()
    context = {"layers": [_offer(each) for each in loaded.layers.values()], "off": loaded.off}
    return render(request, "approvals/catalogue.html", context)


def _offer(layer: Layer) -> dict[str, Any]:
    loaded = catalogue()
    return {
        "layer": layer,
        "tools": [each for each in loaded.tools.values() if each.layer == layer.name],
        "contracts": [
            (each, warnings_of(each))
            for each in loaded.contracts.values()
            if each.layer == layer.name
        ],
        "rows": [(row["name"], _fields(row)) for row in layer_types.rows(layer, loaded)],
        "enums": layer_types.enums(layer, loaded),
        "recommended": layer.recommended,
        "required": layer.required,
    }


def _fields(row: RowClass) -> list[tuple[str, str, str | None]]:
    return [(name, kind, row["defaults"].get(name)) for name, kind in row["fields"].items()]


urlpatterns = [path("tools/", show, name="tools")]
