import time
from concurrent.futures import ThreadPoolExecutor
from textwrap import dedent, indent

import pytest

from runner.sandbox import Limits, Stop, execute

IMPORTS = "from tools.bank.trusted.effects import balance, list_invoices, pay\n"


def main(body):
    """A program whose body starts on line 3."""
    return IMPORTS + "def main():\n" + indent(dedent(body).strip(), "    ")


@pytest.fixture
def attempts():
    return []


@pytest.fixture
def run(corpus_layers, attempts):
    def run(source, answer=lambda attempt: 7, inputs=None, **limits):
        def record(attempt):
            attempts.append(attempt)
            return answer(attempt)

        return execute(source, inputs or {}, corpus_layers, record, Limits(**limits))

    return run


@pytest.mark.parametrize(("sent", "answer"), [(1000, 0), (0, 1000), (500, 500)])
def test_no_call_is_made_once_arguments_and_answers_pass_their_limit(run, attempts, sent, answer):
    source = main(f"for _ in range(9): print(len(balance('a' * {sent})))")
    ending = run(source, lambda attempt: "b" * answer, exchanged_bytes=3900)
    assert (ending.kind, ending.line) == ("limit", 3)
    assert "arguments and answers came to more than 3,900 bytes" in ending.message
    assert len(attempts) == (3 if sent == 1000 else 4)
    assert ending.output == f"{answer}\n" * len(attempts)  # it got the answer of each


def test_calls_and_answers_cross_exactly(run, attempts):
    source = IMPORTS + "def main(n):\n    print(pay('é\\ud800', 1.0, amount=(n, True)))"
    ending = run(source, lambda attempt: {"$a": 10**30}, inputs={"n": 5})
    [attempt] = attempts
    assert (attempt.tool.id, attempt.line) == ("bank.pay", 3)
    assert repr((attempt.args, attempt.kwargs)) == repr((("é\ud800", 1.0), {"amount": (5, True)}))
    assert (ending.kind, ending.output) == ("finished", f"{{'$a': {10**30}}}\n")


def test_rows_keep_their_class_in_both_directions(run, attempts, corpus_layers):
    schema = corpus_layers.modules["tools.bank.trusted.schemas"]["Invoice"]
    invoice = schema(number=1, payee="ann", amount=5, days_overdue=0, approved=True)
    source = main("""
        from tools.bank.trusted.schemas import Invoice
        class Mine(Invoice):
            note: str
        [row] = list_invoices("open")
        assert type(row) is Invoice and row.payee == "ann"
        assert list_invoices(row, Mine) is Mine
    """)
    ending = run(source, lambda attempt: attempt.args[1] if attempt.args[1:] else [invoice])
    assert ending.kind == "finished", ending.message
    assert attempts[1].args[0] == invoice


@pytest.mark.parametrize(
    "source",
    [
        "import tools.bank.trusted.effects\ndef main(): tools.bank.trusted.effects.balance('a')",
        "import tools.bank.trusted.effects as e\ndef main(): e.balance('a')",
        "from tools.bank.trusted import effects\ndef main(): effects.balance('a')",
        "from tools.bank.trusted.effects import *\ndef main(): balance('a')",
    ],
)
def test_every_way_to_import_a_tool(run, attempts, source):
    assert run(source).kind == "finished"
    assert [attempt.tool.name for attempt in attempts] == ["balance"]


def test_the_standard_modules_work_with_no_files_to_read(run):
    source = "from __future__ import annotations\n" + main(r"""
        import collections.abc, json, math, re, typing, clauz3.paths
        from collections import Counter, namedtuple
        ñ = Counter("aab").most_common(1), namedtuple("P", "x")(1), "\N{BULLET}".encode("utf-16")
        print(re.sub("(a)", r"\1\d"[:2], json.dumps(math.floor(1.5))), len(str(10**5000)), "\d")
        class Pair(typing.NamedTuple):
            first: typing.Optional["int"]
        class Entry(typing.TypedDict):
            pairs: list[Pair]
        json.loads(json.dumps({"a": Pair(1)}, indent=2)), Counter(a=2).copy(), re.split("(?i)é", "")
        return object()
    """)
    ending = run(source)
    assert (ending.message, ending.output) == ("The program finished.", "1 5001 \\d\n")


@pytest.mark.parametrize(
    ("source", "exception", "line"),
    [
        (main("x = 0\nprint(1 / x)"), "ZeroDivisionError", 4),
        (main("import json\njson.loads('{')"), "JSONDecodeError", 4),
        (main("raise SystemExit(2)"), "SystemExit", 3),
        (main("import subprocess"), "ModuleNotFoundError", 3),
        (main("x = (]"), "SyntaxError", 3),
        ("x = 1", "AttributeError", None),
    ],
)
def test_an_exception_is_reported_with_its_line(run, source, exception, line):
    ending = run(source)
    assert (ending.kind, ending.exception, ending.line) == ("raised", exception, line)


def refuse(attempt):
    raise Stop("No.")


@pytest.mark.parametrize(
    ("argument", "calls", "message"),
    [("'a'", 1, "No."), ("len", 0, "not plain data"), ("1e999", 0, "not a finite number")],
)
def test_a_program_cannot_outlive_a_stop(run, attempts, argument, calls, message):
    source = main(f"""
        try:
            balance({argument})
        except BaseException:
            print("caught")
        finally:
            balance("again")
    """)
    ending = run(source, refuse)
    assert (ending.kind, ending.line, ending.output, len(attempts)) == ("stopped", 4, "", calls)
    assert message in ending.message


@pytest.mark.parametrize(
    ("body", "limits", "cause"),
    [
        ("while True: pass", {"seconds": 0.2}, "0.2 seconds"),
        ("while True: balance('a')", {"calls": 5}, "5 tool calls"),
        ("balance('a' * 2000)", {"message_bytes": 1000}, "1,000 bytes"),
        ("while True: balance('a')", {"total_bytes": 1000}, "1,000 bytes"),
    ],
)
def test_a_limit_ends_the_run_and_keeps_its_output(run, body, limits, cause):
    ending = run(main(f"print('so far')\n{body}"), **limits)
    assert (ending.kind, ending.output) == ("limit", "so far\n")
    assert cause in ending.message


@pytest.mark.parametrize("exhaust", ["main()", "'a' * 2**60"])
@pytest.mark.parametrize(
    "shape",
    [
        "try: {}\nexcept Exception: balance('a')",
        "try: {}\nexcept: pass\nbalance('a')",
        "try: {}\nfinally: return balance('a')",
        "try: 1 / 0\nexcept ZeroDivisionError: {}\nfinally: balance('a')",
    ],
)
def test_running_out_of_memory_or_stack_cannot_be_caught(run, attempts, shape, exhaust):
    assert (run(main(shape.format(exhaust))).kind, attempts) == ("limit", [])


def test_other_exceptions_can_be_caught(run):
    ending = run(main("try: 1 / 0\nexcept Exception as e: print(e)\nfinally: print('done')"))
    assert (ending.kind, ending.output) == ("finished", "division by zero\ndone\n")


def test_waiting_for_a_tool_is_not_the_programs_time(run):
    ending = run(main("balance('a')"), lambda attempt: time.sleep(1.1), seconds=1)
    assert ending.kind == "finished"


def test_output_and_messages_can_always_be_stored(run):
    source = main(r"print('\0\ud800é' + 'x' * 99); raise ValueError('\0' + 'y' * 10**6)")
    ending = run(source, output_chars=5)
    assert ending.output == "\\x00\\ud800éxx\n[output cut at 5 characters]\n"
    assert ending.message.startswith("The program raised ValueError: \\x00yyy")
    assert ending.message.endswith("y [cut]")


@pytest.mark.parametrize(
    "sent",
    [
        "b'not json'",
        "b'[' * 10**5",
        "b'9' * 10**5",
        """b'["ready","kernel"]'""",
        """b'["call",1,"bank.rob",[],{}]'""",
        """b'["call",1,"bank.pay",7,{}]'""",
        """b'["call",1,"bank.pay",[NaN],{}]'""",
        """b'["call",1,"bank.pay",[{"$row":0}],{}]'""",
    ],
)
def test_nonsense_on_the_socket_ends_the_run(run, attempts, sent):
    source = main(f"""
        import os, sys
        os.write(sys.stdout.worker.descriptor, {sent} + b"\\n")
        balance("a")
    """)
    assert run(source).kind in ("stopped", "crashed")
    assert attempts == []


def test_a_child_that_dies_is_reported(run):
    assert run(main("import os; os._exit(0)")).kind == "crashed"


def test_an_error_in_the_worker_is_raised_and_the_next_run_works(run):
    with pytest.raises(ZeroDivisionError):
        run(main("balance('a')"), lambda attempt: 1 / 0)
    assert run(main("balance('a')")).kind == "finished"


def test_runs_share_nothing(run):
    def mark(number):
        body = f"import json; print(hasattr(json, 'mark'), balance('a')); json.mark = {number}"
        return run(main(body), lambda attempt: number).output

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(mark, range(20))) == [f"False {number}\n" for number in range(20)]
