from typing import Any

from django.contrib.auth.backends import ModelBackend

from approvals.base.roles import is_admin


class RoleBackend(ModelBackend):
    """Django's sign-in, with the admin role holding every model permission."""

    def has_perm(self, user_obj: Any, perm: str, obj: Any = None) -> bool:
        return is_admin(user_obj)

    def has_module_perms(self, user_obj: Any, app_label: str) -> bool:
        return is_admin(user_obj)
