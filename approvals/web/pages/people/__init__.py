"""The pages for people and groups."""
