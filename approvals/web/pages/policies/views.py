from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_safe

from approvals.base import roles
from approvals.governance.policies import editing
from approvals.models import Policy
from approvals.web.access import admins_write
from approvals.web.pages import versioned
from approvals.web.pages.policies.forms import PolicyForm


@require_safe
@admins_write
def index(request: HttpRequest) -> HttpResponse:
    deciders = roles.deciders()
    rows = [(each, editing.warnings(each, deciders)) for each in Policy.objects.all()]
    return render(request, "approvals/policies/index.html", {"rows": rows})


@require_http_methods(["GET", "HEAD", "POST"])
@admins_write
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = None if pk is None else get_object_or_404(Policy, pk=pk)
    form = PolicyForm(request.POST if request.method == "POST" else None, saved=saved)
    if onward := versioned.save_if_valid(request, form, form.definition, editing.save):
        return onward
    warnings = editing.warnings(saved) if saved else []
    return versioned.show_editor(request, "approvals/policies/edit.html", form, warnings=warnings)


urlpatterns = versioned.routes(Policy, index, edit)
