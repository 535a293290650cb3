from clauz3.spec import ContractSpec, contract, effect

from .effects import Down, publish, take_down


@contract(sentence="Every site that was taken down is up again.")
def all_back_up() -> ContractSpec:
    return Down.final.all(lambda site: not site.value)


@contract(sentence="No site is published to unless it was taken down first.")
def down_first() -> ContractSpec:
    return effect(publish).preceded_by(effect(take_down), lambda call: call.site)
