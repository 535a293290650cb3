from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User

from approvals.base.roles import is_admin


def named(username: str) -> User | None:
    """In any case. Where two names differ in nothing else, as older ones can, only exactly."""
    # Postgres takes a dotless i for an i, and each such spelling would get its own five guesses.
    test = "username__iexact" if username.isascii() else "username"
    alike = list(User.objects.filter(**{test: username}))
    return next((each for each in alike if each.username == username or len(alike) == 1), None)


class RoleBackend(ModelBackend):
    """Django's sign-in, with the admin role holding every model permission."""

    def authenticate(  # type: ignore[override]
        self, request: Any, username: str = "", **credentials: Any
    ) -> Any:
        person = named(username)
        return super().authenticate(request, person.username if person else username, **credentials)

    def has_perm(self, user_obj: Any, perm: str, obj: Any = None) -> bool:
        return is_admin(user_obj)

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        return is_admin(user_obj)
