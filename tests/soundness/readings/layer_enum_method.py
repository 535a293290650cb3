"""A layer's str enum overrides a method of str."""
import clauz3
from tools.edge.trusted import contracts as edge
from tools.edge.trusted.effects import Code, code

@clauz3.guarantee(edge.codes_start())
def main():
    code(Code.A)
# verdict: unknown
