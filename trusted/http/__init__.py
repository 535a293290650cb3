"""GET and POST, to the hosts that the operator allows."""
