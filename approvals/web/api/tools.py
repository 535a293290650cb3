"""`GET tools`: what a program may import."""

import inspect
from importlib import resources
from typing import Any

from django.conf import settings
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.base.layers import loaded
from approvals.models import Agent, Route
from approvals.web import api_types, layer_types
from approvals.web.api import access
from approvals.web.api.schema import describe, shape
from clauz3._contracts.contract_warnings import warnings_of
from clauz3._layers.catalogue import Contract, Layer
from clauz3._layers.tools import Tool


class Tools(APIView):
    permission_classes = (access.Members,)

    @describe(
        "list_tools", "What this caller's programs and actions may use", shape(api_types.Tools)
    )
    def get(self, request: Request) -> Response:
        who = access.caller(request)
        tools = [
            each
            for each in loaded().tools.values()
            if not isinstance(who, Agent) or who.may_use(each.id)
        ]
        # Hide a layer if all its tools are barred. One with no tools may have contracts for others.
        barred = {each.layer for each in loaded().tools.values()} - {each.layer for each in tools}
        contracts = [each for each in loaded().contracts.values() if each.layer not in barred]
        return Response(
            {
                "layers": [_layer(e) for e in loaded().layers.values() if e.name not in barred],
                "tools": [_tool(each) for each in tools],
                "contracts": [_contract(each) for each in contracts],
                "routes": [
                    _route(each)
                    for each in Route.objects.all()
                    if each.status == "on"
                    and (not isinstance(who, Agent) or each.scope in who.scopes)
                ],
                "guide": resources.files("prover").joinpath("subset.md").read_text("utf-8"),
            }
        )


def _layer(layer: Layer) -> dict[str, Any]:
    return {
        "name": layer.name,
        "package": layer.package,
        "title": layer.title,
        "summary": layer.summary,
        "note": layer.settings().note,
        "digest": layer.digest,
        "rows": layer_types.rows(layer, loaded()),
        "enums": layer_types.enums(layer, loaded()),
    }


def _tool(tool: Tool) -> dict[str, Any]:
    return {
        **_importable(tool, inspect.unwrap(tool.body).__module__),
        "reversibility": tool.reversibility,
        "read_only": tool.read_only,
        "preconditions": [each.text for each in tool.preconditions],
        "postconditions": [each.text for each in tool.postconditions],
    }


def _contract(contract: Contract) -> dict[str, Any]:
    layer = loaded().layers[contract.layer]
    return {
        **_importable(contract, contract.function.__module__),
        "sentence": contract.wording.sentence or contract.wording.description,
        "recommended": contract.name in layer.recommended | layer.required,
        "warnings": warnings_of(contract),
    }


def _route(route: Route) -> api_types.Route:
    url = f"{settings.PUBLIC_URL}/gateway/{route.name}"
    return {
        "name": route.name,
        "url": url,
        "scope": route.scope,
        "reversibility": route.reversibility,
    }


def _importable(item: Tool | Contract, module: str) -> dict[str, Any]:
    return {
        "id": item.id,
        "layer": item.layer,
        "module": module,
        "signature": item.written,
        "doc": item.doc,
    }
