"""Formatting a Decimal with a precision may raise on its exponent."""
import decimal
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, text


@clauz3.guarantee(lab.never_reached())
def main():
    d = decimal.Decimal(text())
    try:
        format(d, ".2f")
    except Exception:
        reached()
# witness: {"text": ["1e999999999999999999"]}
# verdict: unknown
