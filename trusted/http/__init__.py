"""Web requests, to the hosts that the operator allows."""
