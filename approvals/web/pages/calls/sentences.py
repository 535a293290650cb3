"""A sentence in parts as HTML: a guarantee, a rule's clause or a clue.

Sentences are stored in ASCII, with tools and arguments named as in code. They are put into plainer
words only here, so that stored requests and signed receipts stay as they are.
"""

import re
from decimal import Decimal

from django.utils.html import format_html
from django.utils.safestring import SafeString

from approvals.web.characters import visible
from approvals.web.pages.calls import values
from approvals.web.pages.calls.naming import Naming, amount, naming
from clauz3._contracts.sentences import Part
from records import readable

_NUMBER = re.compile(r"-?\d{1,40}(\.\d{1,40})?")
# The words around an argument's name, and before one of its amounts, in `clauz3.calls`.
_BEFORE_ARGUMENT, _AFTER_ARGUMENT = (" as its ", " the same "), (" adds up ", " is the ", " is an ")
_BEFORE_AMOUNT = (" numbers from ", " to ", " adds up to at most ")
_PLAINER = {
    "only to an empty list": "nowhere",
    "only to addresses at an empty list": "nowhere",
    "only what is in an empty list": "nothing",
    "only from an empty list": "nothing",
    "only in an empty list": "nothing",
    "only the files an empty list": "nothing",
    "only an empty list": "no value at all",
    "an empty list": "nothing",
}


def html(parts: list[Part]) -> SafeString:
    parts = _plainer(parts)
    texts = ["", *(part.get("text", "") for part in parts), ""]
    tools = {at: naming(p["value"]) for at, p in enumerate(parts) if "value" in p}
    tools = {at: each for at, each in tools.items() if each.tool}
    subject = next(iter(tools.values()), None)
    paths = {
        at: part["value"].strip('"')
        for at, part in enumerate(parts)
        if subject and "value" in part
        if texts[at].endswith(_BEFORE_ARGUMENT) or texts[at + 2].startswith(_AFTER_ARGUMENT)
    }
    unit = subject.unit(next(iter(paths.values()))) if subject and paths else ""

    def shown(at: int, part: Part) -> SafeString:
        if at in tools:
            return _tool(tools[at])
        if subject and (label := at in paths and subject.declared_label(paths[at])):
            return format_html("“{}”", label)
        if _NUMBER.fullmatch(part.get("value", "")):
            if texts[at].endswith("$"):
                return values.marked(f"{Decimal(part['value']):,f}")
            if unit and texts[at].endswith(_BEFORE_AMOUNT):
                return values.marked(amount(Decimal(part["value"]), unit))
        return _part(part)

    return values.joined(shown(at, part) for at, part in enumerate(parts))


def _tool(named: Naming) -> SafeString:
    if named.title == named.id:
        return values.marked(named.id)
    return format_html('“<span title="{}">{}</span>”', named.id, named.title)


def _part(part: Part) -> SafeString:
    match part:
        case {"many": text}:
            return format_html('<span class="value many" tabindex="0">{}</span>', visible(text))
        case {"value": text}:
            return values.marked(readable.unescaped(text))
        case {"code": text}:
            return values.marked(text)
        case {"strong": text}:
            return format_html("<strong>{}</strong>", text)
    return visible(part["text"])


def _plainer(parts: list[Part]) -> list[Part]:
    """Without "only to an empty list" and "at most 0 times". Only the layer's words change."""
    merged: list[Part] = []
    for at, part in enumerate(parts):
        before = merged[-1].get("text", "") if merged else ""
        after = parts[at + 1].get("text", "") if at + 1 < len(parts) else ""
        if part == {"value": "0"} and before.endswith("at most ") and after.startswith(" "):
            merged[-1] = {"text": before.removesuffix("at most ") + "no"}
        elif "text" in part and before:
            merged[-1] = {"text": before + part["text"]}
        else:
            merged.append(part)
    for at, part in enumerate(merged):
        if text := part.get("text"):
            for awkward, plain in (_PLAINER | {" no times": " not even once"}).items():
                text = text.replace(awkward, plain)
            merged[at] = {"text": text}
    return merged
