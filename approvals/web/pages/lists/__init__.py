"""The pages for named lists."""
