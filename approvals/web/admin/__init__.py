"""Django admin. Every change made here goes through the same functions as on the pages."""

from approvals.web.admin import accounts, deliveries, records, requests, versioned

__all__ = ["accounts", "deliveries", "records", "requests", "versioned"]
