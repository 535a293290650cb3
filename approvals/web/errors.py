"""What Django shows when no view answers: a problem document under /api/, a page elsewhere."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from approvals.base import outages
from approvals.web.api import problems

FOR_PROGRAMS = ("/api/", "/gateway", "/demo/protected", "/mcp")  # and not for browsers
_RETRY_SECONDS = 5


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The request was malformed, or was sent to a host name that this service does not use."
    return _unavailable(request, exception) or respond(request, 400, detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, 403, str(exception) or "Your role does not allow this.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return respond(request, 403, "That form is out of date. Go back, reload it and try again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, 404, "There is nothing at this address, or it is not yours to see.")


def server_error(request: HttpRequest) -> HttpResponse:
    detail = "Something went wrong on our side. It is in the server's log."
    return _unavailable(request, sys.exception()) or respond(request, 500, detail)


def _unavailable(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if (cause := outages.notice(error)) is None:
        return None
    advice = "Try again later."
    if request.method not in ("GET", "HEAD") or request.path.startswith("/gateway"):
        advice = "When that is mended, look whether this took effect before you repeat it."
    response = respond(request, 503, f"{cause} {advice}")
    response["Retry-After"] = str(_RETRY_SECONDS)
    return response


def respond(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    problem = problems.document(status, problems.CODES[status], detail)
    if request.path.startswith(FOR_PROGRAMS):
        return JsonResponse(problem, status=status, content_type=problems.CONTENT_TYPE)
    if status in (403, 404, 503) and request.content_type == "application/x-www-form-urlencoded":
        problem["comment"] = request.POST.get("comment")
    # A 5xx page is rendered without the request, since loading its user needs the database.
    page = render_to_string("approvals/error.html", problem, request if status < 500 else None)
    return HttpResponse(page, status=status)
