"""Previews, which are for people alone. An agent is refused before anything is looked up."""

from typing import cast

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import NotFound
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.governance.policies.visibility import visible_requests
from approvals.lifecycle import previews
from approvals.models import Preview
from approvals.web import api_types
from approvals.web.api import access, payloads
from approvals.web.api.schema import describe, shape

_PREVIEW = shape(api_types.Preview)


class Previews(APIView):
    def get_permissions(self) -> list[BasePermission]:
        return [access.Deciders() if self.request.method == "POST" else access.People()]

    @describe("get_preview", "The latest preview", _PREVIEW, parameters=[payloads.PreviewQuery])
    def get(self, request: Request, id: str) -> Response:
        found = previews.latest(get_object_or_404(visible_requests(request.user), pk=id))
        if found is None:
            raise NotFound("This request has not been previewed.")
        return Response(_as_json(found, **payloads.PreviewQuery.read(request.query_params)))

    @describe("preview", "Start a preview, as a person", _PREVIEW, 202)
    def post(self, request: Request, id: str) -> Response:
        get_object_or_404(visible_requests(request.user), pk=id)
        started = previews.start(id, cast(User, request.user))
        return Response(_as_json(started), 202, headers={"Location": request.path})


def _as_json(preview: Preview, offset: int = 0, limit: int | None = None) -> api_types.Preview:
    calls = preview.calls if preview.finished_at else []
    return {
        "id": preview.id,
        "state": preview.state,
        "complete": preview.complete,
        "code": preview.code,
        "error": preview.error,
        "line": preview.line,
        "warnings": preview.warnings,
        "count": preview.count,
        "calls": [
            {"tool": each["tool"], "arguments": each["arguments"]}
            for each in calls[offset:][:limit]
        ],
        "skipped": preview.skipped,
        "refused": [
            {"number": number, "error": each["error"]}
            for number, each in enumerate(calls, start=1)
            if "error" in each
        ],
        "difference": preview.difference,
        "receipt": preview.jws,
    }
