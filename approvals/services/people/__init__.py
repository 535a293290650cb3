"""Inviting, changing and deactivating people, and their groups."""
