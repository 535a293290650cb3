"""Signing in is required everywhere, by middleware. Pages need a role as well."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from approvals.base import roles

P = ParamSpec("P")
View = Callable[Concatenate[HttpRequest, P], HttpResponseBase]


def person(request: HttpRequest) -> User:
    return cast(User, request.user)


def role_required(view: View[P]) -> View[P]:
    refusal = "Your account has no role yet. Ask an admin for one."
    return _guarded(view, lambda request: bool(roles.roles_of(request.user)), refusal)


def admins_only(view: View[P]) -> View[P]:
    return _guarded(view, lambda request: roles.is_admin(request.user), "Only admins can do this.")


def auditors_only(view: View[P]) -> View[P]:
    refusal = "Only auditors and admins can read the audit log."
    return _guarded(view, lambda request: roles.may_audit(request.user), refusal)


def admins_write(view: View[P]) -> View[P]:
    """Admins may read and change. Auditors may only read."""

    def allowed(request: HttpRequest) -> bool:
        looking = request.method in ("GET", "HEAD")
        return (roles.may_audit if looking else roles.is_admin)(request.user)

    return _guarded(view, allowed, "This is for admins to change, and for auditors to read.")


def _guarded(view: View[P], allowed: Callable[[HttpRequest], bool], refusal: str) -> View[P]:
    @wraps(view)
    def checked(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponseBase:
        if not allowed(request):
            raise PermissionDenied(refusal)
        return view(request, *args, **kwargs)

    return checked
