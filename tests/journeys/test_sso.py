"""Single sign-on in a browser, and a lock-out across a restart."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.harness import totp
from tests.harness.oidc import Provider

ANN = {"sub": "1001", "email": "Ann@example.com", "email_verified": True}


@pytest.fixture
def provider():
    server = Provider()
    yield server
    server.stop()


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def test_an_invited_person_gets_in_and_is_still_asked_for_their_code(start, provider, page):
    service = start(**provider.environment)
    service.sign_in_at(page, "ADMIN")
    page.goto(f"{service.url}/people/new/")
    page.get_by_label("Username").fill("ann")
    page.get_by_label("Email").fill("ann@example.com")
    press(page, "Invite")
    page.goto(page.locator("#link").inner_text())
    page.get_by_label("New password").fill("a long walk home")
    page.get_by_label("Again").fill("a long walk home")
    press(page, "Set password")

    def sign_on():
        page.context.clear_cookies()
        page.goto(f"{service.url}/accounts/")
        press(page, "Continue with Example ID", "link")

    provider.claims = ANN
    sign_on()
    expect(page.get_by_role("main")).to_contain_text("ann@example.com")
    press(page, "Turn on", "link")
    page.get_by_label("Password").fill("a long walk home")
    press(page, "Confirm")
    key = page.locator("#key").inner_text()
    page.get_by_label("Code", exact=True).fill(totp.code(key))
    press(page, "Turn on")
    expect(page.locator(".codes li")).to_have_count(10)

    # As Entra answers.
    provider.claims = {"sub": ANN["sub"], "email": ANN["email"]}
    provider.id_token_claims = {"xms_edov": True}
    sign_on()
    expect(page.get_by_role("heading", name="Enter your code")).to_be_visible()
    assert page.request.get(f"{service.url}/api/v1/requests").status == 401
    page.get_by_label("Code").fill(totp.code(key))
    press(page, "Continue")
    expect(page.get_by_role("heading", name="Your account")).to_be_visible()
    assert '\\"steps\\":[\\"sso\\",\\"totp\\"]' in service.sign_in("ADMIN").get("audit").text


def test_an_uninvited_identity_is_refused(start, provider, page):
    service, provider.claims = start(**provider.environment), ANN
    tab = page.context.browser.new_page()  # a refusal's status is noted on the console
    tab.goto(service.url)
    press(tab, "Continue with Example ID", "link")
    expect(tab.get_by_role("alert")).to_contain_text("Nobody here has the address Ann@example.com")
    assert tab.request.get(f"{service.url}/api/v1/requests").status == 401
    admin = service.sign_in("ADMIN")
    assert "uninvited" in admin.get("audit").text
    assert "example.com" not in admin.get(f"{service.url}/people/").text

    tab.goto(f"{service.url}/accounts/sso/callback/?code=made-up&state=made-up")
    expect(tab.get_by_role("alert")).to_contain_text("Try again")
    provider.stop()
    tab.goto(f"{service.url}/accounts/sso/")
    expect(tab.get_by_role("alert")).to_contain_text("could not be reached")


def test_a_lock_out_outlasts_a_restart(start):
    service = start()

    def attempt(password):
        with httpx.Client(base_url=service.url, trust_env=False, timeout=60) as client:
            token = client.get("/accounts/login/").cookies["csrftoken"]
            form = {"username": "reviewer", "password": password, "csrfmiddlewaretoken": token}
            return client.post("/accounts/login/", data=form).text

    for _ in range(5):
        assert "do not match" in attempt("wrong")
    service.process.stop()
    service.start()
    assert "Too many wrong attempts" in attempt(service.people["REVIEWER_PASSWORD"])
