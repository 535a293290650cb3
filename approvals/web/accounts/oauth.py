"""OAuth for MCP clients: allauth's provider, held to the one flow that the MCP spec describes."""

import json
from functools import wraps
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from allauth.idp.oidc import views
from allauth.idp.oidc.adapter import DefaultOIDCAdapter
from allauth.idp.oidc.forms import AuthorizationForm
from allauth.idp.oidc.models import Client
from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.http.response import HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from approvals.base import strict_json
from approvals.base.errors import Refusal
from approvals.models import Agent
from approvals.services.agents import oauth_tokens
from approvals.web import errors
from approvals.web.access import View, person, role_required

_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_MOST_METADATA = 4_000  # characters of JSON, since anyone may register
_UNSAFE = "A redirect address must be https, or else http on the client's own machine."
# As on every page, but with no `form-action`: a browser holds the redirect to the client to it.
_CONSENT_POLICY = "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"


class Adapter(DefaultOIDCAdapter):
    def validate_client_registration(
        self, *, client: Client, client_metadata: dict[str, Any], **kwargs: Any
    ) -> None:
        text = json.dumps(client_metadata)
        if len(text) > _MOST_METADATA:
            raise ValidationError(f"It can have at most {_MOST_METADATA:,} characters.")
        try:
            strict_json.read_object(text.encode(), "It")
        except Refusal as refusal:
            raise ValidationError(str(refusal)) from None
        if not all(map(_destination, client.get_redirect_uris())):
            raise ValidationError(_UNSAFE)


class ConsentForm(AuthorizationForm):
    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, user=user, **kwargs)
        self.fields["scopes"].widget = forms.MultipleHiddenInput()  # there is just one
        self.fields["agent"] = forms.ModelChoiceField(
            Agent.objects.filter(owner=user, suspended_at=None),
            label="It acts as",
            widget=forms.RadioSelect,
            error_messages={"required": "Choose one of your agents."},
        )


class Consent(views.AuthorizationView):
    form_class = ConsentForm
    template_name = "approvals/account/connect.html"

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        asked = request.GET
        if not _destination(asked.get("redirect_uri", "")):
            return errors.respond(request, 400, _UNSAFE)
        if asked.get("response_type") != "code" or "code_challenge" not in asked:
            return errors.respond(request, 400, "The client must ask for a code, and use PKCE.")
        if why := _wrong_resource(asked):
            return errors.respond(request, 400, why)
        response: HttpResponseBase = super().get(request, *args, **kwargs)
        return response

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        destination = _destination(self._request_info["redirect_uri"])
        more = {"destination": destination, "is_local": destination in _LOOPBACK}
        return dict(super().get_context_data(**kwargs)) | more

    @transaction.atomic
    def form_valid(self, form: ConsentForm) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        # The last, since the client's own address may have a `code` too.
        if codes := parse_qs(urlsplit(response.get("Location", "")).query).get("code"):
            context = self.get_context_data(form=form)
            client = f"{context['client'].name or 'A client'} at {context['destination']}"
            oauth_tokens.grant(codes[-1], form.cleaned_data["agent"], client, person(self.request))
        return response


def _if_on(view: View[...]) -> View[...]:
    @wraps(view)
    def checked(request: HttpRequest, /) -> HttpResponseBase:
        if not settings.OAUTH:
            raise Http404
        return view(request)

    return never_cache(checked)


@_if_on
@require_http_methods(["GET", "POST"])
@role_required
def authorize(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and not request.POST.get("request"):
        return errors.respond(request, 400, "Start again from the client that you are connecting.")
    response: HttpResponse = Consent.as_view()(request)
    response["Content-Security-Policy"] = _CONSENT_POLICY
    if response.status_code == 302:  # RFC 9207, so that the client knows who answered
        response["Location"] += "&" + urlencode({"iss": settings.PUBLIC_URL})
    return response


@_if_on
@require_POST
def register(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = views.client_registration(request)
    if response.status_code == 201:
        oauth_tokens.forget_the_unused()
    return response


@_if_on
@require_POST
@transaction.atomic
def token(request: HttpRequest) -> HttpResponse:
    if request.POST.get("grant_type") not in ("authorization_code", "refresh_token"):
        return _refused("unsupported_grant_type", "Give a code or a refresh token.")
    if why := _wrong_resource(request.POST):
        return _refused("invalid_target", why)
    response: HttpResponse = views.token(request)
    if response.status_code == 200:
        issued = json.loads(response.content)
        if not oauth_tokens.extend(issued.get("refresh_token") or issued["access_token"]):
            transaction.set_rollback(True)
            return _refused("invalid_grant", "This connection was revoked, or has expired.")
    return response


@_if_on
@require_POST
@transaction.atomic
def revoke(request: HttpRequest) -> HttpResponse:
    grant_id = oauth_tokens.id_of(request.POST.get("token", ""))
    response: HttpResponse = views.revoke(request)
    if grant_id and response.status_code == 200:
        oauth_tokens.end_if_spent(grant_id)
    return response


def _refused(error: str, why: str) -> JsonResponse:
    return JsonResponse({"error": error, "error_description": why}, status=400)


def _wrong_resource(asked: QueryDict) -> str:
    """A client of an earlier MCP spec names none, and means ours."""
    is_ours = all(map(oauth_tokens.is_ours, asked.getlist("resource")))
    return "" if is_ours else f"Tokens are issued only for {settings.MCP_URL}."


def _destination(redirect_uri: str) -> str:
    """The host that gets the code, or "" if it could be read on its way there."""
    try:
        parts = urlsplit(redirect_uri)
    except ValueError:
        return ""
    is_safe = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)
    # A browser reads a backslash as a slash, and so could find another host than we do.
    is_plain = parts.netloc.isascii() and not {"@", "\\"} & set(parts.netloc)
    return (parts.hostname or "")[:253] if is_safe and is_plain else ""
