import clauz3


@clauz3.trusted
def send(text: object = None, to: object = None) -> None: ...


@clauz3.trusted(read_only=True)
def fetch(url: object) -> str: ...
