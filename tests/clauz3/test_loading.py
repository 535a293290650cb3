import deal
import pytest

from clauz3 import DirectoryPath, FilePath, _programs
from clauz3._contracts.guarantees import BadGuarantee, state
from clauz3._declarations import permit
from clauz3._layers.tools import BadCall
from clauz3._loading import LayerError, load
from tests.clauz3.layers import EFFECTS, PREAMBLE, shop

TOOL = "\n@clauz3.trusted\ndef f(a: str, n: int, b: str = '') -> None: ..."
WRAP = "import functools\nf = functools.wraps(f)(lambda *args: None)"
EVENT = "from clauz3.events import *\nclass E(Event):\n    doc: str\n"
FLUENT = "from clauz3.fluent import *\nF = fluent('f', value=bool, initial=False)\n"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def broken(:", r"extra.py, line 3: "),
        ("x = 1 / 0", r"extra.py, line 3: ZeroDivisionError"),
        ("@clauz3.trusted\ndef refund() -> None: ...", "already has an effect"),
        ("@clauz3.trusted\ndef f(*a: int) -> None: ...", r"line 3: f: .*\*args"),
        ("@clauz3.trusted\ndef f(a: bytes) -> None: ...", "not a type that a tool can"),
        ("@deal.pre(lambda _: _.a)\n@deal.has('x')\ndef f(a: int): ...", "lambda _"),
        ("@clauz3.trusted\n@staticmethod\ndef f(): ...", "line 4: unknown decorator"),
        (f"{TOOL}\n{WRAP}", "wrapped by an unknown decorator"),
        ("import tools.other.trusted", "load it too"),
        ("R = effect('refnud')", "no loaded effect is called 'refnud'"),
        ("R = effect('refund').where(lambda r: r.dollars)", "unknown field `dollars`"),
        ("@contract(description='At most.')\ndef f(n: int): ...", r"leaves out \{n\}"),
        ("class R(clauz3.Row):\n    tags: set", "R.tags: .* is not a type"),
        ("class R(clauz3.Row):\n    n: int = None", "R.n: expected int"),
        ("@contract(description='{n:>3}')\ndef f(n: int): ...", "cannot format"),
        ("@contract(description='{n}')\ndef f(n: dict): ...", "must be annotated as a scalar"),
        (EVENT + "    count: int", "cannot have a field called `count`"),
        (EVENT + "@performs(lambda: [])" + TOOL, "at least one"),
        (EVENT + "@performs(lambda a: E('x'))" + TOOL, "bare parameter"),
        (EVENT + "@performs(lambda n: E(n))" + TOOL, "needs `n` to be a str"),
        (EVENT + "@performs(lambda b: E(b))" + TOOL, "cannot use defaulted"),
        (EVENT + "@performs(lambda a: E(a))\n@performs(lambda a: E(a))" + TOOL, "only one"),
        (FLUENT + "@effect(lambda a: F.set(a, 'on'))" + TOOL, "needs a bool"),
        (FLUENT + "@effect(lambda a: F.set(a, a == 'x'))" + TOOL, "not tested or changed"),
    ],
)
def test_a_broken_layer_is_refused_with_its_cause(tmp_path, source, cause):
    with pytest.raises(LayerError, match=cause):
        shop(tmp_path, extra=PREAMBLE + source)


@pytest.mark.parametrize(
    ("kind", "value", "error"),
    [
        *((DirectoryPath, each, ValueError) for each in ("", "a\0", "c:a", "a//b", "a\\b", "a/.")),
        *((FilePath, each, ValueError) for each in (".", "a/", "../a")),
        (FilePath, 5, TypeError),
    ],
)
def test_a_path_must_be_plain(kind, value, error):
    with pytest.raises(error):
        kind(value)


@pytest.mark.parametrize("marker", ["clauz3.trusted", "deal.has('money')"])
def test_an_effect_runs_only_under_a_permit(tmp_path, marker):
    tool = shop(tmp_path, effects=EFFECTS.replace("clauz3.trusted", marker)).tools["shop.refund"]
    from tools.shop.trusted.effects import refund

    with pytest.raises(permit.NoReceipt):
        refund("ann", 5)
    with permit.granted("receipt"):
        assert tool.perform(tool.bind(["ann", 5], {})) is None


def test_preconditions_hold_even_when_deal_is_switched_off(tmp_path):
    tool = shop(tmp_path).tools["shop.refund"]
    deal.disable(warn=False)
    try:
        with pytest.raises(BadCall, match="requires cents != 0"):
            tool.check_preconditions(tool.bind(["ann", 0], {}))
    finally:
        deal.enable(warn=False)


def test_the_digest_covers_the_layers_that_a_program_imports(tmp_path):
    uses, ignores = "from tools.shop.trusted import effects", "import json"
    before, after = shop(tmp_path), shop(tmp_path, effects=EFFECTS + "# edited")
    assert _programs.digest(uses, {}, before) != _programs.digest(uses, {}, after)
    assert _programs.digest(ignores, {}, before) == _programs.digest(ignores, {}, after)
    assert _programs.digest(uses, {"n": 1}, before) != _programs.digest(uses, {"n": 1.0}, before)


def test_odd_but_legal_spellings(tmp_path):
    extra = """
        from __future__ import annotations
        from typing import TYPE_CHECKING, TypeVar
        import clauz3, deal
        if TYPE_CHECKING:
            from collections.abc import Sequence
            from clauz3 import ContractSpec

        T, CHAIN = TypeVar("T", bound="Row"), [deal.has("read"), deal.pre(lambda schema: True)]

        @deal.chain(*CHAIN)
        def select(schema: type[T]) -> list[T]: ...

        def capped(most):
            @clauz3.contract
            def made(names: Sequence[str]) -> ContractSpec:
                return clauz3.effect("select").count() <= most
            return made

        one, two = capped(1), capped(2)
    """
    loaded = shop(tmp_path, extra=extra)
    assert loaded.tools["shop.select"].written == "select(schema: type[Row]) -> list[Row]"
    assert [each.written for each in loaded.contracts.values() if not each.is_general] == [
        f"{name}(names: Sequence[str])" for name in ("one", "two")
    ]


def test_a_tools_name_need_only_be_unique_in_its_layer(tmp_path):
    tool = "import clauz3\n@clauz3.trusted\ndef refund() -> None: ...\n"
    never = "import clauz3\n@clauz3.contract\ndef never(): return clauz3.effect('refund').empty()\n"
    for name, source in {"shop": tool + never, "till": tool, "third": never}.items():
        (folder := tmp_path / "tools" / name / "trusted").mkdir(parents=True)
        (folder / "layer.py").write_text(source)
    loaded = load([tmp_path], shipped=False)
    assert state(loaded.contracts["shop.never"], (), {}, loaded).tools == {"shop.refund"}
    with pytest.raises(BadGuarantee, match=r"could mean shop\.refund and till\.refund"):
        state(loaded.contracts["third.never"], (), {}, loaded)
