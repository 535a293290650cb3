"""Stand-ins for an effect's parameters, given to the lambdas that run once at import."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str

    # A lambda that branched on a stand-in would describe only one of the effect's cases.
    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError(f"`{self.name}` can only be passed on here, not tested or changed")

    __bool__ = __eq__ = __ne__ = __str__ = __format__ = __hash__ = _refuse


def declared_by(describe: Callable[..., Any], function: Callable[..., Any]) -> list[Any]:
    """What `describe` returns for stand-ins of `function`'s parameters, as a list."""
    names = inspect.signature(describe).parameters
    if unknown := names.keys() - inspect.signature(function).parameters.keys():
        raise TypeError(f"{function.__name__} has no parameter `{min(unknown)}`")
    result = describe(**{name: Parameter(name) for name in names})
    return list(result) if isinstance(result, list | tuple) else [result]
