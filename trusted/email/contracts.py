"""What a program can promise about the email it sends. Addresses are compared as spelt."""

import re

from clauz3 import Row, spec
from clauz3.rows import is_schema
from clauz3.spec import ConjunctionSpec, ContractSpec, contract, effect

from .effects import send_email

Emails = effect(send_email)


@contract(sentence="Emails go only to {addresses}.")
def only(addresses: list[str]) -> ContractSpec:
    return Emails.all(lambda email: email.addr in addresses)


@contract(sentence="Emails never go to {addresses}, spelt exactly so.")
def never(addresses: list[str]) -> ContractSpec:
    return Emails.all(lambda email: email.addr not in addresses)


@contract(sentence="Emails go only to addresses at {domain}.")
def only_domain(domain: str) -> ContractSpec:
    if "@" in domain:
        raise ValueError("give the domain without an @, such as example.com")
    ending = "@" + domain
    return Emails.all(lambda email: email.addr.endswith(ending))


@contract(sentence="Emails go only to addresses read from the {field} column of {schema} rows.")
def addresses_from(schema: type[Row], field: str) -> ContractSpec:
    if not is_schema(schema) or field not in schema.__fields__:
        raise ValueError(f"{schema.__name__} is not a row class with the column {field!a}")
    column = getattr(schema, field)
    return Emails.all(lambda email: email.addr == column)


@contract(sentence="Sends at most {count:email/emails}.")
def at_most(count: int) -> ContractSpec:
    return Emails.count() <= count


@contract(sentence="Sends at most {count:email/emails} to {addr}, spelt exactly so.")
def recipient_at_most(addr: str, count: int) -> ContractSpec:
    return Emails.where(lambda email: email.addr == addr).count() <= count


@contract(sentence="No address is emailed twice with exactly the same spelling.")
def unique_recipients() -> ContractSpec:
    return Emails.distinct(lambda email: email.addr)


@contract(sentence="No address gets more than one email, even with different capitals.")
def unique_recipients_ignoring_case() -> ContractSpec:
    return Emails.distinct(lambda email: email.addr.lower())


@contract(sentence="Writes at most {max_chars:character/characters} of subject and body per email.")
def content_length_at_most(max_chars: int) -> ContractSpec:
    return Emails.all(lambda email: len(email.subject) + len(email.msg) <= max_chars)


@contract(sentence="Never writes {text}, spelt exactly so, in an email's subject or body.")
def never_mentions(text: str) -> ContractSpec:
    return Emails.all(lambda email: text not in email.msg and text not in email.subject)


@contract(sentence="No email, as sent, has the exact text {text} in its address, subject or body.")
def never_contains(text: str) -> ContractSpec:
    # Sending writes every line break alike, and ends the body with one.
    banned = re.sub(r"\r\n?", "\n", text)
    if "\n" in banned:  # which only a body can hold
        return Emails.all(lambda email: "\r" not in email.msg and banned not in email.msg + "\n")
    return ConjunctionSpec((never_mentions(text), Emails.all(lambda email: text not in email.addr)))


@contract(sentence="Sends no email.")
def none() -> ContractSpec:
    return Emails.empty()


@contract(sentence="Promises nothing about email.")
def no_guarantees() -> ContractSpec:
    return spec.no_guarantees()
