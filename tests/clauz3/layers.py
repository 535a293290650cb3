import textwrap

from clauz3._loading import load

EFFECTS = """
import clauz3, deal

@clauz3.requires(lambda to, cents, note: cents != 0)
@clauz3.trusted
def refund(to: str, cents: int, note: str = "none") -> None: ...
"""
PREAMBLE = "import clauz3, deal\nfrom clauz3.spec import *\n"


def shop(folder, **files):
    """Loads a layer called shop, made of these files."""
    trusted = folder / "tools" / "shop" / "trusted"
    trusted.mkdir(parents=True, exist_ok=True)
    for name, source in ({"effects": EFFECTS} | files).items():
        (trusted / f"{name}.py").write_text(textwrap.dedent(source))
    return load([folder], shipped=False)
