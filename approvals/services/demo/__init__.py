"""The accounts and the examples that `clauz3 up --demo` offers."""
