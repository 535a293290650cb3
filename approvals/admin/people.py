from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group, User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from approvals.errors import Invalid, Refusal
from approvals.people import changes, groups
from approvals.people.forms import refuse


@admin.register(User)
class PersonAdmin(admin.ModelAdmin[User]):
    """People are invited on the People page, and never deleted."""

    fields = ("username", "first_name", "email", "groups", "is_active", "last_login")
    readonly_fields = ("username", "last_login")
    list_display = ("username", "first_name", "email", "is_active", "last_login")
    list_filter = ("is_active", "groups")
    search_fields = ("username", "first_name", "email")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in ("is_active__exact", "groups__id__exact", "groups__isnull")

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **more: Any) -> Any:
        more |= {"widget": forms.CheckboxSelectMultiple, "help_text": "Roles and other groups."}
        return super().formfield_for_manytomany(db_field, request, **more)

    def changeform_view(self, request: HttpRequest, *args: Any, **options: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **options)
        except Refusal as refusal:
            self.message_user(request, f"Nothing was saved. {refusal}", messages.ERROR)
            return redirect(request.path)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        typed, by = form.cleaned_data, cast(User, request.user)
        names = [group.name for group in typed["groups"]]
        changes.take_turn()
        if "is_active" in form.changed_data:
            (changes.reactivate if typed["is_active"] else changes.deactivate)(obj, by)
        changes.update(obj, name=typed["first_name"], email=typed["email"], groups=names, by=by)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """The groups were saved with the person."""


class GroupForm(forms.ModelForm[Group]):
    def clean(self) -> None:
        try:
            changes.take_turn()
            if name := self.cleaned_data.get("name"):
                groups.check_name(name)
        except Invalid as refusal:
            refuse(self, refusal)


@admin.register(Group)
class GroupAdmin(admin.ModelAdmin[Group]):
    form = GroupForm
    fields = ("name",)
    actions = None  # deleting in bulk would go around `delete_model`

    def has_change_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Group | None = None) -> bool:
        return obj is None or groups.why_kept(obj) is None

    def save_model(self, request: HttpRequest, obj: Group, form: Any, change: bool) -> None:
        obj.pk = groups.create(obj.name, cast(User, request.user)).pk

    def delete_model(self, request: HttpRequest, obj: Group) -> None:
        groups.delete(obj, cast(User, request.user))
