from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods, require_safe

from approvals.governance.budgets import editing, usage
from approvals.models import Budget
from approvals.web.access import admins_write
from approvals.web.pages import versioned
from approvals.web.pages.budgets import chart, wording
from approvals.web.pages.budgets.forms import BudgetForm

_AGENTS_LISTED = 3  # for each budget in the index
_CHARTS_A_PAGE = 6


@require_safe
@admins_write
def index(request: HttpRequest) -> HttpResponse:
    budgets = list(Budget.objects.all())
    rows = [
        {
            "budget": budget,
            "problems": editing.problems(budget),
            "uses": list(uses.items())[:_AGENTS_LISTED],
            "more": max(0, len(uses) - _AGENTS_LISTED),
        }
        for budget, uses in zip(budgets, usage.current(budgets), strict=True)
    ]
    return render(request, "approvals/budgets/index.html", {"rows": rows})


@require_http_methods(["GET", "HEAD", "POST"])
@admins_write
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = None if pk is None else get_object_or_404(Budget, pk=pk)
    form = BudgetForm(request.POST if request.method == "POST" else None, saved=saved)
    if onward := versioned.save_if_valid(request, form, form.definition, editing.save):
        return onward
    context = _summary(saved, request.GET.get("page")) if saved else {}
    return versioned.show_editor(request, "approvals/budgets/edit.html", form, **context)


def _summary(budget: Budget, page_number: str | None) -> dict[str, Any]:
    page = Paginator(list(usage.history(budget).items()), _CHARTS_A_PAGE).get_page(page_number)
    charts = [chart.draw(agent, uses) for agent, uses in page]
    unit = wording.unit_of(budget.definition)
    return {"problems": editing.problems(budget), "page": page, "charts": charts, "unit": unit}


urlpatterns = versioned.routes(Budget, index, edit)
