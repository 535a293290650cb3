"""Compact notations for lists of templates."""

from textwrap import dedent


def lines(text):
    """One template a line, or several with ` ; ` between them."""
    return [each for line in text.strip().splitlines() for each in line.strip().split(" ; ")]


def paragraphs(text):
    return dedent(text).strip().split("\n\n")
