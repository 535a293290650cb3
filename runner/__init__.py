"""Runs a program in a sandbox, with each tool call passing a gate."""
