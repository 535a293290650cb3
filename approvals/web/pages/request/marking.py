"""Two versions of a text as one, with what went struck out and what came underlined."""

import difflib
import re

from django.utils.html import format_html
from django.utils.safestring import SafeString

from approvals.web.characters import visible
from approvals.web.pages.calls import values

_WORD = re.compile(r"[^\s,\"\[\]、。]+|.", re.DOTALL)
_CONTEXT = 12  # words and separators that are kept on each side of a change
_MOST_COMPARED = 3000  # beyond this, everything between the first and last change is marked


def marked(old: str, new: str) -> SafeString:
    was, now = _WORD.findall(old), _WORD.findall(new)
    parts = []
    for tag, old_start, old_end, start, end in _edits(was, now):
        gone, came = "".join(was[old_start:old_end]), "".join(now[start:end])
        if tag == "equal":
            parts.append(_shortened(now[start:end]))
        else:
            parts += [format_html("<del>{}</del>", visible(gone))] * bool(gone)
            parts += [format_html("<ins>{}</ins>", visible(came))] * bool(came)
    return values.joined(parts)


def _edits(was: list[str], now: list[str]) -> list[tuple[str, int, int, int, int]]:
    if len(was) + len(now) <= _MOST_COMPARED:
        return list(difflib.SequenceMatcher(None, was, now).get_opcodes())
    head = _alike(was, now)
    tail = _alike(was[head:][::-1], now[head:][::-1])
    old_end, end = len(was) - tail, len(now) - tail
    return [
        ("equal", 0, head, 0, head),
        ("replace", head, old_end, head, end),
        ("equal", old_end, len(was), end, len(now)),
    ]


def _alike(one: list[str], other: list[str]) -> int:
    """How many words they start with in common."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _shortened(words: list[str]) -> SafeString:
    if len(words) <= 3 * _CONTEXT:
        return visible("".join(words))
    start, end = visible("".join(words[:_CONTEXT])), visible("".join(words[-_CONTEXT:]))
    return format_html('{} <span class="gap">unchanged</span> {}', start, end)
