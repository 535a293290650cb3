import hashlib
from typing import Any

from django import forms
from django.contrib.auth.models import Group, User

from approvals.base.roles import Role
from approvals.services.people import changes

_ROLES = {
    Role.REVIEWER.value: "Reviewer: decides requests",
    Role.ADMIN.value: "Admin: decides, and manages people, agents and rules",
    Role.AUDITOR.value: "Auditor: reads everything, and changes nothing",
}


class PersonForm(forms.Form):
    username = forms.CharField(max_length=150, help_text="The audit log uses it, so it is final.")
    name = forms.CharField(max_length=150, required=False, label="Full name")
    email = forms.EmailField(
        max_length=254, required=False, help_text="For notifications and single sign-on."
    )
    roles = forms.MultipleChoiceField(
        choices=_ROLES, required=False, widget=forms.CheckboxSelectMultiple
    )
    groups = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="A policy that names a group asks the reviewers and admins in it.",
    )
    seen = forms.CharField(required=False, widget=forms.HiddenInput)  # detects a stale form

    def __init__(self, data: Any, person: User | None = None) -> None:
        super().__init__(data, initial={"roles": [Role.REVIEWER.value]})
        others = Group.objects.exclude(name__in=Role).order_by("name")
        choices = [(each.name, each.name) for each in others]
        self.fields["groups"].choices = choices  # type: ignore[attr-defined]
        if person:
            del self.fields["username"]
            saved = changes.details(person)
            self.initial = saved | {"roles": saved["groups"], "seen": fingerprint(person)}

    def details(self) -> dict[str, Any]:
        data = self.cleaned_data
        groups = data["roles"] + data["groups"]
        return {"name": data["name"], "email": data["email"], "groups": groups}


class GroupForm(forms.Form):
    name = forms.CharField(max_length=150, label="New group")


def fingerprint(person: User) -> str:
    return hashlib.sha256(ascii(changes.details(person)).encode()).hexdigest()
