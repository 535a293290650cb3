"""Row classes, for a layer that makes or inspects them itself, as `db` does."""

from clauz3._types.rows import FIELD_TYPES, ColumnRef, Row, is_schema

__all__ = ["FIELD_TYPES", "ColumnRef", "Row", "is_schema"]
