"""The Django app. Its packages import one way: see docs/architecture.md."""
