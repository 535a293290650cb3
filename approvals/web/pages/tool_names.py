"""A list of tools, as part of a sentence."""

from clauz3._contracts.sentences import Part, in_words

_MOST_IN_LINE = 20


def tools_in_words(names: list[str], last: str) -> list[Part]:
    """A long list is counted, and then given in a box that scrolls. `last` is "and" or "or"."""
    if len(names) <= _MOST_IN_LINE:
        return in_words(names, last)
    counted = "any of " * (last == "or") + f"these {len(names):,} tools"
    return [{"text": f"{counted} "}, {"many": ", ".join(names)}]


def counted_if_many(names: list[str]) -> str:
    """For a line that has no room for a box."""
    return ", ".join(names) if len(names) <= _MOST_IN_LINE else f"{len(names):,} tools"
