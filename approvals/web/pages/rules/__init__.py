"""The pages for rules."""
