from clauz3cli import report
from tests.harness.sources import TWO_COLUMNS_LAYER


def test_a_contracts_warning_reaches_people_and_agents(own_layer, api, acting_as, reviewer):
    own_layer("support", TWO_COLUMNS_LAYER)
    offered = api.fetch("tools").json()
    warned = {each["id"]: each["warnings"] for each in offered["contracts"] if each["warnings"]}
    [warning] = warned.pop("support.own_customer")
    assert not warned and "Each may match a different row" in warning
    assert f"    Warning: {warning}" in report.tools(offered, False)
    assert f"Warning: {warning}" in acting_as(reviewer).get("/tools/").text


def test_mail_finds_email(api):
    assert [each["id"] for each in api.fetch("tools/search", q="mail").json()["tools"]] == [
        "email.send_email"
    ]
