"""A program, coloured by Python's own tokenizer, so that no code can pass for a comment."""

import io
import keyword
import re
import tokenize
from collections import defaultdict

from django.utils.html import format_html
from django.utils.safestring import SafeString

from approvals.web.characters import visible

_KINDS = {tokenize.COMMENT: "comment", tokenize.STRING: "string", tokenize.NUMBER: "number"}


def lines_of(program: str) -> list[str]:
    """Split as Python does, so that our line numbers are the prover's."""
    return re.split(r"\r\n|\r|\n", program.rstrip("\r\n"))


def highlighted(program: str) -> list[SafeString]:
    lines = lines_of(program)
    spans = _spans(lines)
    return [_line(line, spans[number]) for number, line in enumerate(lines, 1)]


def _spans(lines: list[str]) -> dict[int, list[tuple[int, int | None, str]]]:
    spans: dict[int, list[tuple[int, int | None, str]]] = defaultdict(list)
    try:
        for token in tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline):
            reserved = token.type == tokenize.NAME and keyword.iskeyword(token.string)
            if kind := "keyword" if reserved else _KINDS.get(token.type):
                (first, start), (last, end) = token.start, token.end
                for row in range(first, last + 1):
                    spans[row].append((start * (row == first), end if row == last else None, kind))
    except (tokenize.TokenError, SyntaxError, ValueError):
        spans.clear()
    return spans


def _line(line: str, spans: list[tuple[int, int | None, str]]) -> SafeString:
    parts, position = [], 0
    for start, end, kind in spans:
        coloured = format_html('<span class="{}">{}</span>', kind, visible(line[start:end]))
        parts += [visible(line[position:start]), coloured]
        position = len(line) if end is None else end
    return SafeString("".join([*parts, visible(line[position:])]))
