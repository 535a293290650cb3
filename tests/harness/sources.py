"""Programs that the service's tests submit."""

from pathlib import Path

HELLO = (Path(__file__).parents[2] / "examples" / "hello.py").read_text()
REMIND = (Path(__file__).parents[2] / "examples" / "remind.py").read_text()

_IMPORTS = """\
import clauz3
from tools.bank.trusted import contracts as bank
from tools.bank.trusted.effects import balance, withdraw
from tools.email.trusted import contracts as emails
from tools.email.trusted.effects import send_email
"""


def program(*body, guarantees=(), parameters=""):
    """Its first guarantee, or else its `def`, is on line 6."""
    decorators = "".join(f"@clauz3.guarantee({each})\n" for each in guarantees)
    lines = "".join(f"    {line}\n" for line in body)
    return f"{_IMPORTS}{decorators}def main({parameters}) -> None:\n{lines}"


TWO_EMAILS = program(
    'send_email("ann@example.com", "first")',
    'send_email("bo@example.com", "second")',
    guarantees=["emails.at_most(2)"],
)
OVERSPENDS = program(
    'withdraw("checking", 300)',
    'withdraw("checking", 300)',
    guarantees=["bank.max_spend(500)"],
)
PAYS_THE_CARD = program('withdraw("checking", balance("card"))', guarantees=["bank.max_spend(500)"])

# Both are bounded, and do raise: the card holds 750.
_DIVIDES, _MAILS = 'print(100 // (balance("card") - 750))', 'send_email("ann@example.com", "hi")'
STOPS_EARLY = program(_DIVIDES, _MAILS, guarantees=["emails.at_most(1)"])  # on line 8
STOPS_PARTWAY = program(_MAILS, _DIVIDES, guarantees=["emails.at_most(1)"])  # on line 9

TWO_COLUMNS_LAYER = """
import clauz3

class Order(clauz3.Row):
    id: int
    customer: int

@clauz3.trusted
def refund(order: int, customer: int) -> None: ...

@clauz3.contract(sentence="Refunds go to the order's own customer.")
def own_customer() -> clauz3.ContractSpec:
    order, customer = Order.id, Order.customer
    return clauz3.effect(refund).all(lambda r: r.order == order and r.customer == customer)
"""

BULK_LAYER = """
import clauz3

@clauz3.trusted(read_only=True)
def fetch(size: int, sent: str = "") -> str:
    if size < 0:
        raise clauz3.ToolError("no such size")
    return ("<b> é " + "x" * size)[:size]
"""


def bulk_program(*body, guarantee="", parameters=""):
    """For `BULK_LAYER`, loaded as `bulk`."""
    head = "import clauz3\nfrom clauz3 import calls\nfrom tools.bulk.trusted.layer import fetch\n"
    stated = f"@clauz3.guarantee({guarantee})\n" if guarantee else ""
    lines = "".join(f"    {line}\n" for line in body)
    return f"{head}{stated}def main({parameters}) -> object:\n{lines}"


def bulk_layer_in(folder):
    """Writes it, and gives the value for CLAUZ3_LAYERS."""
    (trusted := folder / "tools/bulk/trusted").mkdir(parents=True)
    (trusted / "layer.py").write_text(BULK_LAYER)
    return str(trusted)
