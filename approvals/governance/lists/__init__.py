"""Editing the named lists that rules take as arguments."""
