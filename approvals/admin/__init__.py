"""Django admin. Agents and tokens are managed here; all else is for reading, and for deciding."""

from approvals.admin import agents, records, requests

__all__ = ["agents", "records", "requests"]
