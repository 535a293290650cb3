"""The pages that people use. Their templates are in approvals/templates."""
