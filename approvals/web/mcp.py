"""Who may use `/mcp`, and where a client that may not can get a token.

`clauz3cli.hosted` speaks the protocol. It first shows each request to the view here, and goes on
only if the answer is 204.
"""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, JsonResponse
from django.urls import path, reverse
from django.views.decorators.http import require_safe
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.web.api import access


class _Bearer(access.BearerAuthentication):
    def is_for_mcp(self, request: Request) -> bool:
        return True

    def authenticate_header(self, request: Request) -> str:
        details = ['error="invalid_token"'] * ("Authorization" in request.headers)
        if settings.OAUTH:
            details += [f'resource_metadata="{_url("mcp-resource")}"', 'scope="agent"']
        return "Bearer " + ", ".join(['realm="clauz3"', *details])


@extend_schema(exclude=True)
class Admission(APIView):
    authentication_classes = (_Bearer,)
    permission_classes = (access.Agents,)

    def perform_authentication(self, request: Request) -> None:
        if request.headers.get("Origin", settings.PUBLIC_URL) != settings.PUBLIC_URL:
            raise PermissionDenied("A page of another site may not use this address.")
        super().perform_authentication(request)

    def post(self, request: Request) -> Response:
        return Response(status=204)


@require_safe
@login_not_required
def resource_metadata(request: HttpRequest) -> JsonResponse:
    """RFC 9728."""
    return _if_oauth_is_on(
        resource=settings.MCP_URL,
        resource_name="clauz3",
        authorization_servers=[settings.PUBLIC_URL],
        bearer_methods_supported=["header"],
    )


@require_safe
@login_not_required
def server_metadata(request: HttpRequest) -> JsonResponse:
    """RFC 8414. allauth's own document offers flows that we leave out."""
    return _if_oauth_is_on(
        issuer=settings.PUBLIC_URL,
        authorization_endpoint=_url("oauth-authorize"),
        token_endpoint=_url("oauth-token"),
        registration_endpoint=_url("oauth-register"),
        revocation_endpoint=_url("oauth-revoke"),
        response_types_supported=["code"],
        grant_types_supported=["authorization_code", "refresh_token"],
        code_challenge_methods_supported=["S256"],
        token_endpoint_auth_methods_supported=["none", "client_secret_basic", "client_secret_post"],
        client_id_metadata_document_supported=settings.IDP_OIDC_CIMD_ENABLED,
        authorization_response_iss_parameter_supported=True,
    )


def _if_oauth_is_on(**document: object) -> JsonResponse:
    if not settings.OAUTH:
        raise Http404
    return JsonResponse(document | {"scopes_supported": settings.IDP_OIDC_SCOPE_CHOICES})


def _url(name: str) -> str:
    return settings.PUBLIC_URL + reverse(name)


urlpatterns = [
    path("mcp", Admission.as_view(), name="mcp"),
    path(".well-known/oauth-protected-resource/mcp", resource_metadata, name="mcp-resource"),
    path(".well-known/oauth-authorization-server", server_metadata),
]
