"""Importing a list and a policy in Chromium, through the real server and its limit on bodies."""

import json

from playwright.sync_api import expect


def choose(field, name, data):
    field.set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def test_import_a_phonebook_and_a_policy(page, service):
    page.goto(f"{service.url}/lists/new/")
    page.get_by_label("Username").fill(service.people["ADMIN"])
    page.get_by_label("Password").fill(service.people["ADMIN_PASSWORD"])
    page.get_by_role("button", name="Sign in").click()

    rows = "".join(f"Zoë {n};person{n}@example.com\r\n" for n in range(10_000))
    book = f"Phonebook;\r\n\r\nName;Mail\r\n{rows}Sam;\r\nTotal;10001\r\n"
    page.get_by_label("Name", exact=True).fill("phonebook")
    choose(page.get_by_label("Or import a CSV file"), "book.csv", book.encode("cp1252"))
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Column").select_option("2")
    page.get_by_role("button", name="Update preview").click()
    expect(page.locator("#preview")).to_contain_text("10,001 added")
    expect(page.locator("#preview")).to_contain_text('"10001", does not look like an email')
    page.get_by_role("button", name="Save list").click()
    expect(page.locator("#entries")).to_contain_text("10,001 entries")

    page.set_viewport_size({"width": 375, "height": 700})
    choose(page.get_by_label("Or import a CSV file"), "one.csv", b"jie@example.com")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_contain_text("10,001 removed")
    assert page.locator("main").evaluate("main => main.scrollWidth") == 375

    rule = {"name": "one mail", "decision": "auto_approved", "when_proven": ["e.at_most(1)"]}
    policy = {"imports": {"e": "tools.email.trusted.contracts"}, "rules": [rule]}
    page.goto(f"{service.url}/rules/import/")
    choose(page.get_by_label("File"), "policy.json", json.dumps(policy, indent=2).encode())
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#preview")).to_contain_text("Sends at most 1 email.")
    page.get_by_role("button", name="Import 1 rule").click()
    expect(page.locator(".status-draft")).to_be_visible()
