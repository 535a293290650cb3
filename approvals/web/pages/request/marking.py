"""Two versions of a text as one, with what went struck out and what came underlined."""

import re

from django.utils.html import format_html
from django.utils.safestring import SafeString

from approvals.web.characters import visible
from approvals.web.pages.calls import values
from approvals.web.pages.request.comparing import Allowance, Comparison

_WORD = re.compile(r"[^\s,\"\[\]、。]+|.", re.DOTALL)
_CONTEXT = 12  # words and separators that are kept on each side of a change


def marked(old: str, new: str, allowance: Allowance | None = None) -> SafeString:
    """Whoever marks many texts for one page gives them all the same `allowance`."""
    was, now = _WORD.findall(old), _WORD.findall(new)
    parts = []
    edits = Comparison(was, now, allowance or Allowance()).get_opcodes()
    for tag, old_start, old_end, start, end in edits:
        gone, came = "".join(was[old_start:old_end]), "".join(now[start:end])
        if tag == "equal":
            parts.append(_shortened(now[start:end]))
        else:
            parts += [format_html("<del>{}</del>", visible(gone))] * bool(gone)
            parts += [format_html("<ins>{}</ins>", visible(came))] * bool(came)
    return values.joined(parts)


def _shortened(words: list[str]) -> SafeString:
    if len(words) <= 3 * _CONTEXT:
        return visible("".join(words))
    start, end = visible("".join(words[:_CONTEXT])), visible("".join(words[-_CONTEXT:]))
    return format_html('{} <span class="gap">unchanged</span> {}', start, end)
