"""Reading CSV, and writing to a StringIO, the output or a log. None of the text is followed."""

import csv
import io
import logging
import sys
from collections.abc import Callable
from dataclasses import replace

from prover.logic.terms import FALSE, TRUE, ZERO, eq
from prover.python import heap
from prover.python.accessors import is_exception, number_of, type_of, value_of
from prover.python.comparing import describe
from prover.python.containers import new, release
from prover.python.iteration import iterate, some_turns, stream, then
from prover.python.library.registry import attribute, method, models
from prover.python.library.table_rows import PlainWriter, Reader
from prover.python.machine import Machine
from prover.python.purity import refuse_hidden_effects
from prover.python.state import Cause
from prover.python.values import Body, Record, Stream, Sym, Value

OUTPUT = Record(io.TextIOBase, ())  # `sys.stdout` and `sys.stderr`
_DIALECT = {"delimiter", "quotechar", "escapechar", "skipinitialspace", "strict", "doublequote"}
_LEVELS = ("debug", "info", "warning", "error", "exception", "critical")


@models(io.StringIO)
def _buffer(m: Machine, initial_value: Value = "", newline: Value = "") -> Value:
    if type_of(initial_value) is not str or not (newline is None or newline in ("", "\n")):
        m.refuse("this StringIO")
    return Record(io.StringIO, ())


@method(io.StringIO, "close")
def _close(m: Machine, _: Value, /) -> None:
    m.hazards.add(heap.CLOSED)


@models(csv.writer)
def _writer(m: Machine, buffer: Value, /, *, lineterminator: Value = "\n") -> Value:
    if type_of(buffer) is not io.StringIO or lineterminator not in ("\n", "\r\n"):
        m.refuse("this writer")
    return Record(PlainWriter, ())


def _reading(
    m: Machine, source: Value, named: dict[str, Value], row: Callable[[], Value]
) -> Stream:
    """Each step gives any row at all, so it does not matter how far the reading has got."""
    if unknown := named.keys() - _DIALECT:
        m.refuse(f"reading CSV with `{min(unknown)}`", "Leave that out.")
    refuse_hidden_effects(m, "reading CSV", *named.values())
    if named or type_of(source) not in (io.StringIO, list) or heap.CLOSED in m.hazards:
        m.may_raise("this may not be CSV")

    def may_fail() -> None:
        m.may_raise("the text may not be CSV")

    def step(body: Body) -> None:
        may_fail()
        m.when(m.fresh("a row ends", bool), lambda: body(row()))
        may_fail()

    def any_rows(body: Body) -> None:
        may_fail()
        some_turns(m, lambda: then(body, may_fail)(row()))

    def rows_of_lines(body: Body) -> None:
        lines(lambda _: step(body))
        step(body)

    if type(source) is not Stream:
        refuse_hidden_effects(m, "reading CSV", source)
        return Stream(any_rows, None, tag=Reader)
    lines = iterate(m, source)
    return stream(m, rows_of_lines)


def _cells(m: Machine) -> Value:
    return new(m, list, heap.any_items(m, lambda at: Sym(m.fresh("cell", str, at))))


@models(csv.reader)
def _reader(m: Machine, source: Value, /, **named: Value) -> Value:
    return _reading(m, source, named, lambda: _cells(m))


@models(csv.DictReader)
def _dict_reader(
    m: Machine, f: Value, fieldnames: Value = None, *, restval: Value = None, **named: Value
) -> Value:
    m.hazards.add(heap.ODD_KEYS)  # a row with too many cells has them under None
    refuse_hidden_effects(m, "reading CSV", fieldnames)
    if fieldnames is not None:
        m.may_raise("these may not be names")
    release(m, restval, fieldnames)

    def row() -> Value:
        made = m.fresh("csv row", object)
        made.data.know(heap.is_a(made, heap.DICT))
        return heap.collection(dict, made)

    reader = _reading(m, f, named, row)
    return replace(reader, tag=csv.DictReader) if reader.used is None else reader


@attribute(csv.DictReader, "fieldnames")
def _fieldnames(m: Machine, _: Value, /) -> Value:
    m.may_raise("the text may not be CSV")
    return heap.anything(m)


@models(print, by_case=False)
def _print(
    m: Machine,
    /,
    *_: Value,
    sep: Value = None,
    end: Value = None,
    file: Value = None,
    flush: Value = 0,
) -> None:
    if not all(type_of(each) in (str, type(None)) for each in (sep, end)):
        m.may_raise("`sep` and `end` must be strings", TypeError)
    if file is not None and type_of(file) not in (io.TextIOBase, io.StringIO):
        m.refuse(f"printing to {describe(file)}", "Leave out `file`.")
    if type_of(file) is io.StringIO and heap.CLOSED in m.hazards:
        m.may_raise("it may be closed")


@models(logging.getLogger)
def _logger(m: Machine, name: Value = None) -> Value:
    if name is not None and type_of(name) is not str:
        m.refuse(f"{describe(name)} as a logger's name", "Pass a string.")
    return Record(logging.Logger, ())


@models(*(getattr(logging, level) for level in _LEVELS), by_case=False)
def _log(m: Machine, msg: Value, /, *args: Value, exc_info: Value = None) -> None:
    """A message that cannot be formatted is dropped, and raises nothing."""
    looks_up = type(msg) is not str or "%(" in msg
    if looks_up and len(args) == 1:
        refuse_hidden_effects(m, "logging by key", *args)
    if type_of(exc_info) not in (bool, type(None)) and not is_exception(type_of(exc_info)):
        m.refuse("this `exc_info`", "Pass True.")


@method(logging.Logger, *_LEVELS, by_case=False)
def _log_to(
    m: Machine, _: str, __: Value, msg: Value, /, *args: Value, exc_info: Value = None
) -> None:
    _log(m, msg, *args, exc_info=exc_info)


@method(logging.Logger, "setLevel")
def _set_level(m: Machine, _: Value, level: Value) -> None:
    is_name = type(level) is str and level in logging.getLevelNamesMapping()
    if type_of(level) is not int and not is_name:
        m.refuse("this level", "Use a constant such as `logging.INFO`.")


@models(logging.basicConfig)
def _configure(
    m: Machine,
    *,
    level: Value = 0,
    format: Value = "%(message)s",
    datefmt: Value = "",
    stream: Value = OUTPUT,
) -> None:
    _set_level(m, None, level)
    if type(format) is not str or type(datefmt) is not str or stream is not OUTPUT:
        m.refuse("these settings of logging", "Give `level` and `format` as constants.")
    try:
        logging.Formatter(format)
    except ValueError:
        m.may_raise("the format is not valid", ValueError)


@models(SystemExit)
def _exit_status(m: Machine, code: Value = None, /) -> Record:
    if code is None or type_of(code) in (int, bool):
        success = TRUE if code is None else eq(number_of(code), ZERO)
    else:
        success = FALSE if type_of(code) is str else m.fresh("is success", bool)
    return Record(SystemExit, (value_of(success),))


@models(sys.exit)
def _exit(m: Machine, code: Value = None, /) -> None:
    m.fail(_exit_status(m, code), Cause("the program exits with an error here"))
