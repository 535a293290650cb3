"""Tools for the seams between contracts, the worst case and the gate."""
from enum import Enum
import clauz3

class Mode(Enum):
    OFF = "off"
    ON = "on"
    def __bool__(self):
        return self.value == "on"

class Tier(Enum):
    LOW = "low"
    HIGH = "high"

class Person(clauz3.Row):
    email: str
    def __eq__(self, other):
        return self.email.lower() == other.email.lower()
    def __hash__(self):
        return hash(self.email.lower())

@clauz3.trusted(read_only=True)
def number() -> int: ...
@clauz3.trusted
def give(amount: int, memo: str | None = None, tier: Tier = Tier.LOW, tags: list[str] | None = None) -> None: ...
@clauz3.requires(lambda mode: mode)
@clauz3.trusted
def switch(mode: Mode) -> None: ...
@clauz3.trusted
def invite(person: Person) -> None: ...
@clauz3.trusted
def post(body: dict) -> None: ...
