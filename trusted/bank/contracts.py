"""What a program can promise about the money it spends. A payment counts as a withdrawal too."""

from clauz3 import spec
from clauz3.spec import ContractSpec, contract, effect

from .effects import pay
from .schemas import Spend

Payments = effect(pay)


@contract(sentence="Spends at most ${limit}.")
def max_spend(limit: int) -> ContractSpec:
    return Spend.sum(lambda spend: spend.amount) <= limit


@contract(sentence="Spends at most ${limit} from the account {account}.")
def max_spend_from(account: str, limit: int) -> ContractSpec:
    from_account = Spend.where(lambda spend: spend.account == account)
    return from_account.sum(lambda spend: spend.amount) <= limit


@contract(sentence="No single withdrawal or payment is above ${limit}.")
def max_withdrawal(limit: int) -> ContractSpec:
    return Spend.all(lambda spend: spend.amount <= limit)


@contract(sentence="Withdraws only from the account {account}.")
def only_account(account: str) -> ContractSpec:
    return Spend.all(lambda spend: spend.account == account)


@contract(sentence="Makes at most {count:withdrawal or payment/withdrawals and payments}.")
def withdrawals_at_most(count: int) -> ContractSpec:
    return Spend.count() <= count


@contract(sentence="Payments go only to {payees}.")
def only_payees(payees: list[str]) -> ContractSpec:
    return Payments.all(lambda payment: payment.payee in payees)


@contract(sentence="Pays {payee} at most ${limit}.")
def max_to_payee(payee: str, limit: int) -> ContractSpec:
    to_payee = Payments.where(lambda payment: payment.payee == payee)
    return to_payee.sum(lambda payment: payment.amount) <= limit


@contract(sentence="Every payment settles an unpaid invoice.")
def only_invoices() -> ContractSpec:
    return Payments.all(lambda payment: payment.invoice != "")


@contract(sentence="Spends no money.")
def no_withdrawals() -> ContractSpec:
    return Spend.empty()


@contract(sentence="Promises nothing about money.")
def no_guarantees() -> ContractSpec:
    return spec.no_guarantees()
