"""The decorators with which a layer declares its tools and its settings."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, cast, get_args, overload

from clauz3._declarations.permit import guarded
from clauz3._declarations.servers import Server

F = TypeVar("F", bound=Callable[..., Any])
Reversibility = Literal["reversible", "compensatable", "irreversible"]
Precheck = Callable[..., None]


@dataclass
class Marks:
    """What our decorators have recorded about one function."""

    trusted: bool = False
    mock: bool = False
    read_only: bool = False
    local: bool = False
    prechecks: tuple[Precheck, ...] = ()
    settings: bool = False
    reversibility: Reversibility = "irreversible"
    updates: list[Any] = field(default_factory=list)
    events: list[Any] = field(default_factory=list)
    title: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    noun: str = ""
    recipient: tuple[str, str] | None = None
    text: str = ""
    server: Server | None = None


def marks_of(function: Callable[..., Any]) -> Marks:
    """Marks live on the innermost function, so that the order of decorators does not matter."""
    marks: Marks = vars(inspect.unwrap(function)).setdefault("_clauz3_marks", Marks())
    return marks


@overload
def trusted(function: F, /) -> F: ...
@overload
def trusted(
    *,
    reversibility: Reversibility = ...,
    read_only: bool = ...,
    local: bool = ...,
    precheck: Precheck | list[Precheck] | None = ...,
) -> Callable[[F], F]: ...
def trusted(
    function: Any = None,
    /,
    *,
    reversibility: Reversibility | None = None,
    read_only: bool = False,
    local: bool = False,
    precheck: Precheck | list[Precheck] | None = None,
) -> Any:
    """Mark an effect: proofs skip its body, and it runs only with a receipt.

    `read_only` says that it changes nothing, and `local` that no outsider sees its arguments.
    Each `precheck` raises any `ToolError` that is certain, for previews and the prover's warnings.
    """
    if type(read_only) is not bool:
        raise TypeError("read_only is True or False")
    if type(local) is not bool:
        raise TypeError("local is True or False")
    prechecks = [] if precheck is None else precheck if isinstance(precheck, list) else [precheck]
    if not all(map(callable, prechecks)):
        raise TypeError("precheck is a function of the tool's parameters, or a list of them")
    if reversibility is None:
        reversibility = "reversible" if read_only else "irreversible"
    if reversibility not in get_args(Reversibility):
        raise ValueError(f"reversibility is one of {', '.join(get_args(Reversibility))}")

    def mark(function: F) -> F:
        marks = marks_of(function)
        marks.trusted, marks.reversibility, marks.read_only = True, reversibility, read_only
        marks.local, marks.prechecks = local, tuple(prechecks)
        return cast(F, guarded(function))

    return mark if function is None else mark(function)


@overload
def mock(function: F, /) -> F: ...
@overload
def mock() -> Callable[[F], F]: ...
def mock(function: Any = None, /) -> Any:
    """Label an effect as a stand-in for the real thing. Its body still runs."""
    if function is None:
        return mock
    marks_of(function).mock = True
    return function


def shown(
    title: str,
    *,
    noun: str = "",
    labels: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    recipient: tuple[str, str] | None = None,
    text: str = "",
) -> Callable[[F], F]:
    """The words in which reviewers read an effect's calls. They change no proof.

    `noun` counts calls, as in "email/emails". `labels` and `units` go by argument, and arguments
    are shown in the order of their labels. `recipient` is the argument that says who gets it, with
    its noun: ("addr", "address/addresses"). `text` is the argument to show as a letter's body.
    """
    labels, units = dict(labels or {}), dict(units or {})
    if recipient is not None and (type(recipient) is not tuple or len(recipient) != 2):
        raise TypeError('`recipient` is written like ("addr", "address/addresses")')
    words = [title, noun, text, *labels, *labels.values(), *units, *units.values()]
    if not all(type(each) is str for each in [*words, *(recipient or ())]):
        raise TypeError("a title, a noun, a label and a unit are text")
    if any(each.count("/") != 1 for each in (noun, recipient and recipient[1]) if each):
        raise ValueError('a noun is written in both its forms, like "email/emails"')

    def mark(function: F) -> F:
        marks = marks_of(function)
        marks.title, marks.noun, marks.labels, marks.units = title, noun, labels, units
        marks.recipient, marks.text = recipient, text
        return function

    return mark


def requires(
    predicate: Callable[..., Any], *, message: str | None = None, exception: Any = None
) -> Callable[[F], F]:
    """A condition on an effect's arguments, proved at each call."""
    import deal  # here, because programs import this module and never need deal

    return deal.pre(predicate, message=message, exception=exception)


def ensures(
    predicate: Callable[..., Any], *, message: str | None = None, exception: Any = None
) -> Callable[[F], F]:
    """A condition on an effect's answer, which proofs assume and the gate checks."""
    import deal

    decorator = deal.post if len(inspect.signature(predicate).parameters) == 1 else deal.ensure
    return decorator(predicate, message=message, exception=exception)


@dataclass(frozen=True)
class Settings:
    """A layer's non-secret settings. `values` are part of its digest; reviewers read `note`."""

    values: Mapping[str, object] = field(default_factory=dict)
    note: str = ""


def settings(function: Callable[[], Settings]) -> Callable[[], Settings]:
    """Mark the function that reports a layer's current settings."""
    marks_of(function).settings = True
    return function
