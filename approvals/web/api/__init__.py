"""The REST API under /api/v1/. Views parse and authorise; `approvals.lifecycle` does the work."""
