"""The main job in Chromium, on Postgres, Redis, real workers and an SMTP server."""

import re

import pytest
from playwright.sync_api import expect

from records import keys, receipts
from tests.harness.service import HELLO, ROOT


@pytest.fixture(autouse=True)
def signed_in(page, service):
    service.sign_in_at(page)


def open_from_inbox(page, service, request_id):
    page.goto(service.url)
    expect(page.locator(".requests > li")).to_contain_text("1 email to 1 address")
    page.get_by_role("link", name=request_id).click()


def test_approve(page, service):
    agent, request_id = service.run(HELLO)
    open_from_inbox(page, service, request_id)
    expect(page.locator("#guarantees .sentence")).to_have_text(
        [
            'Emails go only to "jie@example.com".',
            "Sends at most 1 email.",
            "No address is emailed twice with exactly the same spelling.",
        ]
    )
    expect(page.locator("#tools")).to_contain_text("Email is really sent")
    expect(page.get_by_text("def main")).to_be_hidden()
    assert service.smtp.received == []

    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#state")).to_have_text("Succeeded")
    expect(page.locator("#run")).to_contain_text("Hello from clauz3")
    [(recipients, mail)] = service.smtp.received
    assert (recipients, mail.get_content().strip()) == (["jie@example.com"], "Hello from clauz3")

    assert agent.wait() == 0
    printed = re.search(r"Receipt rcp_\w+, signed:\n(\S+)", agent.output)[1]
    published = keys.from_jwks(service.agent.get("keys").json())
    assert receipts.Receipt.verify(printed, published).sub == request_id


def test_reject_on_a_phone(page, service):
    page.set_viewport_size({"width": 375, "height": 700})
    agent, request_id = service.run(HELLO, "--intent", "x" * 500)
    open_from_inbox(page, service, request_id)
    page.locator("#source summary").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.get_by_label("Comment").fill("Jie is on leave.")
    page.get_by_role("button", name="Reject").click()

    expect(page.locator("#state")).to_have_text("Rejected")
    assert agent.wait() == 1
    assert "rejected: Jie is on leave." in agent.output
    assert service.smtp.received == []


def test_request_info(page, service):
    agent, request_id = service.run(HELLO)
    open_from_inbox(page, service, request_id)
    page.get_by_label("Comment").fill("Who asked for this?")
    page.get_by_role("button", name="Request info").click()
    expect(page.locator("#state")).to_have_text("Needs info")

    agent.wait_for(f"clauz3 reply {request_id}")
    assert "reviewer asks: Who asked for this?" in agent.output
    assert service.cli("reply", request_id, "<b>Jie</b> did.").wait() == 0

    open_from_inbox(page, service, request_id)
    expect(page.locator("#conversation")).to_contain_text("<b>Jie</b> did.")
    page.get_by_role("button", name="Approve").click()
    assert (agent.wait(), len(service.smtp.received)) == (0, 1)


def test_a_double_click_issues_one_token_and_a_reload_shows_it(page, service):
    service.sign_in_at(page, "ADMIN")
    page.goto(f"{service.url}/agents/1/")
    before = page.get_by_role("button", name="Revoke").count()
    page.locator("form.issue").evaluate(  # The browser gives up on the first answer.
        "form => { form.submit(); setTimeout(() => form.submit(), 5); }"
    )
    expect(page.locator(".secret")).to_be_visible()
    secret = page.locator(".secret").inner_text()
    page.reload()
    expect(page.locator(".secret")).to_have_text(secret)
    page.get_by_role("link", name="I have copied it").click()
    expect(page.get_by_role("button", name="Revoke")).to_have_count(before + 1)


def test_a_pause_shows_on_a_page_that_is_being_typed_in_and_in_the_terminal(page, service):
    agent, request_id = service.run(HELLO)
    page.goto(f"{service.url}/requests/{request_id}/")
    page.get_by_label("Comment").fill("Fine by me")
    admin = service.sign_in("ADMIN")
    admin.post(f"{service.url}/pause/", data={"to": "paused"})
    expect(page.locator("#paused")).to_be_visible()
    expect(page.get_by_label("Comment")).to_have_value("Fine by me")
    page.get_by_role("button", name="Approve").click()
    agent.wait_for("paused all runs")
    admin.post(f"{service.url}/pause/", data={"to": "running"})
    expect(page.locator("#state")).to_have_text("Succeeded")
    expect(page.locator("#paused")).to_have_count(0)


def test_a_reviewer_who_is_typing_is_told_of_a_change(page, service):
    page.goto(service.until(request_id := service.submit(HELLO.read_text()), "pending")["url"])
    page.get_by_label("Comment").fill("Half a thought")
    expect(page.locator("#changed")).to_be_hidden()
    service.agent.post(f"requests/{request_id}/cancel", json={}).raise_for_status()
    expect(page.locator("#changed")).to_contain_text("Its state is: Cancelled")
    expect(page.get_by_label("Comment")).to_have_value("Half a thought")


def test_a_guarantee_about_the_order_of_calls_is_not_folded(page, service):
    tidying = service.submit((ROOT / "examples/tidy_folder.py").read_text())
    page.goto(service.until(tidying, "pending")["url"])
    expect(page.get_by_text("No file is deleted unless it was first copied")).to_be_visible()
