"""An admin decides a routine case once, in Chromium, on Postgres, Redis and real workers."""

from playwright.sync_api import expect

from tests.harness.sources import program

TO_ANN = 'send_email("ann@example.com", "Lunch?")'


def test_a_phonebook_rule(page, service):
    earlier = service.submit(program(TO_ANN))
    service.decide(earlier, "reject", "Not today.")
    service.sign_in_at(page, "ADMIN")

    page.get_by_role("link", name="Lists").click()
    page.get_by_role("link", name="New list").click()
    page.get_by_label("Name", exact=True).fill("phonebook")
    page.locator("textarea").fill("ann@example.com\nbo@example.com")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Save").click()

    page.get_by_role("link", name="Rules", exact=True).click()
    page.get_by_role("link", name="New rule").click()
    page.get_by_label("Name", exact=True).fill("Mail to my phonebook")
    page.get_by_label("email.send_email").check()
    page.get_by_label("Add a clause").select_option(label="Emails go only to …")
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_label("Or a named list").select_option("phonebook")
    page.get_by_label("It may approve what cannot be undone").check()
    page.get_by_role("button", name="Try it").click()
    expect(page.get_by_role("alert")).to_contain_text("1 request that a person rejected")
    page.get_by_role("link", name="Back to the draft").click()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#draft")).to_contain_text("Nothing limits how often it does")
    page.get_by_role("button", name="Save anyway").click()
    expect(page.locator("#reading")).to_contain_text('only to entries of the list "phonebook"')

    done = service.until(service.submit(program(TO_ANN)), "succeeded")
    assert (done["decisions"], done["receipt"]["approved_by"]["kind"]) == ([], "rule")
    for extra, missed in [
        ('send_email("eve@example.com", "Lunch?")', "not proved"),
        ('withdraw("checking", 5)', "It can call bank.withdraw"),
    ]:
        page.goto(service.until(service.submit(program(TO_ANN, extra)), "pending")["url"])
        expect(page.locator("#ruling")).to_contain_text(missed)
    assert [recipients for recipients, _ in service.smtp.received] == [["ann@example.com"]]
