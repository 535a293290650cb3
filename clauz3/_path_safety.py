"""Path predicates that layers use in conditions.

Each is one expression, which the prover reads just as it reads a layer's lambda.
"""

_HIDDEN_DOTS_AND_SLASHES = (
    *("%2e", "%2E", "%2f", "%2F", "%5c", "%5C"),
    *("%25", "%32", "%35", "%43", "%45", "%46", "%63", "%65", "%66"),  # doubly encoded
    *("..%", "..?", "..#"),
)


def has_no_parent_segments(path: str) -> bool:
    return ".." not in path or not (
        path == ".."
        or path.startswith(("../", "..\\"))
        or path.endswith(("/..", "\\.."))
        or any(part in path for part in ("/../", "/..\\", "\\../", "\\..\\", ":.."))
    )


def is_plain_path(path: str) -> bool:
    return (
        has_no_parent_segments(path)
        and not any(part in path for part in ("\\", "//", "/./"))
        and not path.endswith("/.")
    )


def is_single_path_component(name: str) -> bool:
    return name not in (".", "..") and not any(part in name for part in ("/", "\\", ":"))


def url_has_no_parent_segments(url: str) -> bool:
    return has_no_parent_segments(url) and not any(part in url for part in _HIDDEN_DOTS_AND_SLASHES)
