"""`GET tools` and `GET tools/search`: what a program may import."""

import inspect
from importlib import resources
from typing import Any

from django.conf import settings
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.base import tool_search
from approvals.base.layers import loaded
from approvals.models import Agent, Route
from approvals.web import api_types, layer_types
from approvals.web.api import access, payloads
from approvals.web.api.schema import describe, shape
from clauz3._contracts.contract_warnings import warnings_of
from clauz3._layers.catalogue import Contract, Layer
from clauz3._layers.tools import Tool

_MATCHES_A_PAGE = 10  # few enough that an agent reads under 8,000 characters


class Tools(APIView):
    permission_classes = (access.Members,)

    @describe(
        "list_tools",
        "What this caller's programs and actions may use, or one tool and what goes with it",
        shape(api_types.Tools),
        parameters=[payloads.ToolsQuery],
    )
    def get(self, request: Request) -> Response:
        who, asked = access.caller(request), payloads.ToolsQuery.read(request.query_params)
        if "id" in asked:
            tool = called(asked["id"], who)
            return Response(_offer([tool], only=tool) | {"routes": [], "guide": ""})
        routes = [
            _route(each)
            for each in Route.objects.all()
            if each.status == "on" and (not isinstance(who, Agent) or each.scope in who.scopes)
        ]
        guide = resources.files("prover").joinpath("subset.md").read_text("utf-8")
        return Response(_offer(_usable(who)) | {"routes": routes, "guide": guide})


class Search(APIView):
    permission_classes = (access.Members,)

    @describe(
        "search_tools",
        "A page of the tools that match, best first and in brief",
        shape(api_types.Found),
        parameters=[payloads.SearchQuery],
    )
    def get(self, request: Request) -> Response:
        asked = payloads.SearchQuery.read(request.query_params)
        matches = tool_search.search(_usable(access.caller(request)), asked["q"])
        page = tool_search.page_of(matches, asked["page"], _MATCHES_A_PAGE)
        general = [each for each in loaded().contracts.values() if each.is_general and matches]
        found: api_types.Found = {
            "total": page.total,
            "page": page.number,
            "pages": page.pages,
            "tools": [_match(each) for each in page.rows],
            "contracts": [f"calls.{each.name}({', '.join(each.parameters)})" for each in general],
        }
        return Response(found)


def _usable(who: object) -> list[Tool]:
    tools = loaded().tools.values()
    return [each for each in tools if not isinstance(who, Agent) or who.may_use(each.id)]


def called(tool_id: str, who: object) -> Tool:
    tools = _usable(who)
    if found := next((each for each in tools if each.id == tool_id), None):
        return found
    near = tool_search.search(tools, tool_id) if tool_id else []
    hint = f" Did you mean {near[0].id}?" if near else ""
    raise NotFound(f"No tool that you may use has that id.{hint}")


def _offer(tools: list[Tool], only: Tool | None = None) -> dict[str, Any]:
    # Hide a layer if all its tools are barred. One with no tools may have contracts for others.
    barred = {each.layer for each in loaded().tools.values()} - {each.layer for each in tools}
    contracts = [each for each in loaded().contracts.values() if each.layer not in barred]
    return {
        "layers": [_layer(e, only) for e in loaded().layers.values() if e.name not in barred],
        "tools": [_tool(each) for each in tools],
        "contracts": [_contract(e) for e in contracts if tools or not e.is_general],
    }


def _match(tool: Tool) -> api_types.Match:
    return {
        "id": tool.id,
        "parameters": tool_search.shortened(", ".join(tool.parameters)),
        "summary": tool_search.summary(tool),
        "reversibility": tool.reversibility,
        "read_only": tool.read_only,
    }


def _layer(layer: Layer, only: Tool | None) -> dict[str, Any]:
    return {
        "name": layer.name,
        "package": layer.package,
        "title": layer.title,
        "summary": layer.summary,
        "note": layer.settings().note,
        "digest": layer.digest,
        "rows": layer_types.rows(layer, loaded(), only),
        "enums": layer_types.enums(layer, loaded(), only),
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
    layer = loaded().layers.get(contract.layer)  # those of `clauz3.calls` have none
    return {
        **_importable(contract, contract.function.__module__),
        "sentence": contract.wording.sentence or contract.wording.description,
        "recommended": bool(layer and contract.name in layer.recommended | layer.required),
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
