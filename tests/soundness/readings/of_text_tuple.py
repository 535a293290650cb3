"""of_text accepts a tuple of strings, which unescape gives back."""
import html
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    if not isinstance(html.unescape(("a",)), str):
        reached()
# verdict: unknown
