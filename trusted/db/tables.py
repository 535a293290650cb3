"""A row class for each declared table: `sales.open_orders` is `SalesOpenOrders`.

The operator names them, and not the program, so that a sentence about one can be believed.
"""

import clauz3

from . import config

TABLES: dict[type[clauz3.Row], str] = {
    type(
        config.class_name(table),
        (clauz3.Row,),
        {"__annotations__": columns, "__module__": __name__},
    ): table
    for table, columns in config.tables().items()
}
globals().update({each.__name__: each for each in TABLES})
