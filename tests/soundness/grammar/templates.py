"""Compact notations for lists of templates."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import dedent


def lines(text):
    """One template a line, or several with ` ; ` between them."""
    return [each for line in text.strip().splitlines() for each in line.strip().split(" ; ")]


def paragraphs(text):
    return dedent(text).strip().split("\n\n")


@dataclass(frozen=True)
class Theme:
    """The templates of one part of the language. A program draws on a few themes."""

    name: str
    constants: dict[str, list[str]] = field(default_factory=dict)
    sources: dict[str, list[str]] = field(default_factory=dict)
    expressions: dict[str, list[str]] = field(default_factory=dict)
    effects: Sequence[str] = ()
    changes: Sequence[str] = ()
    declarations: Sequence[str] = ()
    branches: Sequence[str] = ()
    loops: Sequence[str] = ()
    helpers: Sequence[str] = ()
    idioms: Sequence[str] = ()
