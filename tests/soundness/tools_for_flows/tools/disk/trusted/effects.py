import clauz3


@clauz3.trusted
def save(name: object, text: object) -> None: ...


@clauz3.trusted(read_only=True)
def load(name: object) -> str: ...
