import clauz3


class Card(clauz3.Row):
    pin: int
    name: str
    tags: list[str]


@clauz3.trusted(read_only=True)
def secret() -> int: ...


@clauz3.trusted(read_only=True)
def cards() -> list[Card]: ...


@clauz3.trusted(read_only=True)
def document() -> object: ...
