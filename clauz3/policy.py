"""A layer's coverage policy: which guarantees a program that uses it ought to state."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class DomainPolicy:
    when_used: tuple[str, ...]
    recommended: tuple[tuple[str, ...], ...]  # in each group, any one will do
    required: tuple[str, ...]
    label: str


def domain_policy(
    *,
    when_used: str | Sequence[str],
    recommended: Sequence[str | Sequence[str]] = (),
    required: Sequence[str] = (),
    label: str | None = None,
) -> DomainPolicy:
    triggers = _names(when_used)
    if not triggers:
        raise ValueError("when_used must name at least one effect")
    groups = tuple(map(_names, [recommended] if isinstance(recommended, str) else recommended))
    if not all(groups):
        raise ValueError("a group in recommended must name at least one contract")
    return DomainPolicy(triggers, groups, _names(required), label or " / ".join(triggers))


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    listed = (names,) if isinstance(names, str) else tuple(names)
    if not all(isinstance(name, str) for name in listed):
        raise TypeError("a policy names effects and contracts with strings")
    return listed
