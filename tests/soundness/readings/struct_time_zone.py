"""struct_time has attributes that its stand-in lacks."""
import time
import clauz3
from tools.lab.trusted import contracts as lab
from tools.lab.trusted.effects import reached


@clauz3.guarantee(lab.never_reached())
def main():
    try:
        zone = time.gmtime().tm_zone
    except AttributeError:
        return
    reached()
# verdict: unsupported
