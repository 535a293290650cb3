"""ASGI wrappers that keep slow clients and waiting agents off the threads that run Django."""
