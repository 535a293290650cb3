"""Signing in is required everywhere. Losing a session loses no typed comment."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse

from approvals.lifecycle.review import MAX_TEXT

_KEY = "unsent_comment"


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" in request.headers:
            return HttpResponse(status=204, headers={"HX-Refresh": "true"})
        if request.method == "POST":
            kept = ""
            if comment := request.POST.get("comment"):
                request.session[_KEY] = [request.path, comment[: 2 * MAX_TEXT].replace("\0", "")]
                kept = " Sign in, and your comment will be there."
            messages.error(request, f"You were signed out, so nothing was changed.{kept}")
        return super().handle_no_permission(request, view_func)


def unsent_comment(request: HttpRequest) -> str:
    """What was posted to this address just before signing in."""
    path, _ = request.session.get(_KEY, ("", ""))
    return str(request.session.pop(_KEY)[1]) if path == request.path else ""
