"""What a reviewer reads of a resume. tests/journeys/test_resume.py has it in a browser."""

from approvals.lifecycle import retention
from tests.approvals.resuming.office import program, world


def test_the_page_and_the_admin_say_what_is_done(stopped, resume, run, acting_as, admin):
    world.names[0] = "<b>Zoë</b>"
    first, desk = stopped(), acting_as(admin)
    second = resume(first)
    for url in second.get_absolute_url(), f"/admin/approvals/request/{second.id}/change/":
        assert "<li>2 letters</li>" in desk.get(url).text
        page = desk.get(url, {"done": "1"}).text
        assert "&lt;b&gt;Zoë" in page and "<b>Zoë" not in page
    assert "resumes a run" in desk.get("/").text
    assert second.get_absolute_url() in desk.get(first.get_absolute_url()).text

    run(second)
    assert "5 calls, 2 skipped" in desk.get(second.get_absolute_url()).text
    retention.erase(first.id)
    assert "The details were erased." in desk.get(second.get_absolute_url(), {"done": "1"}).text


def test_a_known_plan_says_that_it_counts_what_is_done_and_offers_a_preview(
    stopped, resume, acting_as, reviewer
):
    second = resume(stopped(program('post("ann")', 'post("cy")')))
    page = acting_as(reviewer).get(second.get_absolute_url()).text
    assert "which is not done again" in page and "See exactly what it would do" in page


def test_a_run_that_is_not_the_reviewers_is_only_counted(
    stopped, resume, acting_as, policy, person
):
    first = stopped(program('pay("ann", 1)', 'post("private")', 'post("cy")'))
    person("pat", "reviewer", "finance")
    policy(group="finance", tools=["office.pay"])
    second = resume(first, program('post("cy")'))
    page = acting_as(person("olga", "reviewer")).get(second.get_absolute_url(), {"done": "1"}).text
    assert "2 changes, in a run that is not yours" in page
    assert "private" not in page and first.get_absolute_url() not in page
