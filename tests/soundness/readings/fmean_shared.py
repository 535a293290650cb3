"""fmean takes all its weights first, so the data sees their changes."""
import statistics
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached



@clauz3.guarantee(lab.never_reached())
def main():
    box = [0]
    def data():
        if box[0]:
            reached()
        yield 1
    def weights():
        box[0] = 1
        yield 1
    statistics.fmean(data(), weights())
# verdict: unsupported
