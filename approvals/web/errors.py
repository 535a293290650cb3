"""What Django shows when no view answers: a problem document under /api/, a page elsewhere."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from approvals.web.api import problems


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The request was malformed, or was sent to a host name that this service does not use."
    return respond(request, 400, detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, 403, str(exception) or "Your role does not allow this.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return respond(request, 403, "That form is out of date. Go back, reload it and try again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return respond(request, 404, "There is nothing at this address, or it is not yours to see.")


def server_error(request: HttpRequest) -> HttpResponse:
    return respond(request, 500, "Something went wrong on our side. It is in the server's log.")


def respond(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    problem = problems.document(status, problems.CODES[status], detail)
    if request.path.startswith(("/api/", "/gateway", "/mcp")):
        return JsonResponse(problem, status=status, content_type=problems.CONTENT_TYPE)
    if status in (403, 404) and request.content_type == "application/x-www-form-urlencoded":
        problem["comment"] = request.POST.get("comment")
    # A 500 page is rendered without the request, since loading its user needs the database.
    page = render_to_string("approvals/error.html", problem, request if status < 500 else None)
    return HttpResponse(page, status=status)
