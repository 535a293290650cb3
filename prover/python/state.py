"""What the `Machine` keeps: paths, scopes, and what it has found so far."""

from dataclasses import dataclass
from typing import Literal

from prover.logic.terms import TRUE, Term, conjuncts
from prover.python.accessors import as_record, is_exception
from prover.python.values import Store, Value, WrongShape

RAISED = "raised"


class PathEnded(Exception):
    """Raised when no run continues along the current path."""


class Path:
    """The conditions under which a run gets here, as a chain that branches can share.

    A `droppable` condition only says that something did not raise. It is dropped where branches
    meet, which keeps paths short, and can only make the prover consider more runs.
    """

    __slots__ = ("conjuncts", "depth", "droppable", "last", "parent", "term")

    def __init__(
        self, parent: "Path | None" = None, last: Term = TRUE, droppable: bool = False
    ) -> None:
        self.parent, self.last, self.droppable = parent, last, droppable
        self.depth: int = parent.depth + 1 if parent else 0
        self.term: Term = parent.term & last if parent else last
        self.conjuncts = frozenset(conjuncts(last, 20))

    def __contains__(self, term: object) -> bool:
        path: Path | None = self
        while path and self.depth - path.depth < 60:
            if term in path.conjuncts:
                return True
            path = path.parent
        return False

    def given(self, condition: Term) -> "Path":
        return self if condition is TRUE else Path(self, condition)

    def last_choice(self) -> "Path":
        return self.parent.last_choice() if self.droppable and self.parent else self


class SomeError(Exception):
    """Stands for an exception of any class under Exception, except StopIteration and ToolError."""


class TooDetailed(Exception):
    """Tracking every collection has become too costly. A coarser pass may still succeed."""


class NotModelled(Exception):
    """An exact model does not cover these arguments, so `exactly_or` must use the coarse one."""


@dataclass(frozen=True)
class Cause:
    """Why something raises."""

    message: str
    # We do not expect to rule out a "likely" stop. A "mistake" raises whenever its line is reached.
    grade: Literal["possible", "likely", "mistake"] = "possible"


@dataclass(frozen=True)
class Exit:
    target: object
    path: Path
    store: Store
    value: Value
    line: int | None = None
    cause: Cause | None = None  # if it leaves by raising

    @property
    def error(self) -> type[BaseException]:
        """The class of what it raises."""
        if not is_exception(kind := as_record(self.value).tag):
            raise WrongShape(self.value, "an exception")
        return kind
