"""Text files beneath one folder."""
