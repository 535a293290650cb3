import pytest

from tests.prover.programs import ACCEPTED, job, program, proof_of, proof_of_job


def worst(body, tool):
    return entry_of(proof_of(program(body)), tool)


def entry_of(proof, tool):
    assert proof.verdict in ACCEPTED, proof.diagnostics
    [entry] = (each for each in proof.worst_case if each["tool"] == tool)
    arguments = {each.pop("name"): each for each in entry["arguments"]}
    for each in arguments.values():
        each["sentence"] = "".join(text for part in each["sentence"] for text in part.values())
    return entry, arguments


def test_it_is_found_with_no_guarantee_stated():
    entry, arguments = worst(
        """
        left = 900
        for i in list_invoices("open"):
            if 0 < i.amount <= min(left, 250) and i.payee in ("gas", "water"):
                pay("main", i.payee, i.amount)
                left -= i.amount
        """,
        "bank.pay",
    )
    assert (entry["calls"], entry["totals"]) == (50, {"amount": 900})
    assert (arguments["amount"]["min"], arguments["amount"]["max"]) == (1, 250)
    assert arguments["amount"]["sentence"] == "read from Invoice.amount, at least 1, at most 250"
    assert arguments["payee"]["sentence"] == '"gas" or "water"'


def test_no_limit_is_said_plainly():
    body = """
    for t in open_tickets("new"):
        if t.age_days > 0:
            pay("main", t.subject.strip(), t.age_days)
    """
    entry, arguments = worst(body, "bank.pay")
    assert (entry["calls"], entry["totals"]) == (None, {"amount": None})
    assert arguments["payee"] == {"sentence": "no limit found"}


def test_branches_that_exclude_each_other_count_once():
    body = 'if balance("a"):\n    pay("a", "b", 5)\nelse:\n    pay("a", "b", 7)'
    entry, arguments = worst(body, "bank.pay")
    assert (entry["calls"], entry["totals"]) == (1, {"amount": 7})
    assert arguments["amount"]["values"] == [5, 7]


def test_where_text_comes_from():
    body = 'for c in list_customers("all"):\n    write_file(f"out/{c.id}.txt", c.name)'
    _, arguments = worst(body, "files.write_file")
    assert arguments["path"]["sentence"] == 'starts with "out/", ends with ".txt"'
    assert arguments["content"]["sentence"] == "read from Customer.name"


def test_a_tool_in_dead_code_is_listed_with_no_calls():
    entry, _ = worst('if False:\n    pay("a", "b", 1)', "bank.pay")
    assert entry["calls"] == 0


BANK = "from tools.bank.trusted.effects import list_invoices, withdraw"


def test_a_dead_branch_is_left_out():
    body = """
    for i in list_invoices()[:1]:
        payee = i.payee
        if payee == "Landlord" and i.amount <= 500:
            if i.amount > 1000:
                pay("savings", "Electric Co", 9000)
            else:
                pay("checking" if i.amount < 600 else "savings", payee, i.amount, i.id)
    """
    entry, arguments = entry_of(proof_of_job(job(body, before=BANK)), "bank.pay")
    assert (entry["calls"], entry["totals"]) == (1, {"amount": 500})
    assert arguments["account"]["values"] == ["checking"]
    assert arguments["payee"]["values"] == ["Landlord"]
    assert arguments["amount"]["max"] == 500


def test_a_call_that_cannot_happen_has_no_arguments():
    entry, _ = worst('n = balance("a")\nif n > 0 and n + n < 2:\n    pay("a", "b", n)', "bank.pay")
    assert entry == {"tool": "bank.pay", "calls": 0, "totals": {"amount": 0}, "arguments": []}


def test_a_limit_of_the_machine_is_no_limit():
    entry, arguments = worst('pay("a", "b", len(read_file("a")) + 1)', "bank.pay")
    assert entry["totals"] == {"amount": None}
    assert arguments["amount"]["sentence"] == "at least 1"


PAGING = """
invoices = []
while batch := json.loads(http_get(URL))["items"]:
    invoices.extend(batch)
spent = 0
for each in invoices:
    amount = min(int(each["amount"]), 5000)
    if amount > 0 and spent + amount <= 50000:
        if each["cash"]:
            withdraw("checking", amount)
        else:
            pay("checking", "Landlord", amount)
        spent += amount
"""


@pytest.mark.parametrize("tool", ["bank.pay", "bank.withdraw"])
def test_a_proved_total_is_the_worst_case_of_each_tool_in_it(tool):
    entry, _ = entry_of(proof_of_job(job(PAGING, "bank.max_spend(50000)", before=BANK)), tool)
    assert entry["totals"] == {"amount": 50000}


@pytest.mark.parametrize(("count", "ending"), [(25, '"24@b.c"'), (300, "one of 250 more")])
def test_a_fixed_list_is_given_whole(count, ending):
    body = f'for n in range({count}):\n    send_email(f"{{n}}@b.c", "Hello")'
    _, arguments = entry_of(proof_of_job(job(body)), "email.send_email")
    assert arguments["addr"]["values"] == [f"{n}@b.c" for n in range(count)]
    assert arguments["addr"]["sentence"].endswith(ending)


@pytest.mark.parametrize("count", [2, 300])
def test_the_values_that_a_guarantee_lists_are_the_worst_case(count):
    body = """
    for line in http_get(URL).splitlines():
        if line.strip() in STAFF:
            send_email(line.strip(), "Hello")
    """
    staff = f'STAFF = [f"{{n}}@b.c" for n in range({count})]'
    proof = proof_of_job(job(body, "email.only(STAFF)", before=staff))
    assert len(entry_of(proof, "email.send_email")[1]["addr"]["values"]) == count


def test_what_a_guarantee_says_of_an_argument_is_kept():
    body = """
    paths = [each for each in list_dir("a") if each.endswith(".tmp") and each.startswith("out/")]
    for path in sorted(paths):
        if ".." not in path:
            write_file(path, "")
    """
    _, plain = worst(body, "files.write_file")
    promised = proof_of(program(body, 'files.only_write_under("out/")'))
    assert "prefix" not in plain["path"]
    assert entry_of(promised, "files.write_file")[1]["path"]["prefix"] == "out/"
