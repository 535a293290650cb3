"""The pages for budgets."""
