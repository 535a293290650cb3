"""Proves a program's guarantees. `prover.proving.prove` is the way in; see docs/prover.md."""
