"""What the service does around requests, for views, commands and workers to call."""
