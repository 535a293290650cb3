"""What a program can promise about its queries."""

from clauz3 import Row, spec
from clauz3.spec import ContractSpec, contract, effect

from .effects import query

Queries = effect(query)


@contract(sentence="Reads only from {tables} in the database.")
def only_tables(tables: list[type[Row]]) -> ContractSpec:
    return Queries.all(lambda each: each.schema in tables)


@contract(sentence="Reads only the {table} rows that match {where}.")
def only_where(table: type[Row], where: dict[str, object]) -> ContractSpec:
    return Queries.all(lambda each: each.schema == table and each.where == where)


@contract(sentence="Reads at most {count:row/rows} from the database.")
def rows_at_most(count: int) -> ContractSpec:
    return Queries.sum(lambda each: each.limit) <= count


@contract(sentence="Reads nothing from the database.")
def none() -> ContractSpec:
    return Queries.empty()


@contract(sentence="Promises nothing about the database.")
def no_guarantees() -> ContractSpec:
    return spec.no_guarantees()
