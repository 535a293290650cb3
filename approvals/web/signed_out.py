"""Requires sign-in everywhere, and keeps text that was posted after a session had ended."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse

_KEY = "unsent"
_TYPED = ("comment", "text", "program")  # the pages' text areas
_MOST_KEPT = 300_000  # characters


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" in request.headers:
            return HttpResponse(status=204, headers={"HX-Refresh": "true"})
        if request.method == "POST":
            kept = " Sign in, and what you typed will be there." * keep_unsent(
                request, request.path
            )
            messages.error(request, f"You were signed out, so nothing was changed.{kept}")
        return super().handle_no_permission(request, view_func)


def keep_unsent(request: HttpRequest, for_path: str) -> bool:
    typed = next(filter(None, map(request.POST.get, _TYPED)), "")
    if kept := 0 < len(typed) <= _MOST_KEPT:
        request.session[_KEY] = [for_path, typed.replace("\0", "")]
    return kept


def unsent(request: HttpRequest) -> str:
    """The text that was posted to this path while signed out, if any. It is returned only once."""
    path, _ = request.session.get(_KEY, ("", ""))
    return str(request.session.pop(_KEY)[1]) if path == request.path else ""
