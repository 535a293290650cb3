"""The OpenAPI schema, and the page on which to browse it."""

import types
import typing
from collections.abc import Callable
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiResponse, extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.web.access import role_required
from approvals.web.api.problems import CONTENT_TYPE

F = TypeVar("F", bound=Callable[..., Any])
_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}
# Swagger UI's stylesheet has its icons inside it.
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"


class Bearer(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class, name = "approvals.web.api.access.BearerAuthentication", "agentToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Problem(serializers.Serializer[Any]):
    """RFC 9457. `code` is stable, and `detail` is for people."""

    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField()
    detail = serializers.CharField()


def shape(hint: Any) -> Any:
    """Convert a type, such as one in `approvals.web.api_types`, to an OpenAPI schema."""
    origin, args = typing.get_origin(hint), typing.get_args(hint)
    if typing.is_typeddict(hint):
        fields = {name: shape(each) for name, each in typing.get_type_hints(hint).items()}
        return {
            "type": "object",
            "title": hint.__name__,
            "properties": fields,
            "required": [*fields],
        }
    if origin in (typing.Union, types.UnionType):
        return shape(args[0]) | {"nullable": True}
    if origin is typing.Literal:
        return {"type": "string", "enum": list(args)}
    if origin is list:
        return {"type": "array", "items": shape(args[0])}
    if origin is dict:
        return {"type": "object", "additionalProperties": shape(args[1])}
    return {"nullable": True} if hint is Any else {"type": _SCALARS[hint]}


def shaped(hint: Any, **options: Any) -> Any:
    """A read-only serializer field that outputs JSON unchanged, with `hint` as its schema."""
    field = extend_schema_field(shape(hint))(type("Shaped", (serializers.ReadOnlyField,), {}))
    return field(**options)


def describe(
    name: str, summary: str, answer: Any, status: Any = 200, **more: Any
) -> Callable[[F], F]:
    """Describe a view for OpenAPI. `status` is a code, or a pair of a code and a media type."""
    problem = OpenApiResponse(Problem, "A problem document.")
    responses = {status: answer, ("4XX", CONTENT_TYPE): problem, (503, CONTENT_TYPE): problem}
    more.setdefault("request", None)
    return extend_schema(operation_id=name, summary=summary, responses=responses, **more)


class Schema(APIView):
    """Needs no sign-in: it says nothing that the manual does not."""

    authentication_classes = ()
    permission_classes = (AllowAny,)

    @describe("get_schema", "This schema", dict)
    def get(self, request: Request) -> Response:
        from drf_spectacular.generators import SchemaGenerator  # slow to load

        return Response(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


@require_safe
@role_required
def docs(request: HttpRequest) -> HttpResponse:
    page = render(request, "approvals/api.html")
    page["Content-Security-Policy"] = _POLICY
    return page
