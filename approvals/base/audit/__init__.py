"""The hash-chained audit log, and the triggers that keep records append-only."""
