"""Django's own would leave nothing in the audit log, so the name leads to ours."""

from approvals.management.commands.password_link import Command

__all__ = ["Command"]
