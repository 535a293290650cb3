"""What each argument is said to be made from. `make soundness PROPERTY=flows` looks for misses."""

import pytest

from prover.check.flows import report
from prover.check.flows.memory import GaveUp
from tests.prover.programs import ACCEPTED, program, proof_of
from tests.soundness.flows import IMPORTS, layers

HEADER = (
    f"import clauz3, sys\nfrom clauz3 import calls\nfrom collections import defaultdict\n{IMPORTS}"
)


def proof(body, *guarantees, before=""):
    return proof_of(program(body, *guarantees, before=before, header=HEADER), {}, layers())


def flows(body, before=""):
    """By argument: each source's fields if it is made from that, or else "decides"."""
    found = proof(body, before=before)
    assert found.verdict in ACCEPTED, found.diagnostics
    return {
        f"{flow['tool'].rpartition('.')[2]}({flow['argument'] or ''})": {
            each["tool"].rpartition(".")[2]: [*each["fields"], *"*" * each["whole"]] or "decides"
            for each in flow["sources"]
        }
        for flow in found.flows
    }


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("cards(); send('Hello')", {}),
        ("send(f'{len(cards())} cards')", {"send(text)": {"cards": "decides"}}),
        (
            "send('\\n'.join(f'{c.name},{c.pin}' for c in cards()))",
            {"send(text)": {"cards": ["name", "pin"]}},
        ),
        ("send(str(cards()))", {"send(text)": {"cards": ["*"]}}),
        ("if secret(): send('Hello')", {"send()": {"secret": "decides"}}),
        ("if secret(): raise ValueError('no')\nsend('Hello')", {}),
        ("if secret(): sys.exit()\nsend('Hello')",
         {"send()": {"secret": "decides"}, "output()": {"secret": "decides"}}),
        ("return document().get('pin')", {"output()": {"document": ["pin"]}}),
        ("if n := secret(): raise ValueError(n)", {"output()": {"secret": ["*"]}}),
        (
            "before = load('a'); save('a', secret()); send(load('a'), before)",
            {"save(text)": {"secret": ["*"]}, "send(text)": {"load": ["*"], "secret": ["*"]},
             "send(to)": {"load": ["*"]}},
        ),
        (
            """
            groups = defaultdict(list)
            for card in sorted(cards(), key=lambda each: each.pin):
                groups[card.name].append({"pin": card.pin, "tags": card.tags})
            for name, own in groups.items():
                send(sum(each["pin"] for each in own), to=name)
            """,
            {"send()": {"cards": "decides"}, "send(text)": {"cards": ["pin"]},
             "send(to)": {"cards": ["name"]}},
        ),
    ],
)  # fmt: skip
def test_the_flows_of(body, expected):
    assert flows(body) == expected


def test_a_helper_mixes_nothing_between_its_calls():
    found = flows("send(shown(secret()), shown('Ann'))", before="def shown(x): return f'<{x}>'")
    assert found == {"send(text)": {"secret": ["*"]}}


def test_a_program_that_cannot_be_followed_may_send_anything_anywhere(monkeypatch):
    def give_up(*_):
        raise GaveUp

    monkeypatch.setattr(report.Reader, "read_program", give_up)
    assert flows("secret(); send('Hello')")["send(to)"]["secret"] == ["*"]


@pytest.mark.parametrize(
    ("body", "sink", "said"),
    [
        ("print(secret()); send('Hello')", "send", None),
        ("send(secret())", "'output'", None),
        (
            "send(secret())",
            "send",
            "`text` of world.send may be made from what vault.secret answers",
        ),
        ("if secret(): send()", "send", "whether world.send is called may depend on"),
        ("print(secret() > 1)", "'output'", "the output may depend on"),
    ],
)
def test_never_flows(body, sink, said):
    found = proof(body, f"calls.never_flows(secret, {sink})")
    assert found.verdict == ("unknown" if said else "proved")
    assert [said in each.message for each in found.diagnostics] == [True] * bool(said)
    assert found.guarantees[0].as_json()["proof_only"]
