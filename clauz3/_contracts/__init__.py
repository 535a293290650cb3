"""Contracts in use: applied to arguments, put into words, and checked during a run."""
