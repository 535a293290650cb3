"""Replaces Django's command of this name, which would leave nothing in the audit log."""

from approvals.management.commands.password_link import Command

__all__ = ["Command"]
