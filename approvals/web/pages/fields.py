"""How form fields look and read on our pages."""

from collections.abc import Iterable
from typing import cast

from django import forms
from django.forms.renderers import TemplatesSetting

from approvals.base.errors import Invalid, Refusal


class Renderer(TemplatesSetting):
    field_template_name = "approvals/forms/field.html"


def offer(field: forms.Field, choices: dict[str, str], chosen: Iterable[str]) -> None:
    """Set a field's choices. A chosen one that no longer exists stays, so saving cannot drop it."""
    gone = {name: f"{name} (gone)" for name in chosen if name not in choices}
    cast(forms.ChoiceField, field).choices = list((choices | gone).items())


def refuse(form: forms.BaseForm, refusal: Refusal) -> None:
    """Show each problem beside its field, or else at the top of the form."""
    problems = refusal.problems if isinstance(refusal, Invalid) else {"": str(refusal)}
    for field, problem in problems.items():
        form.add_error(field if field in form.fields else None, problem)
