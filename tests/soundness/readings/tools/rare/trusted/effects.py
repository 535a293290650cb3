"""Rare enums."""
from enum import Enum, Flag, IntFlag, ReprEnum
import clauz3
class Loud(str, Enum):
    A = "a"
    __str__ = str.__str__
@clauz3.trusted
def use(l: Loud) -> None: ...
@clauz3.trusted
def reached() -> None: ...
