"""The page that shows what the loaded layers offer."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from approvals.layers import catalogue
from approvals.pages.access import role_required
from clauz3.catalogue import Layer
from clauz3.rows import fields_of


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
        "contracts": [each for each in loaded.contracts.values() if each.layer == layer.name],
        "rows": [(row.__name__, fields_of(row).items()) for row in loaded.rows_of(layer)],
        "recommended": {name for policy in layer.policies for name in policy.recommended},
        "required": {name for policy in layer.policies for name in policy.required},
    }
