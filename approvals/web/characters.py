"""Shows untrusted text so that no character is hidden from a reviewer, or disguised."""

import re
import unicodedata
from itertools import groupby

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from records.characters import code, described, is_unseen, odd_in_addresses, passes_for_latin

_PLAIN = " \t\n"
_MAX_MARKS = 3  # combining marks on one letter; a taller stack could cover nearby lines


def visible(text: str) -> SafeString:
    """HTML in which invisible characters are spelt out and look-alike letters are marked."""
    words = re.split(f"([{_PLAIN}]+)", text.replace("\r\n", "\n"))
    return SafeString("".join(_word(word) for word in words))


def _word(word: str) -> str:
    if word.isascii() and (word.isprintable() or not word.strip(_PLAIN)):
        return escape(word)
    has_latin = any(each.isascii() and each.isalpha() for each in word)
    shown, odd = list[str](), odd_in_addresses(word)
    for combining, run in groupby(word, lambda each: unicodedata.category(each) in ("Mn", "Me")):
        for position, each in enumerate(run):
            if is_unseen(each) or (combining and position >= _MAX_MARKS):
                shown.append(_mark("unseen", each, code(each)))
            elif len(shown) in odd or passes_for_latin(each, has_latin):
                shown.append(_mark("lookalike", each, each))
            else:
                shown.append(escape(each))
    return "".join(shown)


def _mark(kind: str, character: str, shown: str) -> SafeString:
    return format_html('<mark class="{}" title="{}">{}</mark>', kind, described(character), shown)
