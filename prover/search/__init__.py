"""Guesses and strategies. A fault here can turn a right program away, but accept no wrong one."""
