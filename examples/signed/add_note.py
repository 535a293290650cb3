import clauz3
from clauz3 import calls
from tools.notes.trusted.effects import add_note, list_notes


@clauz3.guarantee(calls.at_most(add_note, 1))
def main() -> None:
    if list_notes() == []:
        add_note("The first note")
