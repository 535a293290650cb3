"""Signed and hash-chained records that anyone can check offline, with only the public keys."""
