"""A summary turns a saved ToolError into SomeError, which `except ToolError` misses."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import note, number, reached

@clauz3.guarantee(lab.never_reached())
def main():
    try:
        note("x")
    except clauz3.ToolError as error:
        def down(n):
            if n <= 0:
                raise error
            return down(n - 1)
        depth = number()
        try:
            down(depth)
        except clauz3.ToolError:
            reached()
# witness: {"number": [0], "note": [FAIL]}
# verdict: unsupported
