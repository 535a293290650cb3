"""Adapts django-allauth: there is no sign-up, and sign-ins go in the audit log."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from allauth.core import ratelimit
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib.auth.models import User
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from approvals.base import health
from approvals.base.audit import log
from approvals.services.people import events, links
from approvals.web.accounts.backend import named

LOCKED_OUT = "too_many_login_attempts"


class Adapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "That name and password do not match.",
        LOCKED_OUT: f"Too many wrong attempts. Try again in {settings.LOCKOUT_MINUTES} minutes.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def is_safe_url(self, url: str) -> bool:
        return url_has_allowed_host_and_scheme(url, self.request.get_host())

    def add_message(self, request: HttpRequest, level: int, *args: Any, **options: Any) -> None:
        """Suppress allauth's messages, since our views show their own."""

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        # allauth's key includes the Host header, which an attacker could vary to reset the count.
        return _attempts_key(credentials["username"])

    def pre_authenticate(self, request: HttpRequest, **credentials: str) -> None:
        try:
            super().pre_authenticate(request, **credentials)
        except ValidationError:
            record_lock_out(request, named(credentials["username"]), "password")
            raise

    def authentication_failed(self, request: HttpRequest, **credentials: str) -> None:
        record_failure(request, named(credentials["username"]), "password")

    @transaction.atomic
    def login(self, request: HttpRequest, user: User) -> None:
        if not links.lock_if_active(user):  # they may have been deactivated during sign-in
            request.session.flush()
            raise ImmediateHttpResponse(redirect("login"))
        super().login(request, user)
        request.session.save()  # save now, so that a concurrent deactivation finds and ends it
        links.revoke(user)
        steps = [_step(each) for each in get_authentication_records(request, user)]
        events.record("signed_in", user, user, steps=steps, address=_address(request))

    def set_password(self, user: User, password: str) -> None:
        links.set_password(user, password, how="change")


@transaction.atomic
def record_failure(request: HttpRequest, person: User | None, step: str, **more: object) -> None:
    """An unknown username is not logged, since it is often a password typed in the wrong box."""
    subject = events.subject(person) if person else "service"
    log.record("person.sign_in_failed", None, subject, step=step, address=_address(request), **more)


@transaction.atomic
def record_lock_out(request: HttpRequest, person: User | None, step: str) -> None:
    """Log each lock-out only once, so that repeated attempts cannot fill the log."""
    health.write_beat("web")  # Django's cache hides an outage, which allauth takes for a lock-out.
    subject, address = events.subject(person) if person else "service", _address(request)
    key = f"locked-out:{step}:{person.pk if person else address}"
    if cache.add(key, True, settings.LOCKOUT_MINUTES * 60):
        log.record("person.locked_out", None, subject, step=step, address=address)


def lift_lock_out(request: HttpRequest, person: User) -> None:
    ratelimit.clear(request, action="login_failed", key=_attempts_key(person.username))
    cache.delete(f"locked-out:password:{person.pk}")


def _attempts_key(username: str) -> str:
    return f"password:{username.lower()}"


def _address(request: HttpRequest) -> str:
    return str(Adapter().get_client_ip(request))


def _step(record: dict[str, str]) -> str:
    return "sso" if record["method"] == "socialaccount" else record.get("type", record["method"])
