"""Replaces Django's command of this name, which would leave nothing in the audit log."""

from approvals.management.commands.first_admin import Command

__all__ = ["Command"]
