"""The life of a request. No other package changes one."""
