from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_safe

from approvals.models import Agent, Reversibility, Route
from approvals.services.gateway import editing
from approvals.web.access import admins_write
from approvals.web.pages import versioned


class RouteForm(versioned.VersionedForm):
    upstream = forms.CharField(help_text="An action's path is added to this URL.")
    scope = forms.CharField(help_text="Give it to agents on their own pages.")
    reversibility = forms.ChoiceField(
        choices=Reversibility.choices,
        initial=Reversibility.IRREVERSIBLE,
        help_text="Only an irreversible action waits for approval.",
    )
    audit = forms.BooleanField(label="Flag what it forwards as AUDIT", required=False)
    signed = forms.BooleanField(
        label="Sign what it forwards",
        required=False,
        help_text="The upstream can then refuse any call that did not come through this service.",
    )
    headers = forms.CharField(
        label="More headers to forward", required=False, help_text="Names, with spaces between."
    )

    def __init__(self, *args: Any, saved: Route | None) -> None:
        super().__init__(*args, saved=saved)
        self.initial["headers"] = " ".join(saved.headers) if saved else ""

    def definition(self) -> dict[str, Any]:
        typed = {name: self.cleaned_data[name] for name in Route.DEFINED_BY}
        return self.common() | typed | {"headers": typed["headers"].replace(",", " ").split()}


@require_safe
@admins_write
def index(request: HttpRequest) -> HttpResponse:
    agents = Agent.objects.all()
    rows = [(each, [a for a in agents if each.scope in a.scopes]) for each in Route.objects.all()]
    return render(
        request, "approvals/routes/index.html", {"rows": rows, "url": settings.PUBLIC_URL}
    )


@require_http_methods(["GET", "HEAD", "POST"])
@admins_write
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = None if pk is None else get_object_or_404(Route, pk=pk)
    form = RouteForm(request.POST if request.method == "POST" else None, saved=saved)
    if onward := versioned.save_if_valid(request, form, form.definition, editing.save):
        return onward
    return versioned.show_editor(request, "approvals/routes/edit.html", form)


urlpatterns = versioned.routes(Route, index, edit)
