"""Tools that the lab layer lacks."""
from enum import Enum, StrEnum
import clauz3

class Colour(StrEnum):
    RED = "red"

class State(Enum):
    OPEN = "a"

class Doc(clauz3.Row):
    name: str
    owner: str
    colour: Colour
    data: object

@clauz3.trusted(read_only=True)
def doc() -> Doc: ...

@clauz3.trusted(read_only=True)
def anything() -> object: ...

@clauz3.trusted(read_only=True)
def some_row() -> clauz3.Row: ...

@clauz3.trusted
def post(body: object) -> None: ...

@clauz3.trusted
def give(who: str, amount: int, memo: object = None) -> None: ...

@clauz3.trusted
def tag(states: list[State] | list[str]) -> None: ...

@clauz3.trusted
def reached() -> None: ...
