"""A call of a tool: its arguments are checked, it is recorded, and it gives any allowed answer."""

from typing import Any

from clauz3.kinds import Kind, kind_of
from clauz3.rows import FIELD_TYPES, is_schema
from clauz3.tools import RESULT, Condition, Tool
from prover.logic.bounds import bounds
from prover.logic.terms import (
    BUILDERS,
    FALSE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    const,
    magnitude,
    subterms,
)
from prover.python import dicts, layer_code
from prover.python.answers import arbitrary
from prover.python.comparing import over, truth
from prover.python.containers import DICTS, contents
from prover.python.machine import Call, Machine
from prover.python.native import adopt
from prover.python.sequences import every_item, mapped
from prover.python.values import (
    EMPTY,
    Choice,
    Record,
    Site,
    Sym,
    Value,
    choice,
    is_scalar,
    term_of,
    type_of,
)


def perform(m: Machine, tool: Tool, args: list[Value], kwargs: dict[str, Value]) -> Value:
    try:
        given = tool.signature.bind(*args, **kwargs).arguments
    except TypeError as error:
        hint = f"It is called as {tool.name}({', '.join(tool.parameters)})."
        m.forbid(TRUE, "bad-call", f"{tool.name}: {error}", hint)
        m.assume(FALSE)
    arguments = {
        name: m.narrow(given[name]) if name in given else adopt(m, parameter.default)
        for name, parameter in tool.signature.parameters.items()
    }
    if type(arguments.get("schema")) is Choice:
        return m.cases(
            arguments["schema"], lambda one: _perform(m, tool, arguments | {"schema": one})
        )
    return _perform(m, tool, arguments)


def _perform(m: Machine, tool: Tool, arguments: dict[str, Value]) -> Value:
    schema = arguments.get("schema") if is_schema(arguments.get("schema")) else None
    for name, kind in tool.parameters.items():
        message = f"{tool.name} needs `{name}` to be {kind}"
        fits = _fits(m, kind, arguments[name], schema)
        m.forbid(~fits, "bad-call", message, "Convert it, or check it first.")
        arguments[name] = m.cases(arguments[name], lambda one: _accepted(m, kind, one, schema))  # noqa: B023
    for condition in tool.preconditions:
        message = f"{tool.name} requires {condition.text}"
        hint = f"Call {tool.name} under an `if` that tests this."
        m.forbid(~_holds(m, condition, arguments), "precondition", message, hint)
    path, line = m.path, m.line
    m.trace.append(made := Call(tool, arguments, path, m.loops, line))
    made.answer = m.answer(tool, arguments)
    return made.answer


def _accepted(m: Machine, kind: Kind, value: Value, schema: Any) -> Value:
    """As the tool gets it. A run with an argument of the wrong type stops here."""
    if _fits(m, kind, value, schema) is FALSE:
        m.assume(FALSE)
    return _frozen(m, value)


def _fits(m: Machine, kind: Kind, value: Value, schema: Any) -> Term:
    """Mirrors `clauz3.kinds.conform`."""

    def of(one: Value) -> Term:
        own = type_of(one)
        match kind.name:
            case "None":
                return const(one is None)
            case "float" if own is int:
                return magnitude(term_of(one)) <= 2**53
            case "bool" | "int" | "str" | "float":
                return const(own is FIELD_TYPES[kind.name] and is_scalar(one))
            case "list" if own is list:
                return every_item(
                    contents(m, one), lambda item: _fits(m, kind.args[0], item, schema)
                )
            case "dict" if own in DICTS:
                kinds = Kind("str"), kind.args[0]
                return every_item(dicts.items(m, one), lambda pair: fields_fit(kinds, pair))
            case "row" if is_schema(own) and (kind.schema or schema or own) is own:
                return fields_fit(map(kind_of, own.__fields__.values()), one.fields)
            case "schema":
                return const(is_schema(one))
            case "union":
                return any_of(_fits(m, member, one, schema) for member in kind.args)
            case "object" if (
                one is None or is_schema(own) or own in (list, *DICTS, *FIELD_TYPES.values())
            ):
                return _fits(m, kind_of(dict if own in DICTS else own), one, None)
        return FALSE

    def fields_fit(kinds: Any, values: Any) -> Term:
        return all_of(_fits(m, *pair, schema) for pair in zip(kinds, values, strict=True))

    return over(value, of)


def _frozen(m: Machine, value: Value) -> Value:
    """A copy that later changes to the store do not reach."""
    if type(value) is Choice:
        return choice((guard, _frozen(m, option)) for guard, option in value.options)
    if type_of(value) in DICTS:
        seq = mapped(dicts.items(m, value), lambda pair: dicts.entry(pair[0], _frozen(m, pair[1])))
        return Record(Site(None, dict), (Sym(ZERO), seq, EMPTY, EMPTY))
    if type_of(value) is list:
        seq = mapped(contents(m, value), lambda item: _frozen(m, item))
        return Record(Site(None, list), (Sym(ZERO), seq))
    return value


def _holds(m: Machine, condition: Condition, values: dict[str, Value]) -> Term:
    given = {name: values[read] for name, read in condition.reads.items()}
    result = layer_code.apply(m, condition.formula, [], given)
    # To deal, a string is the message of a failure.
    return over(result, lambda one: FALSE if type_of(one) is str else truth(m, one))


def any_answer(
    m: Machine, tool: Tool, arguments: dict[str, Value], length: int | None = None
) -> Value:
    schema = arguments.get("schema")
    answer = arbitrary(m, tool.returns, schema if is_schema(schema) else None, length)
    for condition in tool.postconditions:
        before = m.path
        holds = _holds(m, condition, arguments | {RESULT: answer})
        if m.path is not before or not _becomes_fact(m, answer, holds):
            m.assumed.append((tool, before.term, m.path.term & holds))
            m.assume(holds)
    return answer


def _becomes_fact(m: Machine, answer: Value, holds: Term) -> bool:
    """A plain range on a number or a length becomes a fact about it, which keeps paths short."""
    subject = (
        contents(m, answer).length if type_of(answer) is list else getattr(answer, "term", TRUE)
    )
    if subject.op != "apply" or subject.sort not in (int, float):
        return False
    together = all_of([holds, *(fact for fact, _ in subject.data.facts)])
    simple = ("and", "not", "le", "const")
    if not all(
        each is subject or each.op in simple for each in subterms([together], set(subject.args))
    ):
        return False
    low, high = bounds(subject, together)
    ends = [end for end in (low, high) if type(end) is not float]
    # A fact must be one that can hold, so find a number for which it does.
    if not any(_with(together, subject, const(end)) is TRUE for end in ends):
        return False
    subject.data.know(holds)
    return True


def _with(term: Term, subject: Term, number: Term) -> Term:
    if term is subject or term.op == "const":
        return number if term is subject else term
    return BUILDERS[term.op](*(_with(arg, subject, number) for arg in term.args))
