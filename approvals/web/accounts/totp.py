"""Two-step sign-in. Changes are logged here, as allauth's signals come only after the commit."""

from typing import Any

from allauth.core import context
from allauth.mfa.base import forms as code_forms
from allauth.mfa.base import views as base
from allauth.mfa.recovery_codes import views as recovery
from allauth.mfa.totp import views as totp
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from approvals.services.people import events
from approvals.web.access import person
from approvals.web.accounts import signin
from approvals.web.accounts.views import relabel
from approvals.web.repeats import shown_once

_CODES = "approvals/account/codes.html"


class CodeForm(code_forms.AuthenticateForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        relabel(self, code="Code")
        self.fields["code"].widget.attrs["autofocus"] = True

    def clean_code(self) -> Any:
        try:
            return super().clean_code()
        except ValidationError as error:
            locked_out = error.code == signin.LOCKED_OUT
            record = signin.record_lock_out if locked_out else signin.record_failure
            record(context.request, self.user, "totp")
            raise


class AskForCode(base.AuthenticateView):
    form_class = CodeForm
    template_name = "approvals/account/code.html"

    def post(self, request: HttpRequest) -> Any:
        # allauth treats a form with no code as a security key's, and we support no such keys.
        return super().post(request) if "code" in request.POST else redirect(request.path)


class Recorded:
    request: HttpRequest
    event: str
    done: str

    @transaction.atomic
    def form_valid(self, form: Form) -> Any:
        response = super().form_valid(form)  # type: ignore[misc]
        events.record(self.event, person(self.request), person(self.request))
        messages.success(self.request, self.done)
        return response


class ShowsCodes(Recorded):
    def form_valid(self, form: Form) -> Any:
        """The codes are the answer itself. After a redirect, a second click could lose them."""
        super().form_valid(form)
        codes = recovery.ViewRecoveryCodesView(template_name=_CODES)
        codes.setup(self.request)
        return shown_once(codes.get(self.request).render())


class TurnOn(ShowsCodes, totp.ActivateTOTPView):
    template_name = "approvals/account/totp_on.html"
    event, done = "totp_on", "Two-step sign-in is on."

    def get_form(self, form_class: Any = None) -> Form:
        form: Form = super().get_form(form_class)
        relabel(form, code="Code")
        return form


class TurnOff(Recorded, totp.DeactivateTOTPView):
    template_name = "approvals/account/totp_off.html"
    event, done = "totp_off", "Two-step sign-in is off."


class RenewCodes(ShowsCodes, recovery.GenerateRecoveryCodesView):
    template_name = "approvals/account/codes_new.html"
    event, done = "recovery_codes_renewed", "Your old recovery codes no longer work."


ask_for_code = AskForCode.as_view()
turn_on = never_cache(TurnOn.as_view())
turn_off = TurnOff.as_view()
renew_codes = RenewCodes.as_view()
show_codes = recovery.ViewRecoveryCodesView.as_view(template_name=_CODES)
