"""Strict serializers, for the API's bodies and for the definitions that admins save."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from rest_framework import serializers


class Text(serializers.CharField):
    """Accepts only strings. DRF's CharField would convert a number to one."""

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Whole(serializers.IntegerField):
    """Accepts only numbers. DRF's IntegerField would convert a string to one."""

    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class Payload(serializers.Serializer[Any]):
    @classmethod
    def read(cls, data: Any) -> dict[str, Any]:
        if data is None:
            raise serializers.ValidationError({"non_field_errors": ["No data provided"]})
        return dict(cls._reader().run_validation(data))

    @classmethod
    @cache
    def _reader(cls) -> "Payload":
        """One for all, since it keeps nothing of what it reads, and is slow to construct."""
        return cls()


class Body(Payload):
    """Refuses unknown fields, so that a misspelt `inputs` is not silently left out."""

    def to_internal_value(self, data: Any) -> Any:
        for name in data if isinstance(data, dict) else ():
            if name not in self.fields:
                known = ", ".join(self.fields)
                raise serializers.ValidationError({name[:80]: f"Unknown field. Known: {known}."})
        return super().to_internal_value(data)


def by_field(detail: Any, *path: object) -> Iterator[tuple[str, str]]:
    """DRF's nested errors, each with a path such as `clauses.0.contract`."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from by_field(inner, *path, *([] if name == "non_field_errors" else [name]))
    else:
        texts = detail if isinstance(detail, list) else [detail]
        yield ".".join(map(str, path)) or "body", " ".join(map(str, texts))
