"""Every page, in Chromium: axe-core finds nothing serious, and it fits a phone.

Set SCREENSHOTS to a folder to keep a picture of each.
"""

import os
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve
from playwright.sync_api import expect

from tests.harness import totp
from tests.harness.sources import HELLO, PAYS_THE_CARD, REMIND, STOPS_PARTWAY, TWO_EMAILS, program

AXE = Axe().axe_script
VIOLATIONS = "options => axe.run(options).then(results => results.violations)"
PHONE, DESK = {"width": 375, "height": 700}, {"width": 1100, "height": 800}
NOT_OUR_PAGES = ("/admin/", "/api/", "/rules/export/", "/audit/csv/", "/accounts/totp/")
RULE = {
    "name": "Small withdrawals",
    "action": "approve",
    "tools": ["bank.withdraw"],
    "clauses": [{"contract": "bank.max_spend", "args": [5]}],
    "irreversible_ok": True,
}


def faults(page, name):
    page.set_viewport_size(PHONE)
    width = page.evaluate("document.documentElement.scrollWidth")
    found = [f"{name} is {width} px wide"] if width > PHONE["width"] else []
    links = page.locator(".top nav a").evaluate_all(
        "all => all.map(a => a.offsetLeft + a.offsetWidth)"
    )
    found += [f"{name} has a menu item off the screen"] * (max(links, default=0) > PHONE["width"])
    page.evaluate(AXE)
    for scheme, only in ("light", {}), ("dark", {"runOnly": "color-contrast"}):
        page.emulate_media(color_scheme=scheme)
        violations = page.evaluate(VIOLATIONS, {"resultTypes": ["violations"], **only})
        found += [
            f"{name}, {scheme}: {each['id']} at {each['nodes'][0]['html'][:200]}"
            for each in violations
            if each["impact"] in ("serious", "critical")
        ]
    if folder := os.environ.get("SCREENSHOTS"):
        stem = Path(folder, re.sub(r"\W+", "-", name))
        page.screenshot(path=f"{stem}-phone.png", full_page=True)
        page.emulate_media(color_scheme="light")
        page.set_viewport_size(DESK)
        page.screenshot(path=f"{stem}-desk.png", full_page=True)
    return found


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button).first.click()


def create(page, url, name, **fields):
    page.goto(url)
    page.get_by_label("Name", exact=True).fill(name)
    for field, value in fields.items():
        if field == "tools":
            page.locator(f"[name=tools][value='{value}']").check()
        else:
            page.locator(f"[name={field}]").fill(value)


def requests_of_each_kind(service):
    withdraws = program('withdraw("checking", 5)', "print('paid')")
    with_inputs = program("send_email(to, 'Hello')", parameters="to: str")
    first = service.submit(TWO_EMAILS, intent="The weekly round.")
    service.decide(first, "request_info", "Why two?")
    made = {
        "pending": service.submit(HELLO, intent="Say hello to Jie, who joins on Monday."),
        "revised": service.submit(with_inputs, inputs={"to": "bo@example.com"}, parent=first),
        "superseded": first,
        "unproved": service.submit(PAYS_THE_CARD),
        "succeeded": service.submit(withdraws),
        "bounded": service.submit(STOPS_PARTWAY),
        "standing": service.submit(REMIND, standing={"days": 7, "runs_per_day": 1}),
    }
    service.decide(made["standing"])
    states = {"revised": "pending", "bounded": "pending"}
    return {
        f"request {kind}": service.until(pk, states.get(kind, kind))["url"]
        for kind, pk in made.items()
    }


def kind_of(url):
    parts = urlsplit(url)
    return " ".join([resolve(parts.path).url_name, *parse_qs(parts.query).get("tab", [])])


@pytest.fixture(autouse=True)
def admin_with_a_rule(page, service):
    service.sign_in("ADMIN").post("rules", json=RULE).raise_for_status()
    service.sign_in_at(page, "ADMIN")


def test_each_page_that_a_link_leads_to(page, service):
    create(page, f"{service.url}/lists/new/", "phonebook", text="ann@example.com")
    press(page, "Preview")
    found = faults(page, "list preview")
    press(page, "Save")
    create(page, f"{service.url}/budgets/new/", "Withdrawals", tools="bank.withdraw", cap="20")
    page.get_by_label("The number of calls").check()
    press(page, "Save")
    create(page, f"{service.url}/routes/new/", "accounts", upstream="https://a.example", scope="a")
    press(page, "Save")
    create(page, f"{service.url}/policies/new/", "Mail", tools="email.send_email")
    press(page, "Save")

    queue = {**requests_of_each_kind(service), "examples": f"{service.url}/examples/"}
    seen = {"request"}
    while queue:
        name, url = queue.popitem()
        seen.add(name)
        assert page.goto(url).ok, url
        for link in page.locator("a[href]").evaluate_all("all => all.map(a => a.href)"):
            if not urlsplit(link).path.startswith(NOT_OUR_PAGES) and kind_of(link) not in seen:
                queue[kind_of(link)] = link
        found += faults(page, name)
    assert seen >= {"inbox history", "rule", "list", "budget", "policy", "agent", "route", "audit"}
    assert "list-version" in seen
    assert found == []


def test_each_page_that_only_a_form_leads_to(page, service):
    service.until(service.submit(HELLO), "pending")
    page.goto(f"{service.url}/rules/")
    page.get_by_role("link", name=RULE["name"]).click()
    press(page, "Try it")
    expect(page.get_by_role("progressbar")).to_have_count(0)
    found = faults(page, "trial")

    page.goto(f"{service.url}/agents/1/")
    press(page, "Issue")
    found += faults(page, "token")

    page.goto(f"{service.url}/accounts/totp/on/")
    found += faults(page, "confirm")
    page.get_by_label("Password").fill(service.people["ADMIN_PASSWORD"])
    press(page, "Confirm")
    found += faults(page, "totp")
    page.get_by_label("Code", exact=True).fill(totp.code(page.locator("#key").inner_text()))
    press(page, "Turn on")
    found += faults(page, "recovery codes")

    page.goto(f"{service.url}/people/new/")
    page.get_by_label("Username").fill("newcomer")
    press(page, "Invite")
    link = page.locator("#link").inner_text()
    found += faults(page, "invitation")

    page.goto(f"{service.url}/requests/clr_0/")
    assert "404" in page.complaints.pop()
    found += faults(page, "not found")

    page.context.clear_cookies()
    for name, url in ("welcome", link), ("sign in", service.url):
        page.goto(url)
        found += faults(page, name)
    service.sign_in_at(page, "ADMIN")
    found += faults(page, "ask for a code")
    assert found == []
