"""The vocabulary that programs and trusted layers import."""

from clauz3.declare import Settings, ensures, guarantee, mock, requires, settings, trusted
from clauz3.errors import ToolError
from clauz3.paths import DirectoryPath, FilePath
from clauz3.permit import idempotency_key
from clauz3.rows import ColumnRef, Row
from clauz3.spec import ContractSpec, contract, effect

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
    "settings",
    "trusted",
]
