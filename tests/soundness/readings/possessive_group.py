"""A possessive repeat round a group raises SystemError in 3.11."""
import re
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import text



@clauz3.guarantee(lab.never_reached())
def main():
    re.match("((x)|y|z)*+", text())
# witness: {"text":["xyz"]}
# verdict: unsupported
