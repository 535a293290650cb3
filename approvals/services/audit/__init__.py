"""Exporting the audit log, and checking it."""
