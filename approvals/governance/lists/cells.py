"""The entries in one cell. Mail programs and address books put names and several addresses there.

`email.utils.getaddresses` cannot do this: it finds an address in any text, and Outlook's
`Lee, Ann <ann@example.com>; ...` is not the syntax that it reads.
"""

import re

# Stripped from both ends of a cell
EDGES = " \t\r\n\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"

_ADDRESS = r"""[^@\s,;:/<>"(]++@[^@\s,;:/<>"'()]++"""
_BARE = re.compile(_ADDRESS)
_NAME = rf"""(?:"[^"]*+" | '?{_ADDRESS}'? | [^@<>;,\t]*+ (?:,[^@<>;,\t]*+)?)"""
_RECIPIENT = re.compile(
    rf"""(?: {_NAME} [ \xa0]*+ <[ ]*+ (?:mailto:)? ({_ADDRESS}) [ ]*+>
           | '({_ADDRESS})'
           | (?:mailto:)? ({_ADDRESS}) (?:[ ]*+ \( [^()@]*+ \))?
         ) (?:[\s,;]++ | $)""",
    re.VERBOSE,
)
_GOOGLES_SEPARATOR = " ::: "  # between the values of one field, in an export of contacts


def entries_in(cell: str) -> list[str]:
    if _BARE.fullmatch(cell):  # as most are, in a list of 50,000
        return [cell]
    parts = filter(None, (part.strip(EDGES) for part in cell.split(_GOOGLES_SEPARATOR)))
    return [entry for part in parts for entry in recipients_in(part) or [part]]


def recipients_in(text: str) -> list[str]:
    """As `addresses_in`, but Outlook writes a group of people as a name alone, which is kept."""
    if (found := addresses_in(text)) or not re.search("@[^@;]*>[ ]*(;|$)", text):
        return found
    parts = filter(None, (part.strip(EDGES) for part in text.split(";")))
    return [entry for part in parts for entry in addresses_in(part) or [part]]


def addresses_in(text: str) -> list[str]:
    """The bare addresses, if the text is nothing but recipients. Otherwise none."""
    found, at = [], 0
    while recipient := _RECIPIENT.match(text, at):
        found.append(next(filter(None, recipient.groups())))
        at = recipient.end()
    return found if at == len(text) else []
