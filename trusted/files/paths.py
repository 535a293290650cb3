"""Contracts compare paths as strings, so each file must have just one spelling."""


def is_plain(path: str) -> bool:
    """Relative, with no empty, `.` or `..` segment."""
    return not any(part in "/" + path + "/" for part in ("//", "/./", "/../"))
