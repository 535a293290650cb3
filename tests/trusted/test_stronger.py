"""Programs that keep a contract to the letter, and that its stronger relative stops."""

import textwrap

import pytest

from clauz3._contracts.guarantees import state
from clauz3._contracts.monitor import Monitor
from tests.prover.programs import program, proof_of

HEADER = """\
import clauz3
from tools.bank.trusted.effects import list_payees
from tools.email.trusted import contracts as email
from tools.email.trusted.effects import send_email
from tools.files.trusted import contracts as files
from tools.files.trusted.effects import copy_file, delete_file, list_files, write_file
"""
MENTIONS = ("email.never_mentions", "email.never_contains")
UNIQUE = ("email.unique_recipients", "email.unique_recipients_ignoring_case")
BACKS_UP = ("files.backs_up_first", "files.backs_up_each_file")
COPIED = 'copy_file("lab/a.txt", "lab/backup/a.txt")\n'
DELETED = 'delete_file("lab/a.txt")\n'
WRITTEN = 'write_file("lab/a.txt", "a second file, never copied")\n'

LOOPHOLES = {
    "address": (MENTIONS, ["hunter2"], 'send_email("bob+the-password-is-hunter2@example.com", "")'),
    "return": (MENTIONS, ["pin\n1234"], r'send_email("bob@example.com", "pin\r1234")'),
    "newline": (MENTIONS, ["pin\r\n1234"], r'send_email("bob@example.com", "pin\n1234")'),
    "last line": (MENTIONS, ["1234\n"], 'send_email("bob@example.com", "1234")'),
    "capitals": (
        UNIQUE,
        [],
        'send_email("bob@example.com", ""); send_email("bob@EXAMPLE.com", "")',
    ),
    "second file": (BACKS_UP, ["lab/backup"], COPIED + DELETED + WRITTEN + DELETED),
    "stale copy": (BACKS_UP, ["lab/backup"], COPIED + WRITTEN + DELETED),
}
loopholes = pytest.mark.parametrize(("names", "args", "body"), LOOPHOLES.values(), ids=LOOPHOLES)


def prove(shipped, body, guarantee):
    return proof_of(program(body, guarantee, header=HEADER), {}, shipped)


@loopholes
def test_only_the_weaker_one_is_proved(shipped, names, args, body):
    verdicts = [prove(shipped, body, f"{name}(*{args!r})").verdict for name in names]
    assert verdicts == ["proved", "refuted"]


@loopholes
def test_only_the_stronger_one_stops_a_call(shipped, names, args, body):
    weaker, stronger = (state(shipped.contracts[name], args, {}, shipped) for name in names)
    monitor, broken = Monitor([weaker, stronger]), set()

    def admitting(tool):
        return lambda *given: broken.add(monitor.admit(tool, tool.bind(given, {})))

    exec(body, {tool.name: admitting(tool) for tool in shipped.tools.values()})
    assert broken - {None} == {stronger}


@pytest.mark.parametrize(
    ("guarantee", "body"),
    [
        (
            'email.never_contains("hunter2")',
            """
            for payee in list_payees():
                if "@" in payee and "hunter2" not in payee:
                    send_email(payee, "Paid.", subject=payee)
            """,
        ),
        (
            "email.unique_recipients_ignoring_case()",
            """
            for payee in {each.lower(): each for each in list_payees()}.values():
                if "@" in payee:
                    send_email(payee, "Paid.")
            """,
        ),
        (
            'files.backs_up_each_file("backup")',
            """
            for name in sorted(set(list_files("inbox"))):
                copy_file(f"inbox/{name}", f"backup/{name}")
                delete_file(f"inbox/{name}")
            write_file("reports/tidied.txt", "Done.")
            """,
        ),
    ],
    ids=["never_contains", "ignoring_case", "each_file"],
)
def test_a_sensible_program_is_proved(shipped, guarantee, body):
    assert prove(shipped, textwrap.dedent(body), guarantee).verdict == "proved"


@pytest.mark.parametrize(
    ("stated", "missing"),
    [
        *((f"{name}()", ["only"]) for name in UNIQUE),
        ("email.at_most(1)", ["only", "unique_recipients"]),
    ],
)
def test_either_contract_on_repeats_meets_the_recommendation(shipped, stated, missing):
    [entry] = prove(shipped, 'send_email("bob@example.com", "")', stated).as_json()["coverage"]
    assert entry["missing_recommended"] == missing
