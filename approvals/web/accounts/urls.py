"""The allauth routes that we use. Its sign-up, reset and email pages are left out."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.module_loading import import_string
from django.views.decorators.csrf import csrf_exempt

from approvals.web.access import View


def _lazy(name: str) -> View[...]:
    """Import the view on first use. Workers load these routes only to build links."""

    def view(request: HttpRequest, /, **arguments: Any) -> HttpResponse:
        response: HttpResponse = import_string(f"approvals.web.accounts.{name}")(
            request, **arguments
        )
        return response

    return view


def _public(name: str) -> View[...]:
    return login_not_required(_lazy(name))


def _named(route: str, view: View[...], *names: str) -> list[URLPattern]:
    """Register one route under several names: ours, and those that allauth redirects to."""
    return [path(route, view, name=name) for name in names]


urlpatterns = [
    *_named("accounts/login/", _public("views.sign_in"), "login", "account_login"),
    path("accounts/login/code/", _public("totp.ask_for_code"), name="mfa_authenticate"),
    path("accounts/logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("accounts/welcome/<slug:secret>/", _public("views.welcome"), name="welcome"),
    path("accounts/sso/", _public("sso.start"), name="sso"),
    path(
        "accounts/sso/callback/",
        _public("sso.callback"),
        {"provider_id": settings.OIDC_ISSUER},
        name="openid_connect_callback",
    ),
    *_named("accounts/", _lazy("views.show"), "account", "mfa_index", "account_set_password"),
    path("accounts/password/", _lazy("views.change_password"), name="account_change_password"),
    path("accounts/confirm/", _lazy("views.confirm"), name="account_reauthenticate"),
    path("accounts/totp/on/", _lazy("totp.turn_on"), name="mfa_activate_totp"),
    path("accounts/totp/off/", _lazy("totp.turn_off"), name="mfa_deactivate_totp"),
    path("accounts/codes/", _lazy("totp.show_codes"), name="mfa_view_recovery_codes"),
    path("accounts/codes/new/", _lazy("totp.renew_codes"), name="mfa_generate_recovery_codes"),
    path("oauth/authorize", _lazy("oauth.authorize"), name="oauth-authorize"),
    path("oauth/register", csrf_exempt(_public("oauth.register")), name="oauth-register"),
    path("oauth/token", csrf_exempt(_public("oauth.token")), name="oauth-token"),
    path("oauth/revoke", csrf_exempt(_public("oauth.revoke")), name="oauth-revoke"),
]
