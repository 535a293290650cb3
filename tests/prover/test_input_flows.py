"""What each input is said to influence, in a proof for all inputs."""

import pytest

from prover.check.flows import report
from prover.check.flows.memory import GaveUp
from tests.prover.programs import ACCEPTED, program, proof_of
from tests.prover.test_flows import HEADER
from tests.soundness.flows import layers


def proof(body, parameters, inputs=None):
    found = proof_of(program(body, header=HEADER, parameters=parameters), inputs, layers())
    assert found.verdict in ACCEPTED, found.diagnostics
    return found


def influence(body, parameters):
    """A name in brackets only decides."""
    return {
        f"{flow['tool'].rpartition('.')[2]}({flow['argument'] or ''})": " ".join(
            each["rows"] if each["made_from"] else f"[{each['rows']}]" for each in flow["sources"]
        )
        for flow in proof(body, parameters).input_flows
    }


@pytest.mark.parametrize(
    ("body", "parameters", "expected"),
    [
        ("send('Hello')", "a: str", {}),
        ("send(f'Hi {a}'); print(b)", "a: str, *, b: int", {"send(text)": "a", "output()": "b"}),
        ("send(a)", "a: str = 'Hello'", {"send(text)": "a"}),
        ("if a:\n    send('Hello')", "a: bool = False", {"send()": "[a]"}),
        ("if a:\n    return\nsend('Hello')", "a: bool", {"send()": "[a]", "output()": "[a]"}),
        ("send('yes' if a else 'no')", "a: bool", {"send(text)": "[a]"}),
        ("for x in a:\n    send(x)", "a: list[str]", {"send()": "[a]", "send(text)": "a"}),
        ("send(str(len(a)))", "a: list[str]", {"send(text)": "[a]"}),
        ("send(a['k'][0])", "a: dict[str, list[str]]", {"send(text)": "a"}),
        ("for k in a:\n    send(k)", "a: dict[str, int]", {"send()": "[a]", "send(text)": "a"}),
        ("a.append(b); send(a[-1])", "a: list[str], b: str", {"send(text)": "a b"}),
        ("send(cards()[a].name)", "a: int", {"send(text)": "[a]"}),
    ],
)
def test_what_is_said(body, parameters, expected):
    assert influence(body, parameters) == expected


def test_a_program_that_cannot_be_followed_gets_every_flow(monkeypatch):
    def give_up(*_):
        raise GaveUp

    monkeypatch.setattr(report.Reader, "read_program", give_up)
    assert influence("send('Hello')", "a: str") == dict.fromkeys(
        ["send()", "send(text)", "send(to)", "output()"], "a"
    )


def test_given_inputs_have_none():
    assert proof("send(a)", "a: str", {"a": "Hello"}).input_flows == []
