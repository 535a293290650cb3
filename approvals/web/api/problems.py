"""Errors as RFC 9457 problem documents, each with a stable `code`."""

from http import HTTPStatus
from typing import Any

from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from approvals.base.errors import Invalid, Refusal, TooFast
from approvals.base.validation import by_field

CONTENT_TYPE = "application/problem+json"
CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not-found",
    405: "method-not-allowed",
    415: "unsupported-media-type",
    500: "server-error",
    503: "unavailable",
}


def document(status: int, code: str, detail: str) -> dict[str, Any]:
    title = HTTPStatus(status).phrase
    return {"type": "about:blank", "title": title, "status": status, "code": code, "detail": detail}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, exceptions.ValidationError):
        error = Invalid(dict(by_field(error.detail)))
    if isinstance(error, Refusal):
        problem = document(error.status, error.code, str(error))
        if isinstance(error, Invalid):
            problem["errors"] = [{"field": at, "detail": why} for at, why in error.problems.items()]
        headers = {"Retry-After": str(error.retry_after)} if isinstance(error, TooFast) else {}
        return Response(problem, error.status, headers=headers, content_type=CONTENT_TYPE)
    if isinstance(error, Http404):
        error = exceptions.NotFound("There is no such request, or it is not yours to see.")
    response = exception_handler(error, context)
    if response is None:
        return None

    status = response.status_code
    response.data = document(status, CODES.get(status, "invalid"), response.data["detail"])
    response.content_type = CONTENT_TYPE
    return response
