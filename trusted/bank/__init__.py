"""A demo bank."""
