from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from approvals.web import errors, operations

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def any_host_for_probes(get_response: Handler) -> Handler:
    """Balancers and scrapers ask by IP address or service name, and their answers hold no link."""
    paths = {f"/{each.pattern}" for each in operations.urlpatterns}

    def rename(request: HttpRequest) -> HttpResponse:
        if request.path in paths:
            request.META["HTTP_HOST"] = "localhost"
        return get_response(request)

    return rename


def content_security_policy(get_response: Handler) -> Handler:
    """Pages show an agent's text, so they may run no inline script and load nothing foreign."""

    def add_header(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return add_header


def refuse_nul_in_address(get_response: Handler) -> Handler:
    """Postgres raises on a NUL, and the admin hands it ids and filters straight from the URL."""

    def check(request: HttpRequest) -> HttpResponse:
        if "%00" in request.get_full_path():
            return errors.respond(request, 400, "The address holds a NUL character (U+0000).")
        return get_response(request)

    return check
