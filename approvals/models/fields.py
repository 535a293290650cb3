from typing import Any

from django.db import models

from clauz3._types import wire


class ExactJSONField(models.Field[Any, Any]):
    """JSON kept as ASCII text.

    Postgres's jsonb reorders keys, rewrites numbers, and refuses NUL and lone surrogates, any of
    which a program may produce. What is hashed must come back as it went in.
    """

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else wire.dumps(value)

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> Any:
        return None if value is None else wire.loads(value)

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)  # dumpdata writes it as JSON, as for a JSONField
