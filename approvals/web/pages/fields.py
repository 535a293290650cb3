"""How form fields look and read on our pages."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, cast

from django import forms
from django.forms.renderers import TemplatesSetting
from django.utils import timezone
from django.utils.formats import date_format

from approvals.base.errors import Invalid, Refusal


class Renderer(TemplatesSetting):
    field_template_name = "approvals/forms/field.html"


class FutureTime(forms.DateTimeField):
    """A browser sends a time with no zone, so this names the service's, and the time there now."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
    saved: datetime | None = None  # which stays as it is, even once it has passed

    def get_bound_field(self, form: forms.BaseForm, field_name: str) -> forms.BoundField:
        bound = super().get_bound_field(form, field_name)
        bound.label = f"{self.label} ({timezone.get_current_timezone_name()} time)"
        bound.help_text = f"It is now {_written(timezone.now())}. {self.help_text}"
        return bound

    def clean(self, value: Any) -> datetime | None:
        typed: datetime | None = super().clean(value)
        if self.saved and typed == self.saved.replace(second=0, microsecond=0):
            return self.saved
        if typed and typed <= timezone.now():
            raise forms.ValidationError(f"{_written(typed)} has already passed.")
        return typed


def _written(moment: datetime) -> str:
    return date_format(timezone.localtime(moment), "j M Y, H:i T")


def offer(field: forms.Field, choices: dict[str, str], chosen: Iterable[str]) -> None:
    """Set a field's choices. A chosen one that no longer exists stays, so saving cannot drop it."""
    gone = {name: f"{name} (gone)" for name in chosen if name not in choices}
    cast(forms.ChoiceField, field).choices = list((choices | gone).items())


def refuse(form: forms.BaseForm, refusal: Refusal) -> None:
    """Show each problem beside its field, or else at the top of the form."""
    problems = refusal.problems if isinstance(refusal, Invalid) else {"": str(refusal)}
    for field, problem in problems.items():
        form.add_error(field if field in form.fields else None, problem)
