"""Named lists, which rules take as arguments."""
