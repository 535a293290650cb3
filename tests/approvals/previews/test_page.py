"""The preview's section, on the request page and in the admin."""

import pytest

from approvals.models import Preview, Request
from approvals.workers import tasks


@pytest.fixture
def desk(acting_as, reviewer):
    return acting_as(reviewer)


def section(client, request, **query):
    page = client.get(request.get_absolute_url(), query).text
    return page.partition('id="preview"')[2].partition("</section>")[0]


def test_a_click_starts_it_and_keeps_the_comment(pending, desk):
    request = pending()
    page = desk.post(f"{request.get_absolute_url()}preview/", {"comment": "Hm"}, follow=True)
    assert "Waiting for a worker" in page.text and ">Hm</textarea>" in page.text
    tasks.preview(Preview.objects.get().pk)
    assert "3 emails to 3 addresses" in section(desk, request)


def test_it_is_offered_only_if_it_can_tell_more(pending, desk):
    assert "Preview</button>" in section(desk, pending())
    assert section(desk, pending('send_email("a@example.com", "hi")')) == ""


def test_answers_stay_text(pending, preview_of, desk, debts):
    (debts / "ann").write_text("<b>Müller</b>\u202e")
    preview_of(request := pending())
    shown = section(desk, request)
    assert "&lt;b&gt;Müller" in shown and "U+202E" in shown and "\u202e" not in shown
    assert "Found in 1 of 3" in section(desk, request, find="müLLER")


def test_ten_thousand_changes_are_paged_and_searched(pending, preview_of, desk):
    request = pending("for n in range(10000):", '    send_email(f"p{n}@example.com", f"Hi\\n{n}")')
    preview_of(request)
    first = section(desk, request)
    assert "10,000 emails to 10,000 addresses" in first and first.count("@example.com") == 2
    last = section(desk, request, changes=999)
    assert "Page 400 of 400" in last and last.count("@example.com") == 25
    found = section(desk, request, find="p7123@")
    assert found.count("@example.com") == 1 and ">7124<" in found


def test_it_says_what_may_follow_and_what_would_crash(pending, preview_of, desk):
    partial = pending('write_file("a", "1")', 'send_email("a@example.com", read_file("a"))')
    crashes = pending('write_file("a", "1")', 'print(int(read_file("debts/bo")))')
    preview_of(partial), preview_of(crashes)
    assert "Up to 1 email" in section(desk, partial)
    assert "the program would crash on line 8" in section(desk, crashes)
    assert 'name="preview"' not in desk.get(crashes.get_absolute_url()).text


def test_the_reviewer_is_shown_what_changed(pending, preview_of, pin, run, desk, debts):
    request = pending()
    pin(request, preview_of(request))
    (debts / "bo").write_text("SECRET-21")
    run(request)
    assert "<del>SECRET-20</del><ins>SECRET-21</ins>" in section(desk, request)
    approved, _, instead = section(desk, request).partition("As it would have been")
    assert "SECRET-20" in approved and "SECRET-21" in instead


@pytest.mark.parametrize("in_admin", [False, True])
def test_approve_exactly_this(pending, preview_of, policy, acting_as, admin, in_admin):
    policy(needs_preview=True)
    request, client = pending(), acting_as(admin)
    preview = preview_of(request)
    page = form = request.get_absolute_url()
    if in_admin:
        folder = f"/admin/approvals/request/{request.id}"
        page, form = f"{folder}/change/", f"{folder}/decide/"
    shown = client.get(page).text
    assert "3 emails" in shown and f'value="{preview.id}">Approve exactly this' in shown
    assert 'value="approve"' not in shown
    client.post(form, {"digest": request.digest})
    assert Request.objects.get().state == "pending"
    client.post(form, {"digest": request.digest, "preview": preview.id})
    assert Request.objects.get().receipt.preview_id == preview.id
