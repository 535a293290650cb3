"""The operator's word on each tool: the contents of a layer's marks.yaml."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, get_args

from clauz3._declarations.decorators import Reversibility

_REVERSIBILITIES = get_args(Reversibility)


@dataclass(frozen=True)
class Mark:
    """Raises ValueError for what a person may have mistyped."""

    title: str
    read_only: bool
    reversibility: Reversibility
    arguments: dict[str, dict[str, str]] = field(default_factory=dict)  # by path: label, unit
    noun: str = ""  # what one call and several are called: "refund/refunds"

    def __post_init__(self) -> None:
        if not isinstance(self.title, str) or not self.title.strip():
            raise ValueError("`title` must be text")
        if type(self.read_only) is not bool:
            raise ValueError("`read_only` must be true or false")
        if self.reversibility not in _REVERSIBILITIES:
            raise ValueError(f"`reversibility` must be one of {', '.join(_REVERSIBILITIES)}")
        if not isinstance(self.arguments, dict) or not all(map(_words, self.arguments.values())):
            raise ValueError("`arguments` is written like `amount: {label: Refund, unit: USD}`")
        if not isinstance(self.noun, str) or (self.noun and self.noun.count("/") != 1):
            raise ValueError("`noun` is written in both its forms, like `refund/refunds`")

    @classmethod
    def from_data(cls, data: object) -> "Mark":
        if not isinstance(data, dict):
            raise ValueError("it needs an entry, with a title, read_only and reversibility")
        if unknown := data.keys() - cls.__annotations__.keys():
            raise ValueError(f"`{min(unknown)}` is not one of {', '.join(cls.__annotations__)}")
        if missing := {"title", "read_only", "reversibility"} - data.keys():
            raise ValueError(f"`{min(missing)}` is missing")
        return cls(**data)

    @classmethod
    def proposed(cls, definition: dict[str, Any]) -> "Mark":
        """No hint can say that a change is reversible, so only a person marks one so."""
        reads = definition["read_only_hint"]
        return cls(definition["title"], reads, "reversible" if reads else "irreversible")

    def as_data(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value not in ({}, "")}

    def check_paths(self, parameters: Collection[str]) -> None:
        for path in self.arguments:
            if path.replace("[", ".").partition(".")[0] not in parameters:
                raise ValueError(f"the tool has no argument `{path}`")

    def by_path(self, key: str) -> dict[str, str]:
        return {path: words[key] for path, words in self.arguments.items() if key in words}


def _words(entry: object) -> bool:
    return isinstance(entry, dict) and all(
        key in ("label", "unit") and isinstance(text, str) for key, text in entry.items()
    )
