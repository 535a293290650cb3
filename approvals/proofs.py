"""Reading a stored proof, which an earlier release may have written."""

from collections.abc import Mapping
from typing import Any, cast

from approvals.web.api_types import Proof


def complete(proof: Mapping[str, Any] | None) -> Proof | None:
    """With the fields that the first release did not store."""
    if proof is None:
        return None
    absent = {"stops": [], "warnings": [], "prover": 0}
    return cast(Proof, {**proof, **{name: proof.get(name, absent[name]) for name in absent}})


def partway_lines(proof: Mapping[str, Any]) -> list[int]:
    """The lines at which the program may stop after it has changed something."""
    return sorted({each["line"] for each in proof.get("stops", ()) if each["after_change"]})
