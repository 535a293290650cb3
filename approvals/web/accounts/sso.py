"""Single sign-on. The provider says who someone is; only an admin here can let them in."""

import logging
from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from approvals.base.errors import Forbidden
from approvals.services.people import changes, events
from approvals.web.accounts.signin import record_failure

logger = logging.getLogger(__name__)


@never_cache
@require_GET
def start(request: HttpRequest) -> HttpResponse:
    """This is a GET, because our CSP's `form-action` stops a form redirecting to another site."""
    if not settings.OIDC_ISSUER:
        raise Http404
    if request.user.is_authenticated:
        return redirect("inbox")
    provider = get_adapter().get_provider(request, settings.OIDC_ISSUER)
    try:
        # Avoid allauth's view, which would accept a scope or `process=connect` from the URL.
        response: HttpResponse = provider.redirect(request, "login", get_next_redirect_url(request))
    except (OSError, KeyError) as error:
        return _failed(request, error)
    return response


@never_cache
@require_GET
def callback(request: HttpRequest, provider_id: str) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    # Imported here, so that a service without single sign-on does not load its HTTP client.
    from allauth.socialaccount.providers.openid_connect import views

    response: HttpResponse = views.callback(request, provider_id)
    return response


class Adapter(DefaultSocialAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return False

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """Match the identity to a person. allauth then asks for their TOTP code, if any."""
        answers = sociallogin.account.extra_data
        id_token = answers.get("id_token", {})
        userinfo = answers.get("userinfo") or id_token
        claims = claims_of(id_token, userinfo)
        try:
            if id_token.get("sub") != userinfo["sub"]:
                raise Forbidden("mismatch", "Your provider's answers do not name the same person.")
            sociallogin.account = identify(claims)
        except Forbidden as refusal:
            email = ascii(claims.get("email"))[1:-1][:254]
            record_failure(request, None, "sso", reason=refusal.code, email=email)
            raise ImmediateHttpResponse(_refused(request, str(refusal), 403)) from None
        sociallogin.user = sociallogin.account.user

    def on_authentication_error(self, request: HttpRequest, provider: Any, **more: Any) -> None:
        cause = more["exception"] or request.GET.get("error", "the sign-in is out of date")
        raise ImmediateHttpResponse(_failed(request, cause))


def claims_of(id_token: dict[str, Any], userinfo: dict[str, Any]) -> dict[str, Any]:
    """Either may hold the address, or vouch for it. Neither vouches for one that it lacks."""
    if userinfo.get("email") is None:
        return id_token
    is_same = _folded(str(id_token.get("email"))) == _folded(str(userinfo["email"]))
    return id_token | userinfo if is_same else userinfo


@transaction.atomic
def identify(claims: dict[str, Any]) -> Any:
    """Return the account that links this identity to a person. The first sign-in creates it.

    The address must match every time, and so must the identity: a provider may let people edit
    their address, or give an old one to someone new.
    """
    email, uid = claims.get("email"), str(claims["sub"])
    verified = claims.get("email_verified", claims.get("xms_edov"))  # Entra has only the second
    if not isinstance(email, str) or verified not in (True, "true"):
        raise Forbidden("unverified", "Your provider has not verified your email address.")
    changes.lock_people()
    # Compare in Python, folding only ASCII: a database may treat a dotless i as an i.
    active = User.objects.filter(is_active=True).exclude(email="")
    people = [each for each in active if _folded(each.email) == _folded(email)]
    if len(people) != 1:
        raise Forbidden("uninvited", f"Nobody here has the address {email}. Ask to be invited.")
    (person,) = people
    known = SocialAccount.objects.filter(provider=settings.OIDC_ISSUER)
    if linked := known.filter(user=person, uid=uid).first():
        return linked
    if known.filter(user=person).exists() or known.filter(uid=uid).exists():
        advice = "This identity or its address is linked to another. Ask an admin to unlink it."
        raise Forbidden("other-identity", advice)
    linked = SocialAccount.objects.create(user=person, provider=settings.OIDC_ISSUER, uid=uid)
    events.record("identity_linked", person, person, issuer=settings.OIDC_ISSUER, sub=uid)
    return linked


def _folded(email: str) -> bytes:
    return email.encode(errors="replace").lower()


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("Single sign-on failed: %r", cause)
    reason = "It was cancelled, took too long, or the provider could not be reached. Try again."
    return _refused(request, reason, 401)


def _refused(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    context = {"title": "Single sign-on did not let you in", "reason": reason}
    return render(request, "approvals/account/refused.html", context, status=status)
