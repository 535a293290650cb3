"""Run time: checks a call, and sends it to its server."""
