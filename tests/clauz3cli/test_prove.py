import json
import os
import subprocess

from tests.harness import sources
from tests.harness.service import CLAUZ3, HELLO, ROOT


def prove(*arguments, stdin=""):
    command = [*CLAUZ3, "prove", *map(str, arguments)]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, cwd=ROOT, timeout=60
    )


def test_a_proof_is_shown_with_its_worst_case():
    source = sources.program(
        'withdraw("checking", balance("card"))',
        'withdraw("savings", 5)',
        guarantees=["bank.withdrawals_at_most(2)"],
    )
    result = prove("-", stdin=source)
    assert result.returncode == 0
    for line in (
        "-: proved",
        "  Makes at most 2 withdrawals and payments.",
        "  bank.withdraw",
        "    calls: at most 2",
        "    total amount: no limit found",
        '    account: "checking" or "savings"',
    ):
        assert line in result.stdout.splitlines()


def test_json_has_a_line_for_each_file_and_one_failure_fails_all():
    result = prove("--json", HELLO, "-", stdin=sources.PAYS_THE_CARD)
    proofs = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == 1
    assert [(each["file"], each["verdict"]) for each in proofs] == [
        (str(HELLO), "proved"),
        ("-", "refuted"),
    ]


def test_other_layers_take_the_place_of_the_shipped_ones():
    program = "tests/corpus/plain/let_in_and_lock_pass.py"
    assert prove(program).returncode == 1
    assert prove(program, "--trusted-root", "tests/corpus/tools").returncode == 0


def test_a_missing_file_or_layer_is_a_wrong_call():
    for result in prove("missing.py"), prove(HELLO, "--trusted-root", "missing"):
        assert (result.returncode, result.stderr.count("\n")) == (2, 1)
        assert "missing" in result.stderr


def test_a_reader_that_has_left_causes_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed:
        command = [*CLAUZ3, "prove", str(HELLO)]
        result = subprocess.run(command, stdout=closed, stderr=subprocess.PIPE, timeout=60)
    assert (result.returncode, result.stderr) == (141, b"")


def test_bounded_is_reported_with_its_stops_and_is_not_proved():
    result = prove("-", stdin=sources.STOPS_EARLY)
    lines = result.stdout.splitlines()
    assert (result.returncode, lines[:2]) == (1, ["-: bounded", "  Sends at most 1 email."])
    stop = lines[lines.index("It may stop before it changes anything:") + 1]
    assert stop.startswith("  line 8: ") and "The most it can do:" in lines


def test_a_fenced_program_is_proved():
    assert prove("-", stdin=f"Here:\n```python\n{sources.HELLO}```\n").returncode == 0
