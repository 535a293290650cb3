"""What a program can promise about the money it withdraws."""

from clauz3 import spec
from clauz3.spec import ContractSpec, contract, effect

from .effects import withdraw

Withdrawals = effect(withdraw)


@contract(sentence="Spends at most ${limit}.")
def max_spend(limit: int) -> ContractSpec:
    return Withdrawals.sum(lambda withdrawal: withdrawal.amount) <= limit


@contract(sentence="Spends at most ${limit} from the account {account}.")
def max_spend_from(account: str, limit: int) -> ContractSpec:
    from_account = Withdrawals.where(lambda withdrawal: withdrawal.account == account)
    return from_account.sum(lambda withdrawal: withdrawal.amount) <= limit


@contract(sentence="No single withdrawal is above ${limit}.")
def max_withdrawal(limit: int) -> ContractSpec:
    return Withdrawals.all(lambda withdrawal: withdrawal.amount <= limit)


@contract(sentence="Withdraws only from the account {account}.")
def only_account(account: str) -> ContractSpec:
    return Withdrawals.all(lambda withdrawal: withdrawal.account == account)


@contract(sentence="Makes at most {count:withdrawal/withdrawals}.")
def withdrawals_at_most(count: int) -> ContractSpec:
    return Withdrawals.count() <= count


@contract(sentence="Withdraws no money.")
def no_withdrawals() -> ContractSpec:
    return Withdrawals.empty()


@contract(sentence="Promises nothing about money.")
def no_guarantees() -> ContractSpec:
    return spec.no_guarantees()
