"""sub compiles its replacement before it looks at the subject."""
import re
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached, flag



@clauz3.guarantee(lab.never_reached())
def main():
    if flag():
        try:
            re.sub("a", "\\9", None)
        except re.error:
            reached()
# witness: {"flag":[True]}
# verdict: unsupported
