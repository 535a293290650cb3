"""Contracts that the lab layer lacks."""
from tools.own.trusted.effects import Doc, State, give, post, reached, tag
from clauz3.spec import ContractSpec, contract, effect

@contract
def never_reached() -> ContractSpec:
    return effect(reached).empty()

@contract
def posts_only_data() -> ContractSpec:
    column = Doc.data
    return effect(post).all(lambda call: call.body == column)

@contract
def never_to_owner() -> ContractSpec:
    column = Doc.owner
    return effect(give).where(lambda call: call.who == column).empty()

@contract
def never_open() -> ContractSpec:
    state = State.OPEN
    return effect(tag).all(lambda call: state not in call.states)

@contract
def memo_if_large() -> ContractSpec:
    return effect(give).all(lambda call: isinstance(call.memo, str) or call.amount <= 5)
