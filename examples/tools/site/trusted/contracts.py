from clauz3.spec import ContractSpec, contract, effect

from .effects import Down, publish, take_down


@contract(sentence="Every site that it took down is up again.")
def all_back_up() -> ContractSpec:
    return Down.final.all(lambda site: not site.value)


@contract(sentence="Publishes only to sites that it took down earlier, which may be up again.")
def down_first() -> ContractSpec:
    return effect(publish).preceded_by(effect(take_down), lambda call: call.site)
