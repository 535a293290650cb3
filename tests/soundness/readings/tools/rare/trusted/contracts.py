"""Contracts."""
from tools.rare.trusted.effects import reached
from clauz3.spec import ContractSpec, contract, effect
@contract
def never_reached() -> ContractSpec:
    return effect(reached).empty()
