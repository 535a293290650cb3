"""Text that a program or a tool chose, made fit to store and to show."""

_MESSAGE_CHARS = 2000


def storable(text: str) -> str:
    """With NULs and lone surrogates spelt out, since neither a database nor a page takes them."""
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\x00")


def brief(message: str) -> str:
    """A storable message of bounded length, whatever a program or a tool put in it."""
    return storable(message[:_MESSAGE_CHARS]) + (" [cut]" if message[_MESSAGE_CHARS:] else "")


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"
