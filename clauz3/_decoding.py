"""Bytes as text, for files and for servers' answers. No character is ever replaced."""

from typing import NamedTuple

# A short file gives too little evidence to tell one code page from another, so only one is offered.
_OF_FILES = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_LIKE_ASCII = ("utf-7", "hz")  # plain text can look like these by chance
_CERTAIN = 0.8  # chardet's least confidence in a byte order mark, a declaration or valid UTF-8


class NotText(ValueError):
    """The message follows a subject, as in "the file is not UTF-8 text, at byte 7"."""


class Decoded(NamedTuple):
    text: str
    guess: str | None  # the encoding, if nothing in the bytes made it certain


def of_file(data: bytes) -> Decoded:
    return _detected(data, _OF_FILES)


def of_answer(data: bytes, charset: str | None) -> str:
    """`charset` is that of the Content-Type header. Without it, the page may name its own."""
    text, guess = (_strictly(data, charset), None) if charset else _detected(data, None)
    if guess:
        raise NotText("is not UTF-8 text, and names no other encoding")
    return text


def _detected(data: bytes, among: tuple[str, ...] | None) -> Decoded:
    import chardet  # slow to load

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=among, exclude_encodings=_LIKE_ASCII
    )
    # It names none for what starts like a binary format, as "BMW" does.
    encoding = found["encoding"] or "utf-8"
    is_certain = found["confidence"] >= _CERTAIN or encoding == "utf-8" or data.isascii()
    # These have no byte order mark, and in a short text chardet can take the order backwards.
    is_certain &= not encoding.endswith(("-le", "-be"))
    return Decoded(_strictly(data, encoding), None if is_certain else encoding)


def _strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        where = f"on line {line}, at byte {error.start}"
        raise NotText(f"is not {encoding.upper()} text, {where}") from None
    except (LookupError, UnicodeError):  # a codec that is not for text, such as hex
        raise NotText("names a charset that is not one for text") from None
