import html
import re

import pytest
from django.contrib.auth.models import Group
from django.utils.html import strip_tags

from approvals.base.errors import Invalid
from approvals.governance.policies import editing, quorum
from approvals.models import AuditEvent, Policy

FORM = {"name": "money", "tools": ["bank.withdraw"], "approvals": 2}


@pytest.fixture
def desk(acting_as, admin):
    return acting_as(admin)


def words(response):
    return re.sub(r"\s+", " ", html.unescape(strip_tags(response.text)))


def test_with_no_policy_the_default_is_explained(desk):
    assert "Any one reviewer decides" in words(desk.get("/policies/"))


def test_a_policy_is_saved_read_back_and_audited(desk, agent, person):
    person("fay", "reviewer", "finance"), person("finn", "reviewer", "finance")
    form = FORM | {"agents": ["mailer"], "group": "finance", "owner_barred": "on"}
    page = words(desk.post("/policies/new/", form, follow=True))
    assert (
        "A request from mailer that can call “Withdraw money” needs the approval of 2 "
        "different reviewers in the group finance. The agent's owner may not approve. A rule cannot"
    ) in page
    assert "Too few" not in page
    assert AuditEvent.objects.get(kind="policy.created").actor == "person:adam"


@pytest.mark.parametrize(
    ("fields", "can"),
    [({}, "can"), ({"approvals": 2}, "cannot"), ({"approvals": 2, "rules_may_approve": 1}, "can")],
)
def test_it_says_whether_a_rule_gets_past_it(desk, policy, fields, can):
    policy(group="reviewer", **fields)
    assert f"A rule {can} approve in place" in words(desk.get("/policies/"))


def test_a_policy_made_here_governs_what_already_waits(desk, proved):
    request = proved()
    desk.post("/policies/new/", {"name": "three", "approvals": 3})
    assert [each.missing for each in quorum.of(request).tallies] == [3]


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("tools", ["bank.rob"], "No loaded layer has the tool 'bank.rob'"),
        ("agents", ["ghost"], "no agent called 'ghost'"),
        ("group", "ghosts", "no group called 'ghosts'"),
        ("approvals", 0, "from 1 to 10"),
        ("approvals", 11, "from 1 to 10"),
    ],
)
def test_a_wrong_definition_names_its_fault_and_keeps_the_form(desk, field, value, cause):
    with pytest.raises(Invalid) as refused:
        editing.check(FORM | {field: value})
    assert cause in refused.value.problems[field]
    page = desk.post("/policies/new/", FORM | {field: value})
    assert (page.status_code, Policy.objects.count()) == (400, 0)
    assert 'value="money"' in page.text and f'id="id_{field}_error"' in page.text


def test_a_stale_form_changes_nothing(desk, policy):
    policy(approvals=2)
    page = desk.post(policy(approvals=3).get_absolute_url(), {"version": 1, "approvals": 1})
    assert "Someone changed" in page.text and Policy.objects.get().approvals == 3


def test_only_active_reviewers_in_the_group_count_towards_meeting_it(desk, policy, person):
    person("fay", "reviewer", "finance"), person("clerk", "finance")
    finn, made = person("finn", "reviewer", "finance"), policy(group="finance", approvals=2)
    assert editing.warnings(made) == []
    finn.is_active = False
    finn.save()
    for address in "/policies/", made.get_absolute_url():
        assert "it takes 2, and only 1 can approve" in desk.get(address).text


def test_a_barred_owner_is_one_reviewer_fewer(policy, agent, rival, admin):
    agent.owner = admin
    agent.save()
    [warning] = editing.warnings(policy(owner_barred=True))
    assert "for mailer: it takes 1, and with the owner barred nobody can" in warning
    assert editing.warnings(policy(owner_barred=True, agents=["rival"])) == []


def test_what_is_gone_is_warned_of_and_is_not_dropped_by_saving(desk, policy):
    Group.objects.create(name="finance")
    address = policy(tools=["shop.refund"], group="finance").get_absolute_url()
    Group.objects.filter(name="finance").delete()
    page = words(desk.get(address))
    assert "covers every tool" in page and "Nobody can approve" in page
    assert "shop.refund (gone)" in page and "finance (gone)" in page
    form = {"version": 1, "tools": ["shop.refund"], "group": "finance", "approvals": 1}
    assert desk.post(address, form).status_code == 400


def test_the_admin_site_has_the_same_editor(desk):
    desk.post("/admin/approvals/policy/add/", FORM)
    page = desk.get(f"/admin/approvals/policy/{Policy.objects.get().pk}/change/")
    assert "2 different reviewers" in page.text
