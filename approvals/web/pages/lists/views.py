from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_safe

from approvals.base.errors import Refusal
from approvals.governance import versions
from approvals.governance.lists import editing
from approvals.governance.rules import named_lists
from approvals.models import NamedList, Rule
from approvals.web.access import admins_write, person
from approvals.web.pages import versioned
from approvals.web.pages.lists.forms import ListForm


@require_safe
@admins_write
def index(request: HttpRequest) -> HttpResponse:
    uses = [(rule, named_lists.names_in(rule)) for rule in Rule.objects.all()]
    lists = [
        (named, [rule for rule, names in uses if named.name in names])
        for named in NamedList.objects.defer("entries")
    ]
    return render(request, "approvals/lists/index.html", {"lists": lists})


@require_http_methods(["GET", "HEAD", "POST"])
@admins_write
def edit(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    saved = None if pk is None else get_object_or_404(NamedList, pk=pk)
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form, sheet, preview = ListForm(*posted, saved=saved), None, None
    try:
        # Even with no name yet, read the file: a browser would not send it again.
        if form.is_bound and form.errors.keys() <= {"name", "expires_at"}:
            sheet = form.read()
        if sheet and sheet.entries is not None:
            preview = form.preview(sheet.entries)
        if preview and not form.errors:
            if request.POST.get("save") == preview.digest:
                common, by = form.common(), person(request)
                named = editing.save(common, preview.entries, by, replacing=form.replacing)
                return versioned.after_saving(request, named)
            editing.check(form.common(), preview.entries)
    except Refusal as refusal:
        form.refuse(refusal)
    return versioned.show_editor(
        request,
        "approvals/lists/editor.html",
        form,
        sheet=sheet,
        preview=preview,
        changed_since="save" in request.POST and not form.errors,
    )


@require_safe
@admins_write
def old_version(request: HttpRequest, pk: int, version: int) -> HttpResponse:
    saved = get_object_or_404(NamedList.objects.defer("entries"), pk=pk)
    history = versions.history(NamedList, saved.name).exclude(definition=None)
    context = {"saved": saved, "revision": get_object_or_404(history, version=version)}
    return render(request, "approvals/lists/version.html", context)


urlpatterns = [
    *versioned.routes(NamedList, index, edit),
    path("lists/<int:pk>/versions/<int:version>/", old_version, name="list-version"),
]
