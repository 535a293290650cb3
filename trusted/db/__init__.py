"""Read-only queries over the tables that the operator declares."""
