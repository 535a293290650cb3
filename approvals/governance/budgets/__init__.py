"""Budgets: caps that hold across requests."""
