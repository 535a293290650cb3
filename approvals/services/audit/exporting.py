from collections.abc import Iterator
from itertools import islice

from approvals.base.audit import log
from approvals.base.signing import signing_key
from records.export import export


def signed_export() -> Iterator[str]:
    """Yield the export in chunks of 500 lines, since each chunk costs a write to the client."""
    lines = export(log.events(), signing_key())
    return iter(lambda: "".join(islice(lines, 500)), "")
