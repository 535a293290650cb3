"""Who is calling, and whether they may. A view that names no permission admits nobody."""

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from approvals.base import roles
from approvals.models import Agent
from approvals.services.agents import oauth_tokens, tokens
from approvals.web import refusals

# A key of the ASGI scope, which no client can set: `/mcp` is making this request for its caller.
FOR_MCP = "clauz3.for_mcp"


class BearerAuthentication(authentication.BaseAuthentication):
    """Sets `request.auth` to the agent. An agent is never a `request.user`."""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, Agent] | None:
        match request.headers.get("Authorization", "").split():
            case [scheme, secret] if scheme.lower() == "bearer":
                try:
                    return AnonymousUser(), self._agent(request, secret)
                except tokens.BadToken as error:
                    request.META[refusals.REFUSED_AGENT] = error.agent
                    raise exceptions.AuthenticationFailed(str(error)) from error
            case []:
                return None
        raise exceptions.AuthenticationFailed("Send the header as `Authorization: Bearer TOKEN`.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"

    def is_for_mcp(self, request: Request) -> bool:
        return FOR_MCP in request.META.get("asgi.scope", ())

    def _agent(self, request: Request, secret: str) -> Agent:
        if settings.OAUTH and not secret.startswith(tokens.PREFIX):
            return oauth_tokens.authenticate(secret, self.is_for_mcp(request))
        return tokens.authenticate(secret)


def caller(request: Request) -> object:
    return request.auth or request.user


class Nobody(permissions.BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return False


class Agents(permissions.BasePermission):
    message = "Only an agent can do this, with its token."

    def has_permission(self, request: Request, view: object) -> bool:
        return isinstance(request.auth, Agent)


class Members(permissions.BasePermission):
    message = "Your account has no role yet. Ask an admin for one."

    def has_permission(self, request: Request, view: object) -> bool:
        return isinstance(request.auth, Agent) or bool(roles.roles_of(request.user))


class People(permissions.BasePermission):
    message = "Only a person with a role can do this."

    def has_permission(self, request: Request, view: object) -> bool:
        return bool(roles.roles_of(request.user))


class Deciders(permissions.BasePermission):
    message = "Only reviewers and admins can decide."

    def has_permission(self, request: Request, view: object) -> bool:
        return roles.may_decide(request.user)


class Admins(permissions.BasePermission):
    message = "Only admins can do this."

    def has_permission(self, request: Request, view: object) -> bool:
        return roles.is_admin(request.user)


class Auditors(permissions.BasePermission):
    message = "Only auditors and admins can read the audit log."

    def has_permission(self, request: Request, view: object) -> bool:
        return roles.may_audit(request.user)
