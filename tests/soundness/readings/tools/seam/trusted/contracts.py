"""Contracts for the seams."""
from clauz3.spec import ContractSpec, contract, effect
from tools.seam.trusted.effects import Tier, give, invite, post

@contract
def small_with_memo() -> ContractSpec:
    return effect(give).all(lambda call: call.memo is None or call.amount <= 5)
@contract
def small_unless_high() -> ContractSpec:
    return effect(give).all(lambda call: call.tier is Tier.HIGH or call.amount <= 5)
@contract
def small_unless_text() -> ContractSpec:
    return effect(give).all(lambda call: isinstance(call.memo, str) or call.amount <= 5)
@contract
def small_unless_typed() -> ContractSpec:
    return effect(give).all(lambda call: type(call.memo) is str or call.amount <= 5)
@contract
def small_unless_tagged() -> ContractSpec:
    return effect(give).all(lambda call: call.tags == ["ok"] or call.amount <= 5)
@contract
def once_each() -> ContractSpec:
    return effect(invite).distinct(lambda call: call.person)
@contract
def first_key(name: str) -> ContractSpec:
    return effect(post).all(lambda call: list(call.body)[0] == name)
