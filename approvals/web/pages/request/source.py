"""A program, coloured by its tokens, so that no code can pass for a comment."""

import keyword
from collections.abc import Iterator

from django.utils.safestring import SafeString

from approvals.web.characters import visible
from clauz3._tokens import tokens, with_plain_newlines

_COLOURED = ("comment", "string", "number")


def lines_of(program: str) -> list[str]:
    """Split as Python does, so that our line numbers are the prover's."""
    return with_plain_newlines(program).rstrip("\n").split("\n")


def highlighted(program: str) -> list[SafeString]:
    lines: list[list[str]] = [[]]
    for kind, text in _stretches("\n".join(lines_of(program))):
        for index, part in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if part:
                shown = visible(part)
                lines[-1].append(f'<span class="{kind}">{shown}</span>' if kind else shown)
    return [SafeString("".join(each)) for each in lines]


def _stretches(source: str) -> Iterator[tuple[str, str]]:
    """All of the source in order, each piece with its colour, which may be empty."""
    at = 0
    for kind, start, text in tokens(source):
        if kind in _COLOURED or keyword.iskeyword(text):
            yield "", source[at:start]
            yield "keyword" if kind == "name" else kind, text
            at = start + len(text)
    yield "", source[at:]
