"""Rules, lists, budgets and policies, and what they say about a request. Views are in `web`."""
