"""The words by which the inbox finds a request. They are kept in its `search_text`."""

import json
import re
import unicodedata
from collections.abc import Iterable

from django.db.models import Q

from approvals.models import Call, Request
from clauz3._types import wire
from records import readable

_MOST_CHARACTERS = 200_000  # for one request, since a search reads them all
_LONGEST_CALL = 20_000
_MONEY_MARKS = re.compile(r"[$€£¥](?=\d)|(?<=\d),(?=\d{3})")


def index(request: Request) -> None:
    """From its proof. The caller saves it."""
    worst = [
        [entry["totals"], [each.get("values", each) for each in entry["arguments"]]]
        for entry in request.worst_case
    ]
    stated = [readable.unescaped(each["text"]) for each in request.guarantees]
    given = [request.inputs, worst, [each["arguments"] for each in request.steps or ()]]
    said = [request.agent.name, request.intent, *stated, *request.tools, *readable.texts_in(given)]
    request.search_text = _joined([request.search_text, *said])


def add(request: Request, texts: Iterable[str]) -> None:
    """To a locked request, and save it."""
    request.search_text = _joined([request.search_text, *texts])
    request.save(update_fields=["search_text"])


def index_calls(request: Request, calls: Iterable[Call]) -> None:
    """The caller saves it."""
    arguments = [wire.loads(e.arguments) for e in calls if len(e.arguments) <= _LONGEST_CALL]
    request.search_text = _joined([request.search_text, *readable.texts_in(arguments)])


def matches(word: str) -> Q:
    if word.lower().startswith(("clr_", "rcp_")):
        start = word.lower()
        return Q(pk__startswith=start) | Q(receipt__pk__startswith=start) | Q(grant=start)
    # An earlier release kept what is not ASCII as JSON escapes.
    spellings = {_plain(word), json.dumps(word)[1:-1].lower(), word.lower()}
    return Q(*(Q(search_text__contains=each) for each in spellings), _connector=Q.OR)


def _joined(texts: Iterable[str]) -> str:
    words = (word for text in texts for word in _plain(text).split())
    return " ".join(dict.fromkeys(words))[:_MOST_CHARACTERS]


def _plain(text: str) -> str:
    """So that `MÜLLER` finds Müller, and `$2,120` finds 2120."""
    if not text.isprintable():
        text = "".join(each if each.isprintable() else " " for each in text)
    return _MONEY_MARKS.sub("", unicodedata.normalize("NFKC", text).casefold())
