"""The vocabulary that programs and trusted layers import."""

from clauz3._declarations.decorators import (
    Settings,
    ensures,
    mock,
    requires,
    settings,
    shown,
    trusted,
)
from clauz3._declarations.errors import ToolError
from clauz3._declarations.permit import idempotency_key
from clauz3._declarations.run_warnings import run_warnings
from clauz3._types.rows import ColumnRef, Row
from clauz3.paths import DirectoryPath, FilePath
from clauz3.spec import ContractSpec, contract, effect, guarantee

__all__ = [
    "ColumnRef",
    "ContractSpec",
    "DirectoryPath",
    "FilePath",
    "Row",
    "Settings",
    "ToolError",
    "contract",
    "effect",
    "ensures",
    "guarantee",
    "idempotency_key",
    "mock",
    "requires",
    "run_warnings",
    "settings",
    "shown",
    "trusted",
]
