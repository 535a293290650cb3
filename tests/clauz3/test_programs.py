"""Reading a program without Python's parser gives what the parser would."""

import ast
import io
import tokenize
from pathlib import Path

import pytest

from clauz3 import _programs, _tokens

CORPUS = sorted((Path(__file__).parents[1] / "corpus").rglob("*.py"))
AWKWARD = [
    "import a.b as c, d\nfrom e . f import (g as h,  # import i\n j,)\nfrom k import *",
    "from . import a\nfrom .b import c\nfrom ... import d",
    "if x: import a; from b import c\ndef f(x: int = 1): import d",
    "from a \\\n import \\\r\n b\rimport c",
    "\ufeffimport \uff41.\ufb01le",
    "x = 'import a'; y = '''\nimport b\n''' # '''\nimport c",
    "x = '\\''; import a\ny = r'\\\\'; import b\nz = 'a\\\nimport c'",
    "x = 1if'#'else 0xfor'#'; import a",
    "x = f'{y!r:\"^{w}} {{ \\N{EM DASH} #' rf'\\{y}'; import a",
    "def f():\n    x = (yield\nfrom a)\n    raise b from c; import d",
]


@pytest.mark.filterwarnings("ignore::SyntaxWarning", "ignore::DeprecationWarning")
@pytest.mark.parametrize("quotes_nest", [False, True])
def test_the_imports_and_tokens_are_those_that_python_finds(monkeypatch, quotes_nest):
    monkeypatch.setattr(_tokens, "QUOTES_NEST", quotes_nest)
    for source in [*AWKWARD, *(each.read_text() for each in CORPUS)]:
        plain = _tokens.with_plain_newlines(_programs.normalise(source))
        expected = set(_programs.imported_names(ast.parse(plain)))
        assert _programs.imports_of.__wrapped__(source) == expected, source
        theirs = tokenize.generate_tokens(io.StringIO(plain).readline)
        comments = [each.string for each in theirs if each.type == tokenize.COMMENT]
        assert [e.text for e in _tokens.tokens(plain) if e.kind == "comment"] == comments, source


@pytest.mark.parametrize(
    "string", ['f"{row["#"]}"', "f'{f'{a:{'>'}9}'}'", 'f"{a # "\n}"', 'f"{ {1: "}"}[1] }"']
)
def test_where_quotes_nest_an_f_string_is_still_one_token(monkeypatch, string):
    monkeypatch.setattr(_tokens, "QUOTES_NEST", True)
    assert [each.text for each in _tokens.tokens(f"{string}; pay")] == [string, ";", "pay"]


def test_a_program_that_could_be_misread_is_not_parsed(monkeypatch):
    with pytest.raises(SyntaxError, match="an import is too long"):
        _programs.parse(f"from {'a' * 2000} import b")
    monkeypatch.setattr(_tokens, "QUOTES_NEST", True)
    with pytest.raises(SyntaxError, match="format in an f-string"):
        _programs.parse("f'{a:{{1}}}'")
    for misread in set(), {"a", "b"}:
        monkeypatch.setattr(_programs, "imports_of", lambda source, misread=misread: misread)
        with pytest.raises(SyntaxError, match="cannot be followed"):
            _programs.parse("import a")


def test_a_long_module_is_not_copied_for_each_of_its_names():
    names = ",".join(f"n{number}" for number in range(100))
    assert max(map(len, _programs.imports_of(f"from {'a' * 100_000} import {names}"))) < 1100


def test_an_outline_has_no_field_of_an_f_string():
    tree = _programs.outline("def main(to: Literal['a'] = F'{a}' 'b'): print(rf'''{a}\n{b}''')")
    assert "(to: Literal['a']=" in ast.unparse(tree)
    assert not any(isinstance(each, ast.FormattedValue) for each in ast.walk(tree))
