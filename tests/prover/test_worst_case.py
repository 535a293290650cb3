from tests.prover.programs import program, proof_of


def worst(body, tool):
    proof = proof_of(program(body))
    assert proof.verdict == "proved", proof.diagnostics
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
