"""The examples that `clauz3 up --demo` offers."""
