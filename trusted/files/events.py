from clauz3.events import Event


class Touch(Event):
    path: str


class Read(Touch): ...


class Change(Touch): ...


class Write(Change): ...


class Delete(Change): ...
