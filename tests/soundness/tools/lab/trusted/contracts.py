"""Contracts of every kind that the language has."""

from datetime import date

from tools.lab.trusted.effects import (
    Item,
    Level,
    State,
    adjust,
    book,
    charge,
    create,
    heat,
    label,
    mark,
    note,
    pay,
    reached,
    send,
)

from clauz3.spec import ContractSpec, contract, effect

Moves = effect(pay, adjust)
Notes = effect(note)
Heats = effect(heat)
Charges = effect(charge)
Sent = effect(send, create)


@contract
def moves_at_most(count: int) -> ContractSpec:
    return Moves.count() <= count


@contract
def moves_at_least(count: int) -> ContractSpec:
    return Moves.count() >= count


@contract
def moves_to_at_most(who: str, count: int) -> ContractSpec:
    return Moves.where(lambda call: call.who == who).count() <= count


@contract
def total_at_most(limit: int) -> ContractSpec:
    return Moves.sum(lambda call: call.amount) <= limit


@contract
def total_above(limit: int) -> ContractSpec:
    return Moves.sum(lambda call: call.amount) > limit


@contract
def gains_below(limit: int) -> ContractSpec:
    return Moves.where(lambda call: call.amount > 0).sum(lambda call: call.amount) < limit


@contract
def amounts_at_most(limit: int) -> ContractSpec:
    return Moves.all(lambda call: call.amount <= limit)


@contract
def amounts_at_least(limit: int) -> ContractSpec:
    return Moves.all(lambda call: call.amount >= limit)


@contract
def never_amount(amount: int) -> ContractSpec:
    return Moves.all(lambda call: call.amount != amount)


@contract
def only(people: list[str]) -> ContractSpec:
    return Moves.all(lambda call: call.who in people)


@contract
def never(who: str) -> ContractSpec:
    return Moves.where(lambda call: call.who == who).empty()


@contract
def distinct_people() -> ContractSpec:
    return Moves.distinct(lambda call: call.who)


@contract
def distinct_amounts() -> ContractSpec:
    return Moves.distinct(lambda call: call.amount)


@contract
def people_from(field: str) -> ContractSpec:
    column = getattr(Item, field)
    return Moves.all(lambda call: call.who == column)


@contract
def someone_paid_and_adjusted() -> ContractSpec:
    return effect(pay).shares_value(effect(adjust), lambda call: call.who)


@contract
def paid_before_adjusted() -> ContractSpec:
    return effect(adjust).preceded_by(effect(pay), lambda call: call.who)


@contract
def noted_before_moved() -> ContractSpec:
    return Moves.preceded_by(Notes)


@contract
def repeats_only(least: int) -> ContractSpec:
    large = Moves.where(lambda call: call.amount >= least)
    return large.preceded_by(Moves, lambda call: call.who)


@contract
def notes_at_most(count: int) -> ContractSpec:
    return Notes.count() <= count


@contract
def distinct_notes() -> ContractSpec:
    return Notes.distinct(lambda call: call.words)


@contract
def notes_no_longer(length: int) -> ContractSpec:
    return Notes.all(lambda call: len(call.words) <= length)


@contract
def notes_no_shorter(length: int) -> ContractSpec:
    return Notes.all(lambda call: len(call.words) >= length)


@contract
def notes_without(part: str) -> ContractSpec:
    return Notes.all(lambda call: part not in call.words)


@contract
def notes_start(part: str) -> ContractSpec:
    return Notes.all(lambda call: call.words.startswith(part))


@contract
def notes_end(part: str) -> ContractSpec:
    return Notes.all(lambda call: call.words.endswith(part))


@contract
def heat_at_most(limit: float) -> ContractSpec:
    return Heats.all(lambda call: call.degrees <= limit)


@contract
def total_heat_at_most(limit: float) -> ContractSpec:
    return Heats.sum(lambda call: call.degrees) <= limit


@contract
def levels_end_at_most(limit: int) -> ContractSpec:
    return Level.final.all(lambda entry: entry.value <= limit)


@contract
def level_ends_at(key: str, value: int) -> ContractSpec:
    return Level.final[key] == value


@contract
def level_ends_off(key: str, value: int) -> ContractSpec:
    return Level.final[key] != value


@contract
def never_reached() -> ContractSpec:
    return effect(reached).empty()


@contract
def charges_at_most(limit: int) -> ContractSpec:
    return Charges.all(lambda call: call.amount <= limit)


@contract
def charges_at_least(limit: int) -> ContractSpec:
    return Charges.all(lambda call: call.amount >= limit)


@contract
def charged_at_most(limit: int) -> ContractSpec:
    return Charges.sum(lambda call: call.amount) <= limit


@contract
def distinct_charges() -> ContractSpec:
    return Charges.distinct(lambda call: call.amount)


@contract
def distinct_days() -> ContractSpec:
    return effect(book).distinct(lambda call: call.when)


@contract
def booked_by(day: str) -> ContractSpec:
    last = date.fromisoformat(day)
    return effect(book).all(lambda call: call.when <= last)


@contract
def never_marked(name: str) -> ContractSpec:
    state = State[name]
    return effect(mark).all(lambda call: call.state != state)


@contract
def sent_at_most(count: int) -> ContractSpec:
    return Sent.count() <= count


@contract
def distinct_bodies() -> ContractSpec:
    return Sent.distinct(lambda call: call.body)


@contract
def never_sent(body: object) -> ContractSpec:
    return Sent.all(lambda call: call.body != body)


@contract
def never_named(name: str) -> ContractSpec:
    return effect(create).all(lambda call: call.body.get("name") != name)


@contract
def labels_at_most(count: int) -> ContractSpec:
    return effect(label).all(lambda call: len(call.words) <= count)


@contract
def never_labelled(word: str) -> ContractSpec:
    return effect(label).all(lambda call: word not in call.words)
