"""A request's page."""
