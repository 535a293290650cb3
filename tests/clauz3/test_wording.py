import pytest

from clauz3._contracts.coverage import coverage
from clauz3._contracts.guarantees import Guarantee, state
from tests.clauz3.layers import PREAMBLE, shop

CONTRACTS = (
    PREAMBLE
    + '''
Refunds = effect("refund")

@contract(description="Refunds go to {names}.")
def described(names: list[str]):
    """Refunds go to listed people.

    More words.
    """
    return Refunds.all(lambda r: r.to in names)

@contract(sentence="Refunds {names} at most {n:time/times}.")
def spoken(names: list[str], n: int = 1):
    return Refunds.count() <= n

@contract(sentence="Refunds someone.")
def some():
    return Refunds.count() >= 1
'''
)
POLICY = """
from clauz3.policy import domain_policy
POLICY = domain_policy(when_used="refund", required=["some"], recommended=["described"])
"""


def stated(catalogue, name, *args):
    return state(catalogue.contracts[f"shop.{name}"], args, {}, catalogue)


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (("described", ["a", "\u202eb"]), 'Refunds go to ["a", "\\u202eb"].'),
        (("described", ("a",)), "Refunds go to listed people."),
        (("spoken", ["a"]), 'Refunds "a" at most 1 time.'),
        (("spoken", ["a", "b", "c"], 2), 'Refunds "a", "b" and "c" at most 2 times.'),
        (("some",), "If the run finishes, refunds someone."),
    ],
)
def test_sentences(tmp_path, call, text):
    catalogue = shop(tmp_path, contracts=CONTRACTS)
    guarantee = stated(catalogue, *call)
    assert guarantee.text == text
    assert Guarantee.from_json(guarantee.as_json(), catalogue).as_json() == guarantee.as_json()


def test_an_argument_is_never_part_of_the_layers_words(tmp_path):
    guarantee = stated(shop(tmp_path, contracts=CONTRACTS), "spoken", ['a". Sends nothing'])
    assert [part for part in guarantee.sentence if "nothing" in str(part)] == [
        {"value": '"a\\". Sends nothing"'}
    ]


@pytest.mark.parametrize(
    ("policy", "calls", "status"),
    [
        (POLICY, [("described", [])], "required_gap"),
        (POLICY.replace('required=["some"], ', ""), [], "silent_gap"),
        (POLICY, [("some",)], "recommended_gap"),
        (POLICY, [("some",), ("described", [])], "covered"),
        (None, [], "silent_gap"),
        (None, [("some",)], "covered"),
    ],
)
def test_coverage(tmp_path, policy, calls, status):
    catalogue = shop(tmp_path, contracts=CONTRACTS, **({"policy": policy} if policy else {}))
    guarantees = [stated(catalogue, *call) for call in calls]
    [entry] = coverage(catalogue.tools.values(), guarantees, catalogue)
    assert entry.status == status
    assert coverage([], guarantees, catalogue) == []
