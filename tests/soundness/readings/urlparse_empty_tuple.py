"""urlparse of an empty tuple gives bytes."""
from urllib import parse
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    if not isinstance(parse.urlparse(()).path, str):
        reached()
# verdict: unknown
