"""examples/chase_overdue.py is previewed in Chromium, at a phone's width, and approved exactly."""

import psycopg
from playwright.sync_api import expect

from tests.harness.screens import look
from tests.journeys.test_chase_overdue import BAD_ADDRESS, EXAMPLES, TABLES

ONE_MORE_DOLLAR = """
    UPDATE invoices SET amount = amount + 1 WHERE id = (
        SELECT min(id) FROM invoices WHERE email = %s AND status = 'open' AND amount IS NOT NULL
        AND due_date < current_date - 40
    )
"""


def test_exactly_the_previewed_mails_are_sent_or_none(start, page, postgres_url):
    with psycopg.connect(postgres_url) as database:
        database.execute((EXAMPLES / "invoices.sql").read_text())
    service = start(stack=True, CLAUZ3_DB_URL=postgres_url, CLAUZ3_DB_TABLES=TABLES)
    service.sign_in_at(page)
    page.set_viewport_size({"width": 375, "height": 700})

    def previewed():
        request_id = service.submit((EXAMPLES / "chase_overdue.py").read_text())
        page.goto(service.until(request_id, "pending")["url"])
        look(page, "preview-offered")
        page.locator("#comment").fill("As shown")
        page.get_by_role("button", name="Preview", exact=True).click()
        expect(page.locator("#preview-summary")).to_contain_text("emails")
        expect(page.locator("#comment")).to_have_value("As shown")
        calls = service.sign_in().get(f"requests/{request_id}/preview").json()["calls"]
        mails = [each["arguments"] for each in calls if each["tool"] == "email.send_email"]
        assert len(mails) > 300 and service.smtp.received == []
        return request_id, {each["addr"]: each["msg"] for each in mails}

    request_id, mails = previewed()
    summary = [f"{len(mails) - 1} emails to {len(mails) - 1} addresses", "1 file written"]
    expect(page.locator("#preview-summary li")).to_have_text(summary)
    expect(page.locator("#preview-refused")).to_contain_text(BAD_ADDRESS)
    look(page, "preview-done")
    last = list(mails)[-1]
    page.get_by_label("Search the changes").fill(f"email {last} dear")
    page.get_by_label("Search the changes").press("Enter")
    expect(page.locator("#preview .letter")).to_have_text(mails[last])
    look(page, "preview-searched")

    with psycopg.connect(postgres_url) as database:
        assert database.execute(ONE_MORE_DOLLAR, [last]).rowcount == 1
    page.get_by_role("button", name="Approve exactly this").click()
    expect(page.locator("#preview-difference")).to_contain_text(last)
    expect(page.locator("#preview-difference ins")).to_have_count(2)  # the amount, and the total
    look(page, "preview-changed")
    assert service.until(request_id, "failed")["run"]["calls"] == []
    assert service.smtp.received == [] and not list(service.data.glob("files/reports/*"))

    request_id, mails = previewed()
    page.get_by_role("button", name="Approve exactly this").click()
    service.until(request_id, "succeeded")
    del mails[BAD_ADDRESS]
    sent = [(to, mail.get_content().splitlines()) for [to], mail in service.smtp.received]
    assert sent == [(to, text.splitlines()) for to, text in mails.items()]
    expect(page.locator("#state")).to_have_text("Succeeded")
    expect(page.locator("#preview")).to_contain_text("Exactly this was approved")
