"""The page that shows what the loaded layers offer."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from approvals.base import tool_search
from approvals.base.layers import catalogue
from approvals.web import layer_types
from approvals.web.access import role_required
from approvals.web.api_types import RowClass
from approvals.web.pages.paging import number_in
from clauz3._contracts.contract_warnings import warnings_of
from clauz3._layers.catalogue import Layer

_TOOLS_A_PAGE = 20


@require_safe
@role_required
def show(request: HttpRequest) -> HttpResponse:
    loaded = catalogue()
    context: dict[str, Any] = {
        "layers": [_offer(each) for each in loaded.layers.values()],
        "general": [(e, warnings_of(e)) for e in loaded.contracts.values() if e.is_general],
        "off": loaded.off,
    }
    query = request.GET.get("q", "").strip()[: tool_search.MOST_QUERY]
    if query or len(loaded.tools) > tool_search.FEW:
        matches = tool_search.search(loaded.tools.values(), query)
        page = tool_search.page_of(matches, number_in(request.GET.get("page")), _TOOLS_A_PAGE)
        found = [(each, tool_search.summary(each)) for each in page.rows]
        context |= {"query": query, "page": page, "found": found}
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
