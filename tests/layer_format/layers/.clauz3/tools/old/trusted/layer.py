"""In the spelling of 0.1: deal alone, and markers as targets."""

import deal
from deal import has as marked

from clauz3.spec import contract, effect


@deal.pre(lambda path, text: len(path) > 0, message="a name")
@deal.has("write")
def write(path: str, text: str) -> None: ...


@marked("write", "disk")
def edit(path: str) -> None: ...


@deal.has("read")
def size(path: str) -> int: ...


@deal.has("read")
@deal.post(lambda n: n == 1)
def one() -> int: ...


@deal.chain(
    deal.has("read"),
    deal.raises(OSError),
    deal.ensure(lambda path, most, result: len(result) <= most),
)
def read(path: str, most: int) -> str: ...


@contract
def read_only():
    return effect("write").empty()


@contract
def no_edits():
    return effect("edit").empty()


@contract
def offline():
    return effect("http").empty()
