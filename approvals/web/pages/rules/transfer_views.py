"""Download the rules, and import a file of them after a preview."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import path
from django.views.decorators.http import require_http_methods, require_safe

from approvals.base.errors import Invalid, Refusal
from approvals.governance import uploads
from approvals.governance.rules import resolving, transfer
from approvals.web.access import admins_only, admins_write, person


class ImportForm(forms.Form):
    file = forms.FileField(
        required=False,
        help_text="An export of this service, or a ClauZ3 policy. It replaces the text below.",
    )
    text = forms.CharField(
        label="Or paste its text",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 10, "spellcheck": "false", "class": "entries"}),
    )


@require_safe
@admins_write
def export_rules(request: HttpRequest) -> HttpResponse:
    download = {"Content-Disposition": 'attachment; filename="rules.json"'}
    return HttpResponse(transfer.export(), content_type="application/json", headers=download)


@require_http_methods(["GET", "HEAD", "POST"])
@admins_only
def import_rules(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    plan, problems, warning = None, {}, None
    if form.is_valid():
        text, file = form.cleaned_data["text"], form.cleaned_data["file"]
        try:
            text, warning = uploads.text_of(file, "JSON") if file else (uploads.checked(text), None)
            form.data = {"text": text}
            if not text.strip():
                raise uploads.Unreadable("Choose a file, or paste its text.")
            plan = transfer.plan(text)
            if previewed := request.POST.get("apply"):
                count = len(transfer.apply(text, person(request), previewed=previewed).changes)
                messages.success(request, f"Imported {count} rule{pluralize(count)}.")
                return redirect("rules")
        except Invalid as error:
            problems = error.problems
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    changes = plan.changes if plan else []
    context = {
        "form": form,
        "plan": plan,
        "changes": list(zip(changes, resolving.read(each.rule for each in changes), strict=True)),
        "problems": problems,
        "warning": warning,
    }
    status = 400 if problems or form.errors else 200
    return render(request, "approvals/transfer/import.html", context, status=status)


urlpatterns = [
    path("rules/export/", export_rules, name="export-rules"),
    path("rules/import/", import_rules, name="import-rules"),
]
