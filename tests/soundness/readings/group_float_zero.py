"""group(0.0) equals group(0) to the prover."""
import re
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import text



@clauz3.guarantee(lab.never_reached())
def main():
    try:
        p = re.compile(text())
    except Exception:
        return
    for m in p.finditer("a"):
        m.group(0.0)
# witness: {"text":["a"]}
# verdict: bounded
