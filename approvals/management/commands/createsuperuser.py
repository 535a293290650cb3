"""Django's own would leave nothing in the audit log, so the name leads to ours."""

from approvals.management.commands.first_admin import Command

__all__ = ["Command"]
