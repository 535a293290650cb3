"""A rough sort turns a saved ToolError into SomeError."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything, item, note, reached

@clauz3.guarantee(lab.never_reached())
def main():
    data = anything()
    try:
        note("x")
    except clauz3.ToolError as error:
        def key(item):
            raise error
        try:
            data.sort(key=key)
        except clauz3.ToolError:
            reached()
# witness: {"note": [FAIL], "anything": [[1]]}
# verdict: unsupported
