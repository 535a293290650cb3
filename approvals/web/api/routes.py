"""The gateway's routes, and its records."""

from typing import Any, cast

from django.contrib.auth.models import User
from django.http import StreamingHttpResponse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.models import Route
from approvals.services.gateway import editing, records
from approvals.web.api import access
from approvals.web.api.schema import describe


class StoredRoute(editing.RouteDefinition):
    version = serializers.IntegerField()
    status = serializers.CharField()


class RouteList(serializers.Serializer[Any]):
    results = StoredRoute(many=True)


class Routes(APIView):
    permission_classes = (access.Admins,)

    @describe("list_routes", "The gateway's routes", RouteList)
    def get(self, request: Request) -> Response:
        return Response(RouteList({"results": Route.objects.all()}).data)

    @describe("create_route", "Register a route", StoredRoute, 201, request=editing.RouteDefinition)
    def post(self, request: Request) -> Response:
        route = editing.save(cast(dict[str, Any], request.data), cast(User, request.user))
        return Response(StoredRoute(route).data, 201)


class Records(APIView):
    permission_classes = (access.Auditors,)

    @describe(
        "export_records", "The gateway's records, as JSON Lines", bytes, (200, "application/jsonl")
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        return StreamingHttpResponse(records.lines(), content_type="application/jsonl")
