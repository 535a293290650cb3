from __future__ import annotations

import clauz3


class Client(clauz3.Row):
    phone: str
    owed: int
    vip: bool
