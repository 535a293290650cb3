from tools.crm.trusted.schemas import Client

from clauz3 import contract, effect, spec

Charges = effect("charge")  # before the effects are imported
Texts = effect("text")
STAFF = {"root", "admin"}


def _avoids(name):
    return Texts.all(lambda e: e.to != name)


@contract
def only(names: list[str]):
    if type(names) is not list:
        raise TypeError("give a list, exactly")
    return Charges.all(lambda e: e.to in names)


@contract(description="Charges total at most {cap} cents.")
def budget(cap: int):
    """Charges stay within
    a budget.

    This paragraph is not shown.
    """
    return Charges.sum(lambda e: e.cents) <= cap


@contract
def calls(n: int):
    return Charges.count() <= n


@contract
def fewer_than(n: int):
    return Charges.count() < n


@contract
def earns(calls: int, cents: int):
    return spec.ConjunctionSpec((Charges.count() >= calls, Charges.sum(lambda e: e.cents) > cents))


@contract
def no_memo():
    return Charges.all(lambda e: e.memo == "")


@contract
def no_guarantees():
    return spec.no_guarantees()


@contract
def both(name: str, n: int):
    return spec.ConjunctionSpec((only([name]), calls(n)))


@contract
def none_of(names: list[str]):
    parts = []
    for name in names:
        parts.append(Charges.all(lambda e: e.to != name))  # noqa: B023
    return spec.ConjunctionSpec(tuple(parts))


@contract
def idle():
    return effect().empty()


@contract
def contacts_only(name: str):
    return effect("charge", "text").all(lambda e: e.to == name)


@contract
def nothing_over(cents: int):
    return Charges.where(lambda e: e.cents > cents).empty()


@contract
def once_each():
    return Texts.distinct(lambda e: e.to)


@contract
def same_text(one: str, other: str):
    first, second = Texts.where(lambda e: e.to == one), Texts.where(lambda e: e.to == other)
    return first.shares_value(second, lambda e: e.body)


@contract
def neither(one: str, other: str):
    return spec.ConjunctionSpec((_avoids(one), _avoids(other)))


@contract
def short_to(name: str, most: int):
    return Texts.where(lambda e: e.to == name).all(lambda e: len(e.body) <= most)


@contract
def not_staff():
    return Texts.all(lambda e: e.to not in STAFF and e.to not in ["a", "b"])


@contract
def polite(never: str):
    return Texts.all(
        lambda message: (
            message.body.startswith("Dear")
            and message.body.endswith(".")
            and never not in message.body
        )
    )


@contract
def cheap(most: int):
    return Charges.all(lambda e: e.cents + len(e.to) - 1 <= most)


@contract
def filtered(wanted: dict):
    return effect("search").all(lambda e: e.where == wanted)


@contract
def inserts_into(schema: type):
    return effect("insert").all(lambda e: e.schema == schema)


@contract
def texts_from(schema: type, field: str):
    assert schema.__annotations__[field] is str
    column = getattr(schema, field)
    return Texts.all(lambda e: e.to == column)


@contract
def charges_owed():
    column = Client.owed
    return Charges.all(lambda e: e.cents == column)


@contract
def never_clients():
    column = Client.phone
    return Texts.all(lambda e: e.to != column)


@contract
def misspelt():
    return effect("chrage").empty()


@contract
def unshared():
    return effect("charge", "text").all(lambda e: e.cents > 0)


@contract
def equals(n: int):
    return Charges.count() == n


@contract
def by_marker():
    return effect("http").empty()
