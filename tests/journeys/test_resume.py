"""The example in docs/resuming.md, with the command and in Chromium."""

import re

from playwright.sync_api import expect

from tests.harness.service import ROOT
from tests.journeys.test_pages import faults

[ORDERS] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/resuming.md").read_text(), re.S)


def test_a_run_that_failed_goes_on_where_it_stopped(service, page, tmp_path):
    (source := tmp_path / "orders.py").write_text(ORDERS)
    agent, first = service.run(source)
    service.decide(first)
    assert agent.wait() == 1 and f"--resumes {first}" in agent.output.splitlines()[-1]

    (service.data / "files/bo.txt").write_text("Yours is late.")
    agent, second = service.run(source, "--resumes", first)
    service.sign_in_at(page)
    page.goto(service.get(first)["url"])
    expect(page.locator("#run")).to_contain_text("No such file")
    expect(page.locator("#finding")).to_have_count(0)  # A read takes no effect.
    page.goto(service.get(second)["url"])
    expect(page.locator("#already-done li")).to_have_text(["1 email to 1 address"])
    page.get_by_role("button", name="Preview", exact=True).click()
    expect(page.locator("#preview-skipped")).to_contain_text("1 email")
    expect(page.locator("#preview-changes")).not_to_contain_text("ann@example.com")
    assert faults(page, "resume previewed") == []

    page.get_by_role("button", name="Approve exactly this").click()
    assert agent.wait() == 0 and 'subject="") -> skipped' in agent.output
    assert [to for [to], _ in service.smtp.received] == ["ann@example.com", "bo@example.com"]
    expect(page.locator("#run h2")).to_contain_text("3 calls, 1 skipped")
