import re
from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from approvals.web.characters import visible
from clauz3._types import wire

BULK_OF_REQUEST = ("program", "inputs", "proof", "ruling", "search_text")


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    bulky: tuple[str, ...] = ()  # fields that are read only if they are shown, so not for a list

    class Media:
        css = {"all": ["approvals/text.css"]}  # noqa: RUF012 (Django's own shape)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer(*self.bulky)

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **more: Any) -> Any:
        """The admin writes `_` as `_5F`, and would read the `_22` of a pasted id as a quote."""
        return super().change_view(request, re.sub("_(?!5F)", "_5F", object_id), *args, **more)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def untrusted(field: str) -> Callable[[Any, Any], str]:
    """A field that an agent can influence, shown as the pages would show it."""

    @admin.display(description=field)
    def show(model_admin: Any, record: Any) -> str:
        value = getattr(record, field)
        text = value if isinstance(value, str) else wire.dumps(value)
        return format_html('<span class="prose">{}</span>', visible(text))

    return show
