"""Formulas and the solver. Nothing here knows Python programs or contracts."""
