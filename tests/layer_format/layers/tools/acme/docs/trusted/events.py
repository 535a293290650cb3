from clauz3.events import Event


class Touch(Event):
    doc: str


class Shred(Touch): ...


class Grind(Shred):
    passes: int


class Burn(Touch): ...
