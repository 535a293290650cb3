"""Contracts for edge cases."""
from tools.edge.trusted.effects import Due, charge, heat, give, reached
from clauz3.spec import ContractSpec, contract, effect

@contract
def never_reached() -> ContractSpec:
    return effect(reached).empty()
@contract
def billed_or_small() -> ContractSpec:
    column = Due.total
    return effect(charge).all(lambda c: c.amount == column or c.amount <= 5)
@contract
def rated_or_small() -> ContractSpec:
    column = Due.rate
    return effect(heat).all(lambda c: c.degrees == column or c.degrees <= 5)
@contract
def plain_or_small() -> ContractSpec:
    return effect(give).all(lambda c: c.why is None or c.amount <= 5)
@contract
def text_or_small() -> ContractSpec:
    return effect(give).all(lambda c: isinstance(c.why, str) or c.amount <= 5)
@contract
def listed_or_small() -> ContractSpec:
    return effect(give).all(lambda c: (c.why, 1) == ("x", 1) or c.amount <= 5)
@contract
def column_or_small() -> ContractSpec:
    column = Due.who
    return effect(give).all(lambda c: c.why == column or c.amount <= 5)
from tools.edge.trusted.effects import Order, post, grade, code, tell
@contract
def small_posts() -> ContractSpec:
    return effect(post).all(lambda c: c.body.amount <= 5)
@contract
def only_orders() -> ContractSpec:
    return effect(post).all(lambda c: isinstance(c.body, Order))
@contract
def not_high() -> ContractSpec:
    return effect(grade).all(lambda c: c.tier.name != "high")
@contract
def codes_start() -> ContractSpec:
    return effect(code).all(lambda c: c.c.startswith("a"))
@contract
def told_from_table() -> ContractSpec:
    columns = {"who": Due.who}
    return effect(tell).all(lambda c: c.who == columns["who"])
@contract
def told_from_keyword() -> ContractSpec:
    return effect(tell).all(lambda c, *, column=Due.who: c.who == column)
@contract
def typed_or_small() -> ContractSpec:
    return effect(give).all(lambda c: type(c.why) is str or c.amount <= 5)
@contract
def differ_or_small() -> ContractSpec:
    return effect(give).all(lambda c: c.why is not c.tags or c.amount <= 5)
@contract
def get_name() -> ContractSpec:
    return effect(post).all(lambda c: c.body.get("name") != "root")
