"""OAuth gives a client a token of an agent, for `/mcp` alone."""

import base64
import hashlib
import json
from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from allauth.idp.oidc.models import Client
from allauth.idp.oidc.models import Token as Secret
from django.contrib.auth.models import Group
from django.utils import timezone

from approvals.lifecycle import brakes
from approvals.models import Agent, AuditEvent, Token
from approvals.services.agents import tokens
from approvals.services.people import links
from approvals.web.api.access import FOR_MCP

CALLBACK, VERIFIER = "https://assistant.example/back", "v" * 50
CHALLENGE = base64.urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode()[:-1]
THROUGH_MCP = {"asgi.scope": {FOR_MCP: True}}


class Assistant:
    """An OAuth client, and the browser of the person who connects it."""

    def __init__(self, nobody, browser, resource):
        self.http, self.browser, self.resource = nobody, browser, resource

    def register(self, **more):
        metadata = {
            "client_name": "Assistant",
            "redirect_uris": [CALLBACK],
            "token_endpoint_auth_method": "none",
            "grant_types": ["authorization_code", "refresh_token"],
        }
        response = self.http.post("/oauth/register", metadata | more, "application/json")
        self.id = response.json().get("client_id")
        return response

    def ask(self, **more):
        asked = {
            **{"client_id": self.id, "redirect_uri": CALLBACK, "response_type": "code"},
            **{"code_challenge": CHALLENGE, "code_challenge_method": "S256", "state": "s"},
            "resource": self.resource,
        }
        return self.browser.get("/oauth/authorize", {k: v for k, v in (asked | more).items() if v})

    def consent(self, agent, action="grant"):
        form = {"request": self.ask().context["form"]["request"].value(), "scopes": "agent"}
        return self.browser.post("/oauth/authorize", form | {"agent": agent.pk, "action": action})

    def post(self, path="token", **form):
        return self.http.post(f"/oauth/{path}", {"client_id": self.id, **form})

    def redeem(self, consented, **more):
        form = {"code": back(consented)["code"], "redirect_uri": CALLBACK}
        form |= {"grant_type": "authorization_code", "code_verifier": VERIFIER}
        return self.post(**form | more)

    def connect(self, agent):
        self.secrets = self.redeem(self.consent(agent)).json()

    def refresh(self):
        return self.post(grant_type="refresh_token", refresh_token=self.secrets["refresh_token"])

    def use(self, path="/mcp", method="POST", **environ):
        bearer = {"Authorization": f"Bearer {self.secrets['access_token']}"}
        return self.http.generic(method, path, "{}", "application/json", headers=bearer, **environ)


def back(response):
    assert response["Location"].startswith(f"{CALLBACK}?")
    return dict(parse_qsl(urlsplit(response["Location"]).query))


@pytest.fixture
def assistant(settings, acting_as, owner):
    settings.OAUTH = True
    owner.groups.add(Group.objects.get_or_create(name="admin")[0])
    made = Assistant(acting_as(None), acting_as(owner), settings.MCP_URL)
    made.register()
    return made


def test_it_is_off_until_an_operator_turns_it_on(assistant, agent, settings):
    assistant.connect(agent)
    settings.OAUTH = False
    assert assistant.use().status_code == 401
    assert "resource_metadata" not in assistant.use()["WWW-Authenticate"]
    assert assistant.ask().status_code == assistant.refresh().status_code == 404
    assert assistant.http.get("/.well-known/oauth-authorization-server").status_code == 404


def test_a_caller_with_no_token_is_led_to_the_provider(assistant, settings):
    refused = assistant.http.post("/mcp")
    assert refused.status_code == 401 and "error=" not in refused["WWW-Authenticate"]
    where = refused["WWW-Authenticate"].split('resource_metadata="')[1].partition('"')[0]
    found = assistant.http.get(where).json()
    assert (found["resource"], found["authorization_servers"]) == (
        settings.MCP_URL,
        [settings.PUBLIC_URL],
    )
    assert assistant.browser.post("/mcp").status_code == 401  # a person's session is no token


def test_the_token_is_the_agents_and_can_decide_nothing(assistant, agent, proved):
    assistant.connect(agent)
    request = f"/api/v1/requests/{proved().id}"
    assert assistant.use().status_code == 204
    assert assistant.use(request, "GET", **THROUGH_MCP).status_code == 200
    assert assistant.use(f"{request}/decision", **THROUGH_MCP).status_code == 403
    assert assistant.use("/api/v1/rules", "GET", **THROUGH_MCP).status_code == 403
    assert assistant.use("/", "GET").status_code == 302


def test_it_is_only_for_its_own_audience(assistant, agent, settings):
    elsewhere = "https://elsewhere.example/mcp"
    assert "Tokens are issued only for" in assistant.ask(resource=elsewhere).text
    refused = assistant.redeem(assistant.consent(agent), resource=elsewhere)
    assert (refused.status_code, refused.json()["error"]) == (400, "invalid_target")
    assistant.connect(agent)
    assert "another address" in assistant.use("/api/v1/requests", "GET").json()["detail"]
    settings.MCP_URL = elsewhere
    assert 'error="invalid_token"' in assistant.use()["WWW-Authenticate"]


def test_it_is_listed_audited_and_revoked_with_the_others(assistant, agent):
    assistant.connect(agent)
    assistant.secrets = assistant.refresh().json()
    token = Token.objects.get()
    assert token.expires_at > timezone.now() + timedelta(days=29)
    assert "Assistant at assistant.example" in assistant.browser.get(agent.get_absolute_url()).text
    issued = AuditEvent.objects.get(kind="token.issued")
    assert issued.actor == "person:otto" and json.loads(issued.content)["client"] == token.client

    assistant.browser.post(f"/tokens/{token.pk}/", {"to": "rotated"})
    assert (Token.objects.count(), assistant.use().status_code) == (1, 204)
    assistant.browser.post(f"/tokens/{token.pk}/", {"to": "revoked"})
    assert (assistant.use().status_code, assistant.refresh().json()["error"]) == (
        401,
        "invalid_grant",
    )


def test_a_client_can_give_its_token_up(assistant, agent):
    assistant.connect(agent)
    assistant.post("revoke", token=assistant.secrets["access_token"])
    assert tokens.live().exists()  # it can still refresh
    assistant.post("revoke", token=assistant.secrets["refresh_token"])
    assert AuditEvent.objects.get(kind="token.revoked").actor == "agent:mailer"


@pytest.mark.parametrize("ending", ["suspended", "new owner", "new password", "an hour"])
def test_what_else_ends_it(assistant, agent, admin, owner, ending):
    assistant.connect(agent)
    tokens.save_agent(agent, by=admin)
    assert assistant.use().status_code == 204
    match ending:
        case "suspended":
            brakes.suspend(agent, admin)
        case "new owner":
            agent.owner = admin
            tokens.save_agent(agent, by=admin)
        case "new password":
            owner.set_password("another")
            owner.save()
        case "an hour":
            Secret.objects.filter(type="at").update(expires_at=timezone.now())
    assert assistant.use().status_code == 401


def test_a_new_password_revokes_that_persons_clients_and_no_other_token(
    assistant, agent, owner, admin
):
    assistant.connect(agent)
    plain, _ = tokens.issue(agent, by=owner)
    links.set_password(admin, "another", how="change")
    assert tokens.live().count() == 2
    links.set_password(owner, "another", how="change")
    assert list(tokens.live()) == [plain]
    assert AuditEvent.objects.get(kind="token.revoked").actor == "person:otto"


def test_only_a_persons_own_agent_can_be_chosen(assistant, agent, reviewer, settings):
    refused = assistant.consent(Agent.objects.create(name="theirs", owner=reviewer))
    assert refused.status_code == 200 and "valid choice" in refused.text
    denied = back(assistant.consent(agent, "cancel"))
    assert denied == {"error": "access_denied", "state": "s", "iss": settings.PUBLIC_URL}
    assert not Token.objects.exists()


def test_a_code_needs_its_verifier_and_works_once(assistant, agent):
    consented = assistant.consent(agent)
    assert assistant.redeem(consented, code_verifier="w" * 50).status_code == 400
    assert assistant.redeem(consented).status_code == 200
    assert assistant.redeem(consented).status_code == 400


@pytest.mark.parametrize(
    "change",
    [{"code_challenge": None}, {"response_type": "token"}, {"redirect_uri": "http://a.b/"}],
)
def test_no_other_flow_is_offered(assistant, change):
    assert assistant.ask(**change).status_code == 400


def test_a_client_gets_nothing_without_a_person(assistant, agent):
    kinds = ["client_credentials", "authorization_code"]
    registered = assistant.register(
        grant_types=kinds, token_endpoint_auth_method="client_secret_post"
    )
    secret = registered.json()["client_secret"]
    assert assistant.post(grant_type="client_credentials", client_secret=secret).status_code == 400
    assert "Connect a client" in assistant.ask(prompt="none").text
    assert assistant.redeem(assistant.consent(agent), client_secret=secret).status_code == 200


@pytest.mark.parametrize(
    "metadata",
    [
        *({"redirect_uris": [each]} for each in ("http://a.example/", "javascript:alert(1)")),
        *({"redirect_uris": [each]} for each in ("https://a.example\\@b.example/", "https://[")),
        *({"logo_uri": each} for each in ("x" * 5_000, "\0", "\ud800", float("nan"))),
    ],
    ids=ascii,
)
def test_a_registration_that_is_unsafe_or_cannot_be_stored_is_refused(assistant, metadata):
    assert assistant.register(**metadata).json()["error"] == "invalid_client_metadata"


@pytest.mark.parametrize("path", ["token", "revoke"])
@pytest.mark.parametrize("field", ["client_id", "refresh_token", "token", "resource"])
@pytest.mark.parametrize("value", ["\0", "https://[", "é" * 300], ids=ascii)
def test_odd_text_is_no_server_error(assistant, path, field, value):
    assert assistant.post(path, **{"grant_type": "refresh_token", field: value}).status_code < 500
    assert assistant.ask(**{field: value}).status_code < 500


def test_clients_that_hold_nothing_are_forgotten(assistant, agent):
    assistant.connect(agent)
    used = assistant.id
    assistant.register()
    Client.objects.update(created_at=timezone.now() - timedelta(days=31))
    assistant.register()
    assert set(Client.objects.values_list("pk", flat=True)) == {used, assistant.id}


def test_a_client_on_a_listed_host_need_not_register(assistant, agent, settings, monkeypatch):
    def document(url):
        return {"client_id": url, "redirect_uris": [CALLBACK]}

    monkeypatch.setattr("allauth.idp.oidc.internal.cimd.fetch_metadata", document)
    settings.IDP_OIDC_CIMD_ENABLED = True
    settings.IDP_OIDC_CIMD_ALLOWED_HOSTS = ["assistant.example"]
    assistant.id = "https://elsewhere.example/client.json"
    assert "cannot be connected" in assistant.ask().text
    assistant.id = "https://assistant.example/client.json"
    assistant.connect(agent)
    assert assistant.use().status_code == 204
