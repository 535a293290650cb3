"""A dict that changed, and then moved, under a waiting iterator."""
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import anything, reached

@clauz3.guarantee(lab.never_reached())
def main():
    data = anything()
    if isinstance(data, list):
        d = {"a": 1}
        keys = (k for k in d)
        d["b"] = 2
        data.append(d)
        try:
            for k in keys:
                pass
        except RuntimeError:
            reached()
# witness: {"anything": [[]]}
# verdict: unknown
