"""The Django app, in sub-packages by subject."""
