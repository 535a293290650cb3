"""A team at the review desk, in Chromium."""

from playwright.sync_api import expect

from tests.harness.sources import HELLO


def set_policy(page, service, **fields):
    service.sign_in_at(page, "ADMIN")
    page.goto(f"{service.url}/policies/new/")
    page.get_by_label("Name", exact=True).fill("Careful")
    page.locator("[name=approvals]").fill(str(fields.get("approvals", 1)))
    page.locator("[name=owner_barred]").set_checked(fields.get("owner_barred", False))
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("Saved")


def pending(service, source=HELLO, **fields):
    return service.until(service.submit(source, **fields), "pending")


def test_two_reviewers_meet_a_quorum_and_the_owner_is_barred(page, service):
    set_policy(page, service, approvals=2)
    request = pending(service)
    page.goto(request["url"])
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".tally")).to_contain_text("1 of 2")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    assert service.smtp.received == []

    service.sign_in_at(page, "REVIEWER")
    expect(page.locator(".requests > li")).to_have_count(1)
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator(".keys")).to_contain_text("approves", use_inner_text=True)
    page.wait_for_load_state()
    page.keyboard.press("a")
    page.keyboard.press("Enter")
    expect(page.locator("#state")).to_have_text("Succeeded")
    expect(page.locator("#receipt")).to_contain_text("admin and reviewer")

    service.sign_in_at(page, "ADMIN")  # who owns the demo's agent
    page.goto(f"{service.url}/policies/")
    page.get_by_role("link", name="Careful").click()
    page.locator("[name=owner_barred]").check()
    page.get_by_role("button", name="Save").click()
    page.goto(pending(service)["url"])
    expect(page.locator("#decide")).to_contain_text("You own this agent")
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    assert len(service.smtp.received) == 1


def test_a_question_and_then_a_revision(page, service):
    service.sign_in_at(page)
    expect(page.locator(".requests > li")).to_have_count(0)
    first = pending(service)
    page.get_by_role("link", name=first["id"]).click()  # it appears without a reload
    page.get_by_label("Comment").fill("Should this go to Bo?")
    page.get_by_role("button", name="Request info").click()
    expect(page.locator("#state")).to_have_text("Needs info")

    second = pending(service, HELLO.replace("jie@", "bo@"), parent=first["id"])
    page.get_by_role("link", name="a revision").click()
    expect(page.locator("#changes")).to_contain_text("Emails go only to")
    expect(page.locator("#changes ins").first).to_have_text("bo@example.com")
    expect(page.locator("#conversation")).to_contain_text("Should this go to Bo?")
    page.get_by_role("button", name="Approve").click()
    service.until(second["id"], "succeeded")
    assert [mail["To"] for _, mail in service.smtp.received] == ["bo@example.com"]


def test_a_request_expires_while_its_reviewer_types(page, start):
    service = start(CLAUZ3_REVIEW_SECONDS="6", CLAUZ3_SWEEP_SECONDS="1")
    service.sign_in_at(page)
    request = pending(service)
    page.goto(request["url"])
    page.get_by_label("Comment").fill("Looks fine to me")
    service.until(request["id"], "expired")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("already settled: expired")
    expect(page.get_by_text("Looks fine to me")).to_be_visible()
    assert "409" in page.complaints.pop() and service.outbox() == []


def test_deciding_needs_no_javascript(chromium, service):
    plain = chromium.new_context(java_script_enabled=False).new_page()
    service.sign_in_at(plain)
    request = pending(service)
    plain.reload()
    plain.get_by_role("link", name=request["id"]).click()
    plain.get_by_role("button", name="Approve").click()
    assert service.until(request["id"], "succeeded")["decisions"][0]["reviewer"] == "reviewer"
