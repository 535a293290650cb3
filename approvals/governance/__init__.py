"""What admins define, and what it says about a request. Its pages are in `web`."""
