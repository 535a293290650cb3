"""What people call a tool, its arguments and its amounts. The tool may no longer be installed."""

from dataclasses import dataclass
from decimal import Decimal

from approvals.base.layers import catalogue
from clauz3._layers.tools import Tool

_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}
_MOST_DIGITS = 40


@dataclass(frozen=True)
class Naming:
    id: str
    tool: Tool | None

    @property
    def title(self) -> str:
        return self.tool.title.removesuffix(".") if self.tool and self.tool.title else self.id

    @property
    def description(self) -> str:
        """For a tool whose layer gives it no title."""
        return self.tool.doc.partition("\n\n")[0] if self.tool and not self.tool.title else ""

    @property
    def layer(self) -> str:
        return self.id.rpartition(".")[0]

    @property
    def only_reads(self) -> bool:
        return bool(self.tool and self.tool.read_only)

    def declared_label(self, path: str) -> str | None:
        return self.tool.labels.get(path) if self.tool else None

    def is_declared(self, path: str) -> bool:
        """Otherwise it names a key of a dict, in the agent's words."""
        return "." not in path or bool(self.declared_label(path) or self.unit(path))

    def label(self, parameter: str) -> str:
        plain = parameter.replace("_", " ").strip()
        return self.declared_label(parameter) or plain[:1].upper() + plain[1:]

    def unit(self, path: str) -> str:
        return self.tool.units.get(path, "") if self.tool else ""

    def is_text(self, path: str) -> bool:
        return bool(self.tool and self.tool.text == path)

    def is_recipient(self, path: str) -> bool:
        return bool(self.tool and self.tool.recipient and self.tool.recipient[0] == path)

    def noun_for(self, path: str) -> str:
        """An argument, to follow "the"."""
        if self.tool and self.tool.recipient and self.is_recipient(path):
            return self.tool.recipient[1].partition("/")[0]
        label = self.label(path)
        return label if label[1:2].isupper() else label[:1].lower() + label[1:]

    def position(self, path: str) -> int:
        """Where an argument stands among the others: in the order of the labels, or else last."""
        order = list(self.tool.labels) if self.tool else []
        return order.index(path) if path in order else len(order)

    def count(self, number: int, qualifier: str = "") -> str:
        """Such as "up to 3 emails", or for a tool with no noun "Close an issue, up to 3 times"."""
        if self.tool and self.tool.noun:
            return qualifier + counted(number, self.tool.noun)
        often = "once" if number == 1 else f"{number:,} times"
        return f"{self.title}, {qualifier}{often}"

    def any_number(self) -> str:
        if self.tool and self.tool.noun:
            return f"any number of {self.tool.noun.partition('/')[2]}"
        return f"{self.title}, any number of times"


def naming(tool_id: str) -> Naming:
    return Naming(tool_id, catalogue().tools.get(tool_id))


def counted(number: int, nouns: str) -> str:
    return f"{number:,} {nouns.split('/')[number != 1]}"


def amount(number: Decimal | int, unit: str) -> str:
    """Never rounded. With no unit it has no commas either, since it may be an id or a year."""
    number = Decimal(number)
    if not unit or abs(number.adjusted()) > _MOST_DIGITS:
        return f"{number} {unit}".strip()
    if unit not in _SYMBOLS:
        return f"{number:,f} {unit}"
    whole, _, cents = f"{number.copy_abs():,f}".partition(".")
    return "-" * (number < 0) + _SYMBOLS[unit] + whole + (f".{cents:0<2}" if cents else "")
