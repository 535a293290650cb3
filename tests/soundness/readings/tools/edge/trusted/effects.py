"""Tools for edge cases."""
from decimal import Decimal
from enum import Enum, IntEnum
import clauz3

class Colour(str, Enum):
    RED = "r"

class Rank(IntEnum):
    ONE = 1

class Due(clauz3.Row):
    who: str
    total: Decimal
    rate: float
    n: int
    colour: Colour
    rank: Rank

@clauz3.trusted(read_only=True)
def due() -> Due: ...
@clauz3.trusted(read_only=True)
def number() -> int: ...
@clauz3.trusted
def charge(amount: Decimal) -> None: ...
@clauz3.trusted
def heat(degrees: float) -> None: ...
@clauz3.trusted
def give(amount: int, why: str | None = None, tags: list[str] | None = None) -> None: ...
@clauz3.trusted
def reached() -> None: ...

class Order(clauz3.Row):
    amount: int

class Tier(Enum):
    LOW = "low"
    HIGH = "high"

    @property
    def name(self):
        return self.value

class Code(str, Enum):
    A = "ab"

    def startswith(self, part):
        return False

class Box(clauz3.Row):
    row: clauz3.Row

@clauz3.trusted
def post(body: object) -> None: ...
@clauz3.requires(lambda body: body.amount <= 5)
@clauz3.trusted
def file(body: clauz3.Row) -> None: ...
@clauz3.trusted(read_only=True)
def query(schema: type[clauz3.Row]) -> clauz3.Row: ...
@clauz3.trusted(read_only=True)
def boxed(schema: type[clauz3.Row]) -> Box: ...
@clauz3.trusted
def grade(tier: Tier) -> None: ...
@clauz3.trusted
def code(c: Code) -> None: ...
@clauz3.trusted
def tell(who: str) -> None: ...
