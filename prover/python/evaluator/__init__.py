"""Walks a program's syntax. It builds on `library`, and both build on the rest of `python`."""
