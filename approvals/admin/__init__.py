"""Django admin. Every change made here goes through the same functions as on the pages."""

from approvals.admin import agents, deliveries, people, records, requests, versioned

__all__ = ["agents", "deliveries", "people", "records", "requests", "versioned"]
