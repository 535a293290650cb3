"""Evaluates a Python program on all of its paths at once."""
