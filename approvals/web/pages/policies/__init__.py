"""The pages for review policies."""
