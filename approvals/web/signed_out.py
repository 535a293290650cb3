"""Requires sign-in everywhere, and keeps text that was posted after a session had ended."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from approvals.web.errors import FOR_PROGRAMS

_KEY = "unsent"
_TYPED = ("comment", "text", "program")  # the pages' text areas
_MOST_KEPT = 300_000  # characters


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" in request.headers:
            return HttpResponse(status=204, headers={"HX-Refresh": "true"})
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        page = _page_of_form(request)
        kept = " Sign in, and what you typed will be there." * keep_unsent(request, page)
        messages.error(request, f"You were signed out, so nothing was changed.{kept}")
        return redirect_to_login(page)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """A browser comes back to the address of a form's action after a sign-in or a restart."""
        is_opened = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        if response.status_code == 405 and is_opened and not request.path.startswith(FOR_PROGRAMS):
            return redirect("inbox")
        return response


def _page_of_form(request: HttpRequest) -> str:
    """Many forms are sent to an address that is not a page."""
    referrer = request.headers.get("Referer", "")
    if url_has_allowed_host_and_scheme(referrer, request.get_host()):
        return urlsplit(referrer)._replace(scheme="", netloc="").geturl()
    return request.get_full_path()


def keep_unsent(request: HttpRequest, page: str) -> bool:
    typed = next(filter(None, map(request.POST.get, _TYPED)), "")
    if kept := 0 < len(typed) <= _MOST_KEPT:
        request.session[_KEY] = [urlsplit(page).path, typed.replace("\0", "")]
    return kept


def unsent(request: HttpRequest) -> str:
    """The text that was posted from this page and not taken, if any. It is returned only once."""
    path, _ = request.session.get(_KEY, ("", ""))
    return str(request.session.pop(_KEY)[1]) if path == request.path else ""
