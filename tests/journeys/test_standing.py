"""One approval of examples/remind.py, given in Chromium at a phone's width, serves three nights."""

import json

from playwright.sync_api import expect

from tests.harness import screens
from tests.harness.service import ROOT
from tests.harness.sources import REMIND

FILE = ROOT / "examples" / "remind.py"
NIGHTS = {"ann@example.com": "lock up", "bo@example.com": "call Zoë", "cy@example.com": "vote"}


def look(page, name):
    for width in 1280, 375:
        page.set_viewport_size({"width": width, "height": 700})
        screens.look(page, f"standing-{name}-{width}")


def test_three_nights_on_one_approval_and_none_after_it_is_revoked(service, page):
    terms = "--standing", "30", "--runs-per-day", "4"
    asking, grant = service.run(FILE, *terms, "--intent", "The evening reminder, for Zoë")
    service.sign_in_at(page)
    look(page, "inbox")
    page.get_by_role("link", name=grant).click()
    expect(page.locator("#tools")).to_contain_text("Up to 5 emails")
    expect(page.locator("#together")).to_contain_text("Up to 600 emails")
    expect(page.locator("#influence")).to_contain_text("Goes into the address")
    look(page, "asked")
    page.get_by_role("button", name="Approve for 30 days").click()
    assert asking.wait() == 0 and "Nothing was run" in asking.output

    for address, task in NIGHTS.items():
        inputs = {"people": [address, "stranger@elsewhere.org"], "task": task}
        night = service.cli("run", FILE, "--inputs", json.dumps(inputs))
        assert night.wait() == 0 and f"the standing approval {grant}" in night.output
    sent = {to: mail.get_content().strip() for [to], mail in service.smtp.received}
    assert sent == {to: f"Please remember to {task}." for to, task in NIGHTS.items()}
    expect(page.locator("#terms .state-succeeded")).to_have_count(3)
    look(page, "stands")

    service.until(service.submit(REMIND.replace("{task}.", "{task}!"), inputs=inputs), "pending")

    page.get_by_role("link", name="Standing", exact=True).click()
    expect(page.locator(".requests")).to_contain_text("3 today, of the 4 allowed")
    look(page, "list")
    page.get_by_role("link", name=grant).click()
    page.get_by_role("button", name="Revoke").click()
    expect(page.locator("#state")).to_have_text("Cancelled")
    page.goto(service.until(service.submit(REMIND, inputs=inputs), "pending")["url"])
    expect(page.locator(".notice:visible")).to_contain_text("it was revoked")
    look(page, "fourth")
    assert len(service.smtp.received) == 3
