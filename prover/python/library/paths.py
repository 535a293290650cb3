"""The text functions of paths. A `PurePosixPath` has its text as its handle."""

import posixpath
from pathlib import PurePosixPath

from prover.logic import text
from prover.logic.terms import Function, Term, cached, const, eq, implies, ite
from prover.python import strings
from prover.python.accessors import term_of, value_of
from prover.python.library.primitives import path_text
from prover.python.library.registry import attribute, method, models
from prover.python.machine import Machine
from prover.python.native import fold
from prover.python.values import Record, Sym, Value


def _is_one_name(part: Term) -> Term:
    return ~text.test("has", part, "/") & (text.length(part) > 0) & ~text.same(part, const("."))


@cached
def _tidying(count: int) -> Function:
    """The text of the path that is made of these parts."""
    return Function("path", str)


@models(PurePosixPath)
def _path(m: Machine, /, *parts: Value) -> Value:
    texts = [path_text(m, each) for each in parts]
    if all(type(each) is str for each in texts):
        return fold(m, PurePosixPath, *texts)
    *folders, name = map(term_of, texts)
    result = _tidying(len(texts))(*folders, name)
    if all(each.op == "const" for each in folders):
        start = str(PurePosixPath(*(each.data for each in folders), "x")).removesuffix("x")
        result = ite(_is_one_name(name), text.concat([const(start), name]), result)
    return Record(PurePosixPath, (value_of(result),))


@method(PurePosixPath, "as_posix")
def _as_posix(m: Machine, path: Record, /) -> Value:
    return path.fields[0]


@cached
def _naming() -> Function:
    return Function("name", str, alphabet="/".__ne__, on_test=strings.within())


@attribute(PurePosixPath, "name")
def _name(m: Machine, path: Record, /) -> Value:
    whole = path.fields[0]
    return PurePosixPath(whole).name if type(whole) is str else Sym(_naming()(term_of(whole)))


@cached
def _splitting(_: object) -> tuple[Function, Function]:
    """What comes before the extension, and the extension."""
    stem, extension = Function("stem", str), Function("extension", str, alphabet="/".__ne__)

    def rule(_: Term, whole: Term) -> Term:
        own = extension(whole)
        is_dotted = implies(text.length(own) > 0, text.test("starts", own, "."))
        return eq(whole, text.concat([stem(whole), own])) & is_dotted

    def on_test(_: Term, test: text.Test) -> Term:
        whole = _.args[0]
        return eq(test.of(whole), test.of(text.concat([stem(whole), extension(whole)])))

    stem.rule = extension.rule = rule
    stem.on_test, stem.sees_argument_tests = on_test, True
    return stem, extension


@models(posixpath.splitext)
def _splitext(m: Machine, p: Value) -> Value:
    if type(whole := path_text(m, p)) is str:
        return posixpath.splitext(whole)
    return tuple(Sym(each(term_of(whole))) for each in _splitting(posixpath))


@method(PurePosixPath, "with_suffix")
def _with_suffix(m: Machine, path: Record, suffix: Value) -> Value:
    whole = path.fields[0]
    if type(whole) is str or type(suffix) is not str or not suffix[1:].isalnum():
        m.refuse("this suffix")
    m.may_raise("the path may have no name", ValueError)
    stem = _splitting(PurePosixPath)[0](term_of(whole))
    return Record(PurePosixPath, (value_of(text.concat([stem, const(suffix)])),))
