"""What the pages for rules, lists and budgets share. Admins change them, and auditors may look."""

from collections.abc import Callable
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from approvals.base.errors import Refusal
from approvals.governance import dependents, versions
from approvals.models import Versioned
from approvals.web.access import View, admins_write, person
from approvals.web.pages.fields import FutureTime, refuse


class VersionedForm(forms.Form):
    """The base of the editors' forms. Validation is left to the JSON definition's serializer."""

    name = forms.CharField(max_length=100, help_text="Receipts know it by this, so it is final.")
    expires_at = FutureTime(
        label="Expires",
        required=False,
        help_text="Leave empty to keep it until it is switched off.",
    )
    version = forms.IntegerField(required=False, widget=forms.HiddenInput)  # detects a stale form

    def __init__(self, *args: Any, saved: Versioned | None, **options: Any) -> None:
        super().__init__(*args, **options)
        self.saved = saved
        if saved:
            stored = {"expires_at": saved.expires_at, "version": saved.version}
            self.initial = saved.definition | stored | dict(self.initial)
            self.fields["name"].disabled = True
            cast(FutureTime, self.fields["expires_at"]).saved = saved.expires_at

    def common(self) -> dict[str, Any]:
        """The part of a definition that all kinds have."""
        typed = {name: self.cleaned_data[name] for name in ("name", "expires_at")}
        return typed | {"enabled": self.saved.enabled if self.saved else True}

    @property
    def replacing(self) -> int | None:
        return (self.cleaned_data["version"] or 0) if self.saved else None

    def refuse(self, refusal: Refusal) -> None:
        refuse(self, refusal)


def show_editor(
    request: HttpRequest, template: str, form: VersionedForm, **context: Any
) -> HttpResponse:
    saved = form.saved
    history = saved and versions.history(type(saved), saved.name).select_related("author")[:50]
    context = {"form": form, "saved": saved, "history": history, **context}
    context["dependents"] = dependents.of(saved) if saved else []
    return render(request, template, context, status=400 if form.errors else 200)


def after_saving(request: HttpRequest, thing: Versioned) -> HttpResponse:
    messages.success(request, f'Saved the {thing.KIND} "{thing.name}" as version {thing.version}.')
    return redirect(getattr(request, "admin_index", thing.get_absolute_url()))


def save_if_valid(
    request: HttpRequest,
    form: VersionedForm,
    definition: Callable[[], dict[str, Any]],
    save: Callable[..., Versioned],
) -> HttpResponse | None:
    """Save and return a redirect. If refused, return None and leave the errors on the form."""
    if form.is_valid():
        try:
            thing = save(definition(), person(request), replacing=form.replacing)
            return after_saving(request, thing)
        except Refusal as refusal:
            form.refuse(refusal)
    return None


def routes(kind: type[Versioned], index: View[...], edit: View[...]) -> list[URLPattern]:
    """The URLs for one kind. `edit` gets a `pk`, except when it is making a new one."""
    folder = str(kind._meta.verbose_name_plural)

    @require_POST
    @admins_write
    def change(request: HttpRequest, pk: int) -> HttpResponse:
        thing = get_object_or_404(kind, pk=pk)
        try:
            if request.POST.get("version") != str(thing.version):
                raise versions.stale(kind, thing.name)
            if request.POST.get("to") == "deleted":
                versions.delete(thing, person(request))
                messages.success(request, f'Deleted the {kind.KIND} "{thing.name}".')
                return redirect(folder)
            versions.switch(thing, person(request), on=request.POST.get("to") == "on")
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect(thing.get_absolute_url())

    return [
        path(f"{folder}/", index, name=folder),
        path(f"{folder}/new/", edit, name=f"new-{kind.KIND}"),
        path(f"{folder}/<int:pk>/", edit, name=kind.KIND),
        path(f"{folder}/<int:pk>/status/", change, name=f"{kind.KIND}-status"),
    ]
