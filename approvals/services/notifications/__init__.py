"""Sends mail, chat messages and webhooks. They link to the request's page, and cannot decide."""
