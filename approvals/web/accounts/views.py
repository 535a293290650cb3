"""A person's own pages, for signing in and passwords: allauth's views with our templates."""

from typing import Any

from allauth.account import forms as account_forms
from allauth.account import views
from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.forms import SetPasswordForm
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_safe

from approvals.services.people import changes, links
from approvals.web.access import person
from approvals.web.accounts import signin

PASSWORD_ADVICE = "At least 8 characters, and not a common password."


def relabel(form: Form, **labels: str) -> None:
    for name, label in labels.items():
        form.fields[name].label, form.fields[name].help_text = label, ""
        form.fields[name].widget.attrs.pop("placeholder", None)


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        first, second = self.fields.values()
        first.help_text, second.label, second.help_text = PASSWORD_ADVICE, "Again", ""


class SignInForm(account_forms.LoginForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        relabel(self, login="Username", password="Password")
        self.fields["login"].widget.attrs |= {"autofocus": True, "autocapitalize": "none"}

    def add_prefix(self, field_name: str) -> str:
        return "username" if field_name == "login" else field_name


class SignIn(views.LoginView):
    form_class = SignInForm
    template_name = "approvals/account/sign_in.html"

    def get_context_data(self, **context: Any) -> Any:
        sso = settings.OIDC_ISSUER and settings.OIDC_NAME
        return super().get_context_data(**context) | {"sso": sso}


class Confirm(views.ReauthenticateView):
    template_name = "approvals/account/confirm.html"

    def get_form(self, form_class: Any = None) -> Form:
        form: Form = super().get_form(form_class)
        relabel(form, password="Password")
        return form


class ChangePassword(views.PasswordChangeView):
    template_name = "approvals/account/password.html"
    success_url = reverse_lazy("account")

    def get_form(self, form_class: Any = None) -> Form:
        form: Form = super().get_form(form_class)
        relabel(form, oldpassword="Current password", password1="New password", password2="Again")
        form.fields["password1"].help_text = PASSWORD_ADVICE
        return form

    def form_valid(self, form: Form) -> Any:
        messages.success(self.request, "Changed your password, and signed you out elsewhere.")
        return super().form_valid(form)


@require_safe
def show(request: HttpRequest) -> HttpResponse:
    me = person(request)
    factors = {each.type: each for each in Authenticator.objects.filter(user=me)}
    codes = factors.get(Authenticator.Type.RECOVERY_CODES)
    context = {
        "groups": changes.details(me)["groups"],
        "totp": Authenticator.Type.TOTP in factors,
        "codes_left": len(codes.wrap().get_unused_codes()) if codes else 0,
    }
    return render(request, "approvals/account/index.html", context)


@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def welcome(request: HttpRequest, secret: str) -> HttpResponse:
    """Set a password from a link. This does not sign the person in, so it cannot bypass TOTP."""
    if holder := links.holder(secret):
        form = NewPasswordForm(holder, request.POST if request.method == "POST" else None)
        if not form.is_valid():
            context = {"form": form, "sso": settings.OIDC_ISSUER and settings.OIDC_NAME}
            status = 400 if form.errors else 200
            return render(request, "approvals/account/welcome.html", context, status=status)
        if links.redeem(secret, form.cleaned_data["new_password1"]):
            signin.lift_lock_out(request, holder)
            messages.success(request, f"Your password is set. Sign in as {holder}.")
            return redirect("login")
    gone = {
        "title": "This link no longer works",
        "reason": "It was used, replaced or has expired. Ask an admin for a new one.",
    }
    return render(request, "approvals/account/refused.html", gone, status=410)


sign_in, confirm, change_password = SignIn.as_view(), Confirm.as_view(), ChangePassword.as_view()
