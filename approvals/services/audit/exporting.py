from collections.abc import Iterator
from itertools import islice

from approvals.base.audit import log
from approvals.base.signing import signing_key
from records.export import export


def signed_export() -> Iterator[str]:
    """In pieces of many lines, since each piece costs a write."""
    lines = export(log.events(), signing_key())
    return iter(lambda: "".join(islice(lines, 500)), "")
