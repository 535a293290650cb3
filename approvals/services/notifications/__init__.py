"""Sending mail, chat and webhooks. They link to the page, and never decide."""
