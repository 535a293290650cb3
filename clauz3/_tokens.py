"""Splits a program into Python's tokens, in time that is linear in its length whatever it holds.

`ast` and `tokenize` take quadratic time on some texts, so the web process reads programs with this.
It reports no errors: what is not Python still comes out as tokens of some kind.
"""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

QUOTES_NEST = sys.version_info >= (3, 12)  # as in f"{row["name"]}"
_DIGITS = "[0-9][0-9_]*+"
_TOKEN = re.compile(
    rf"""
      (?P<comment>\#[^\n]*)
    | (?P<string>(?P<prefix>(?i:[bft]r|r[bft]|[bfrtu])?)(?P<quote>'''|\"\"\"|'|"))
    | (?P<number>0[xX][0-9a-fA-F_]+ | 0[bBoO][0-9_]+
        | (?:{_DIGITS}\.?(?:{_DIGITS})? | \.{_DIGITS}) (?:[eE][-+]?{_DIGITS})? [jJ]?)
    | (?P<name>[^\x00-/:-@\[-^`{{-\x7f]+)
    | (?P<newline>\n)
    | (?P<sign>[^ \t\f\\])
    | (?P<joint>\\\n)
    """,
    re.VERBOSE | re.ASCII,
)
# What matters inside a string. A backslash escapes anything but a brace.
_IN_TEXT = re.compile(r"\\[^{}]|[{}'\"\n]")
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


class Token(NamedTuple):
    kind: str  # the name of an outer group of `_TOKEN`, or "unclear". An f-string is one string
    start: int
    text: str


def with_plain_newlines(source: str) -> str:
    return source.replace("\r\n", "\n").replace("\r", "\n")


def tokens(source: str) -> Iterator[Token]:
    """`source` must have plain newlines."""
    at = 0
    while found := _TOKEN.search(source, at):
        try:
            kind = found.lastgroup or ""
            at = _end_of_string(source, found) if found["string"] else found.end()
        except _Unclear:
            kind, at = "unclear", len(source)
        yield Token(kind, found.start(), source[found.start() : at])


def is_unclear(source: str) -> bool:
    """Whether it has an f-string whose end depends on the release of Python."""
    may_be = QUOTES_NEST and "{{" in source
    return may_be and any(each.kind == "unclear" for each in tokens(with_plain_newlines(source)))


def statements(source: str) -> Iterator[list[str]]:
    """The tokens of each simple statement, and of each header such as `if x`, without comments."""
    words, depth = list[str](), 0
    for kind, _, text in tokens(with_plain_newlines(source)):
        depth += (text in _OPENING) - (text in _CLOSING)
        if depth <= 0 and text in ("\n", ";", ":"):
            yield words
            words = []
        elif kind not in ("comment", "newline", "joint"):
            words.append(text)
    yield words


def is_formatted(string: str) -> bool:
    """Whether a string's token, or just its start, is that of an f-string or a t-string."""
    return string.lstrip("rR").startswith(("f", "F", "t", "T"))


class _Unclear(Exception):
    """A field's format has `{{`, which some releases of Python take for one brace."""


class _Within(NamedTuple):
    part: str  # "text", "f-text", a field's "code", a "bracket" in that, or the field's "format"
    quote: str  # of the innermost string


def _end_of_string(source: str, opening: re.Match[str]) -> int:
    at, stack = opening.end(), [_opened(opening)]
    while stack:
        in_code = stack[-1].part in ("code", "bracket")
        if not (found := (_TOKEN if in_code else _IN_TEXT).search(source, at)):
            return len(source)
        at = (_step_in_code if in_code else _step_in_text)(found, stack)
    return at


def _opened(opening: re.Match[str]) -> _Within:
    has_code = QUOTES_NEST and is_formatted(opening["prefix"])
    return _Within("f-text" if has_code else "text", opening["quote"])


def _step_in_text(found: re.Match[str], stack: list[_Within]) -> int:
    """Open or close a part, if what was found does that. Returns where to go on from."""
    (part, quote), source, at = stack[-1], found.string, found.start()
    if source.startswith(quote, at):
        stack.pop()
        return at + len(quote)
    if found[0] == "\n" and len(quote) == 1 and part != "format":  # it was never closed
        stack.clear()
        return at
    if part != "text" and source.startswith("{{", at):
        if part == "format":
            raise _Unclear
        return at + 2
    if found[0] == "{" and part != "text":
        stack.append(_Within("code", quote))
    elif found[0] == "}" and part == "format":
        stack.pop()
    return found.end()


def _step_in_code(found: re.Match[str], stack: list[_Within]) -> int:
    part, quote = stack[-1]
    if found["string"]:
        stack.append(_opened(found))
    elif found[0] in _OPENING:
        stack.append(_Within("bracket", quote))
    elif found[0] in _CLOSING:
        stack.pop()
    elif found[0] == ":" and part == "code":
        stack[-1] = _Within("format", quote)
    return found.end()
