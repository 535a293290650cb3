"""Real servers, processes and a browser, for the tests."""
