"""The pages for agents and their tokens."""
