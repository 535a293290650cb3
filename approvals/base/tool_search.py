"""Finding tools among thousands. The API and every page that lists tools search with this.

A query is words, which rank the tools, and filters, which narrow them: a pattern such as
`github.issues_*`, and the term `read-only`.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Generic, TypeVar

from clauz3._layers.tools import Tool

T = TypeVar("T")
MOST_QUERY = 200  # characters
FEW = 30  # a page lists up to this many tools whole, with no need to search
_BRIEF = 120  # characters

# What a word is worth in a tool's id, in its summary, and at most anywhere else in its text.
_IN_ID, _IN_SUMMARY, _ELSEWHERE = 2.0, 1.0, 1.5
_BEGUN = 1.0  # for most of a word of the id, as in `org`anization or e`mail`
_FILLERS = frozenset(["a", "an", "and", "for", "in", "my", "of", "on", "the", "to", "with"])


@dataclass(frozen=True)
class Page(Generic[T]):
    rows: Sequence[T]
    total: int  # on all pages together
    number: int
    pages: int

    @property
    def previous(self) -> int | None:
        return min(self.number - 1, self.pages) or None

    @property
    def next(self) -> int | None:
        return self.number + 1 if self.number < self.pages else None


def page_of(found: Sequence[T], number: int, size: int) -> Page[T]:
    """A page past the last is empty."""
    rows = found[(number - 1) * size : number * size]
    return Page(rows, len(found), number, max(1, math.ceil(len(found) / size)))


def search(tools: Iterable[Tool], query: str) -> list[Tool]:
    """Those that pass every filter and have any of the words, best first, and then by id."""
    found, terms = sorted(tools, key=lambda tool: tool.id), []
    for term in query[:MOST_QUERY].split():
        if term.lower() == "read-only":
            found = [tool for tool in found if tool.read_only]
        elif "*" in term:
            found = [tool for tool in found if _is_called(tool, term)]
        else:
            terms.append(term)
    if not terms:
        return found
    words, scores = set(_words(" ".join(terms))), Counter[Tool]()
    for word in sorted(words):
        worths = {tool: worth for tool in found if (worth := _worth(tool, word))}
        rarity = math.log(1 + len(found) / (len(worths) or 1))
        scores.update({tool: worth * rarity for tool, worth in worths.items()})

    def rank(tool: Tool) -> tuple[bool, float]:
        # `issues_update_label` is about something else too, so it comes after `issues_update`.
        unasked = len(set(_index(tool)[1]) - words)
        return not {tool.id, tool.name}.isdisjoint(terms), scores[tool] / (10 + unasked)

    return sorted((tool for tool in found if any(rank(tool))), key=rank, reverse=True)


def summary(tool: Tool) -> str:
    """The first paragraph of its docstring, on one line."""
    return shortened(tool.doc.partition("\n\n")[0])


def shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _BRIEF else line[: _BRIEF - 3] + "..."


def _is_called(tool: Tool, pattern: str) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for name in (tool.id, tool.name))


def _worth(tool: Tool, word: str) -> float:
    worths, named = _index(tool)
    begun = len(word) > 2 and any(each.startswith(word) or each[1:] == word for each in named)
    return max(worths.get(word, 0), begun * _BEGUN)


@lru_cache(maxsize=50_000)
def _index(tool: Tool) -> tuple[dict[str, float], list[str]]:
    """What each word is worth for this tool, and the words of its id."""
    named, summed_up = _words(tool.id), _words(summary(tool))
    counts = Counter(_words(f"{tool.written} {tool.doc}"))
    worths = Counter({word: _ELSEWHERE * n / (n + 1) for word, n in counts.items()})
    for words, worth in (named, _IN_ID), (summed_up, _IN_SUMMARY):
        worths.update(dict.fromkeys(words, worth))
    return dict(worths), named


def _words(text: str) -> list[str]:
    """`listIssues`, `list_issues` and "listing issue" all give the same two."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))  # no accents
    return [_stem(word) for word in re.findall(r"[^\W_]+", plain) if word not in _FILLERS]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    singular = re.sub(r"(?<=..[^su])s$", "", re.sub(r"(?<=..)ies$", "y", word))
    return re.sub(r"(?<=...)(ing|ed|e)$", "", singular)
