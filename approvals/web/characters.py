"""Shows untrusted text so that no character is hidden from a reviewer, or disguised."""

import re
import unicodedata
from itertools import groupby

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

# Control, format, surrogate, private and unassigned characters, and every separator.
_UNSEEN_CATEGORIES = {"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp", "Zs"}
# Letters and marks that draw nothing: fillers, the grapheme joiner, variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
_LIKE_LATIN = ("CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE", "COPTIC", "LISU")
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
    shown = []
    for combining, run in groupby(word, lambda each: unicodedata.category(each) in ("Mn", "Me")):
        for position, each in enumerate(run):
            if _is_unseen(each) or (combining and position >= _MAX_MARKS):
                shown.append(_mark("unseen", each, _code(each)))
            elif _passes_for_latin(each, has_latin):
                shown.append(_mark("lookalike", each, each))
            else:
                shown.append(escape(each))
    return "".join(shown)


def _is_unseen(character: str) -> bool:
    return unicodedata.category(character) in _UNSEEN_CATEGORIES or bool(_BLANK.match(character))


def _passes_for_latin(character: str, among_latin: bool) -> bool:
    if character.isascii():
        return False
    plain = unicodedata.normalize("NFKC", character)  # Python normalises identifiers this way
    if plain.isascii() and plain.isalpha():
        return True
    return among_latin and unicodedata.name(character, "").startswith(_LIKE_LATIN)


def _mark(kind: str, character: str, shown: str) -> SafeString:
    title = f"{_code(character)} {unicodedata.name(character, '')}".strip()
    return format_html('<mark class="{}" title="{}">{}</mark>', kind, title, shown)


def _code(character: str) -> str:
    return f"U+{ord(character):04X}"
