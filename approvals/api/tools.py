"""`GET tools`: what a program may import."""

import inspect
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.api import access
from approvals.layers import catalogue
from clauz3.catalogue import Contract, Layer
from clauz3.tools import Tool


class Tools(APIView):
    permission_classes = (access.Members,)

    def get(self, request: Request) -> Response:
        loaded = catalogue()
        return Response(
            {
                "layers": [_layer(each) for each in loaded.layers.values()],
                "tools": [_tool(each) for each in loaded.tools.values()],
                "contracts": [_contract(each) for each in loaded.contracts.values()],
            }
        )


def _layer(layer: Layer) -> dict[str, Any]:
    return {
        "name": layer.name,
        "package": layer.package,
        "title": layer.title,
        "summary": layer.summary,
        "note": layer.settings().note,
    }


def _tool(tool: Tool) -> dict[str, Any]:
    return {
        **_importable(tool, inspect.unwrap(tool.body).__module__),
        "reversibility": tool.reversibility,
        "preconditions": [each.text for each in tool.preconditions],
        "postconditions": [each.text for each in tool.postconditions],
    }


def _contract(contract: Contract) -> dict[str, Any]:
    return {
        **_importable(contract, contract.function.__module__),
        "sentence": contract.wording.sentence or contract.wording.description,
    }


def _importable(item: Tool | Contract, module: str) -> dict[str, Any]:
    return {
        "id": item.id,
        "layer": item.layer,
        "module": module,
        "signature": f"{item.name}{item.signature}",
        "doc": item.doc,
    }
