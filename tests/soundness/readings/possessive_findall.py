"""A possessive repeat round a group raises in findall too."""
import re
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import text



@clauz3.guarantee(lab.never_reached())
def main():
    for _ in re.findall("(?:(x)|y)++", text()):
        pass
# witness: {"text":["xyy"]}
# verdict: unsupported
