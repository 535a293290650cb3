import clauz3
from clauz3 import contract
from clauz3.fluent import effect, fluent

Open = fluent("open", value=bool, initial=False)
Dial = fluent("dial", key=int, value=int, initial=0)


@clauz3.trusted
def valves() -> list[str]: ...


@clauz3.trusted
@effect(lambda valve: Open.set(valve, True))
def open_valve(valve: str) -> None: ...


@effect(lambda valve: Open.set(valve, False))
@clauz3.trusted
def close_valve(valve: str) -> None: ...


@clauz3.trusted
@effect(lambda brief, kept: [Open.set(brief, True), Open.set(brief, False), Open.set(kept, True)])
def pulse(brief: str, kept: str) -> None: ...


@clauz3.trusted
@effect(lambda to, number: Dial.set(number, to))
def dial(number: int, to: int, note: str = "") -> None: ...


@contract
def closed(valve: str):
    return Open.final[valve] == False  # noqa: E712


@contract
def all_closed():
    return Open.final.all(lambda s: not s.value)


@contract
def all_dials_over(least: int):
    return Dial.final.all(lambda s: s.value > least or s.key == 7)


@contract
def dial_moved(number: int):
    return Dial.final[number] != 0
