"""Takes the Markdown fence off text that was copied from a model's answer."""

import re

# A block that is never closed runs to the end, or each of many would be searched to there.
_FENCE = r"^(`{3,}+|~{3,}+)[ \t]*+(?:%s\w*+)?[ \t]*+\r?\n(.*?)(?:(^\1[`~]*+[ \t]*+\r?$)|\Z)"


def unfenced(text: str, language: str = "py") -> str:
    """The block in that language, if there is just one. A fence inside a program stays."""
    found = re.finditer(_FENCE % language, text.removeprefix("\ufeff"), re.S | re.M | re.I)
    if len(blocks := [each for each in found if each[3]]) != 1:
        return text
    around = blocks[0].string[: blocks[0].start()] + blocks[0].string[blocks[0].end() :]
    return text if re.search(r"^(def|import|from \S+ import) ", around, re.M) else blocks[0][2]
