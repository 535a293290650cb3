"""Looks for a run that goes wrong. Nothing here can make a verdict `proved`."""
