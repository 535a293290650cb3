"""Which characters a reader could miss, or take for others."""

import re
import unicodedata

# Control, format, surrogate, private and unassigned characters, and every separator.
_UNSEEN_CATEGORIES = {"Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp", "Zs"}
# Letters and marks that draw nothing: fillers, the grapheme joiner, variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)
_LIKE_LATIN = ("CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE", "COPTIC", "LISU")
# A run of what could be one address or host. Quotes, brackets and CJK punctuation end it.
_RUN = re.compile(r"[^ \t\r\n\"'()<>\[\]{},;/?#=&„“”‘’«»、。「」（）]+")  # noqa: RUF001
_FILE_ENDINGS = {"csv", "docx", "html", "jpg", "json", "log", "pdf", "png", "txt", "xlsx"}


def is_unseen(character: str) -> bool:
    return unicodedata.category(character) in _UNSEEN_CATEGORIES or bool(_BLANK.match(character))


def passes_for_latin(character: str, among_latin: bool) -> bool:
    if character.isascii():
        return False
    plain = unicodedata.normalize("NFKC", character)  # Python normalises identifiers this way
    if plain.isascii() and plain.isalpha():
        return True
    return among_latin and unicodedata.name(character, "").startswith(_LIKE_LATIN)


def odd_in_addresses(text: str) -> dict[int, str]:
    """Each place where a mail address or a host is not plain ASCII, with that address.

    Even an accent makes another address. Wide characters count only in the middle of one, since
    Japanese and Chinese leave no space between an address and the words around it.
    """
    found: dict[int, str] = {}
    for run in () if text.isascii() else _RUN.finditer(text):
        narrow = [at for at, each in enumerate(run[0]) if unicodedata.east_asian_width(each) != "W"]
        if not narrow:
            continue
        start, address = run.start() + narrow[0], run[0][narrow[0] : narrow[-1] + 1]
        if _is_address(address.rstrip(".:!…"), text.endswith("//", 0, run.start())):
            found |= {at: address for at, each in enumerate(address, start) if not each.isascii()}
    return found


def _is_address(word: str, follows_scheme: bool) -> bool:
    name, _, ending = word.rpartition(".")
    is_host = bool(name) and len(ending) > 1 and ending.isalpha()
    is_host = is_host and any(each.isascii() and each.isalpha() for each in word)
    return follows_scheme or "@" in word[1:] or (is_host and ending.lower() not in _FILE_ENDINGS)


def code(character: str) -> str:
    return f"U+{ord(character):04X}"


def described(character: str) -> str:
    return f"{code(character)} {unicodedata.name(character, '')}".strip()
