from datetime import timedelta

import pytest
from django.utils import timezone

from approvals.governance.budgets import ledger, usage
from approvals.models import Charge
from approvals.models.budgets import BOUNDLESS
from approvals.web.pages.budgets import chart
from tests.harness.sources import program


@pytest.fixture(autouse=True)
def charges(approved, agent, rival):
    request = approved(program('withdraw("savings", 500)'))  # still reserved
    for who, amount, hours in [(agent, 100, 1), (agent, 20, 25), (agent, 3, 999), (rival, 7, 23)]:
        at = timezone.now() - timedelta(hours=hours)
        fields = {"tool": "bank.withdraw", "sum": "amount", "amount": amount, "settled_at": at}
        Charge.objects.create(request=request, agent=who, **fields)


def test_a_history_is_the_rolling_total(budget, django_assert_num_queries):
    spending = budget(1000)
    with django_assert_num_queries(1):
        history = usage.history(spending)
    assert list(history) == ["mailer", "rival"]
    assert [each.settled for each in history["mailer"]] == [0] * 24 + [20] * 12 + [100]
    assert [each.reserved for each in history["mailer"]] == [0] * 36 + [500]
    assert [each.used for each in history["rival"]] == [0] * 25 + [7] * 12


def test_pages_agree_with_the_ledger(budget, agent, later, django_assert_num_queries):
    budgets = [
        budget(1000),
        budget(1000, name="shared", shared=True),
        budget(1000, name="some", shared=True, agents=["mailer"], window_seconds=7 * 86400),
        budget(1000, name="calls", sum=""),
        budget(1000, name="brief", window_seconds=1),  # its reservation is older than the chart
    ]
    later(minutes=1)
    with django_assert_num_queries(1):
        current = usage.current(budgets)
    for each, uses, expected in zip(budgets, current, [600, 607, 620, 1, 500], strict=True):
        who = usage.TOGETHER if each.shared else agent.name
        assert uses[who].used == usage.history(each)[who][-1].used == expected
        assert ledger.used(each, agent) == expected


def test_bars_are_stacked_to_the_scale_of_the_cap():
    now = timezone.now()
    drawn = chart.draw("", [usage.Use(now, 100, 25, 75), usage.Use(now, 100, 50, BOUNDLESS)])
    settled, reserved, half, endless = drawn.boxes
    assert (settled.y + settled.height, reserved.y) == pytest.approx((100, drawn.cap_y))
    assert (reserved.height, half.height) == pytest.approx((3 * settled.height, 2 * settled.height))
    assert endless.y == 0 < drawn.cap_y
    assert chart.draw("", [usage.Use(now, 0)]).cap_y == 100
