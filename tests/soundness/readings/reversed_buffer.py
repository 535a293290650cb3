"""A StringIO can be looped over but not reversed."""
import io
import clauz3
from tools.lab.trusted import contracts as lab


@clauz3.guarantee(lab.never_reached())
def main():
    reversed(io.StringIO("a"))
# verdict: unsupported
