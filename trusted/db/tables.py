"""A row class for each declared table: `sales.open_orders` is `SalesOpenOrders`.

The operator names them, and not the program, so that a sentence about one can be believed.
"""

import clauz3

from . import columns, config


def _row_class(table: str, written: dict[str, str]) -> type[clauz3.Row]:
    fields = {name: columns.annotation(text) for name, text in written.items()}
    namespace = {"__annotations__": fields, "__module__": __name__, "__table__": table}
    return type(config.class_name(table), (clauz3.Row,), namespace)


TABLES = {_row_class(table, written): table for table, written in config.tables().items()}
globals().update({each.__name__: each for each in TABLES})
