from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse

from approvals.people.roles import roles_of

P = ParamSpec("P")
View = Callable[Concatenate[HttpRequest, P], HttpResponse]


def role_required(view: View[P]) -> View[P]:
    """Signing in is required everywhere, by middleware. These pages need a role as well."""

    @wraps(view)
    def checked(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if not roles_of(request.user):
            raise PermissionDenied("Your account has no role yet. Ask an admin for one.")
        return view(request, *args, **kwargs)

    return checked
