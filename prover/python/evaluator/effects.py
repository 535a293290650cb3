"""A call of a tool: its arguments are checked, it is recorded, and it gives any allowed answer."""

from decimal import Decimal

from clauz3 import ToolError
from clauz3._layers.tools import RESULT, Condition, Tool
from clauz3._types.kinds import MOST_PLACES
from clauz3._types.rows import is_schema
from prover.logic.bounds import bounds
from prover.logic.terms import BUILDERS, FALSE, TRUE, Term, all_of, any_of, const, subterms
from prover.python import dicts, heap, opaque
from prover.python.accessors import has_tag, is_untyped, options, samples, type_of
from prover.python.arbitrary import arbitrary
from prover.python.arguments import SPREAD, Parameters, bind
from prover.python.comparing import by_option, truth
from prover.python.containers import contents
from prover.python.dict_layout import keys_of
from prover.python.evaluator import layer_code, prechecks
from prover.python.formatting import some_text
from prover.python.gate import Conformed, Gate
from prover.python.machine import Machine
from prover.python.merging import choose
from prover.python.native import adopt
from prover.python.state import Cause, PathEnded
from prover.python.trace import Call
from prover.python.values import Choice, Record, Ref, Sym, Value


def perform(m: Machine, tool: Tool, args: list[Value], kwargs: dict[str, Value]) -> Value:
    own = tool.signature.parameters.values()
    positional = [each.name for each in own if each.kind <= each.POSITIONAL_OR_KEYWORD]
    by_name = [each.name for each in own if each.kind >= each.POSITIONAL_OR_KEYWORD]
    defaults = {each.name: adopt(m, each.default) for each in own if each.default is not each.empty}
    parameters = Parameters(tool.name, positional, by_name, defaults)
    if SPREAD in kwargs and len(kwargs) > 1:  # Python itself finds a keyword that is given twice
        twice = (
            dicts.has_key(m, option, name)
            for name in kwargs
            for _, option in options(kwargs[SPREAD])
        )
        m.may_raise("an argument may be given twice", TypeError, any_of(twice))
    if SPREAD in kwargs and not _has_text_keys(m, kwargs[SPREAD]):
        m.may_raise("a keyword may not be a string", TypeError)
    with m.setting(handlers=0):  # the gate ends the run, and the program never hears of it
        arguments = {name: m.narrow(v) for name, v in bind(m, parameters, args, kwargs).items()}
    if type(schema := arguments.get("schema")) is Choice:
        return m.cases(schema, lambda option: _perform(m, tool, arguments | {"schema": option}))
    return _perform(m, tool, arguments)


def _has_text_keys(m: Machine, table: Value) -> bool:
    keys = (key for _, option in options(table) for key in samples(keys_of(m, option)))
    return all(type_of(option) is str for key in keys for _, option in options(key))


def _perform(m: Machine, tool: Tool, arguments: dict[str, Value]) -> Value:
    gate = Gate(m, schema if is_schema(schema := arguments.get("schema")) else None)
    with m.setting(handlers=0):
        for name, kind in tool.parameters.items():
            why = f"{tool.name} needs `{name}` to be {kind}"
            arguments[name] = _accepted(
                m, gate.conform(kind, arguments[name]), arguments[name], why
            )
    required = TRUE
    for condition in tool.preconditions:
        message = f"{tool.name} requires {condition.text}"
        hint = f"Call {tool.name} under an `if` that tests this."
        holds = _holds(m, condition, arguments)
        m.forbid(~holds, "precondition", message, hint)
        required &= holds
    m.trace.append(made := Call(tool, arguments, m.path, m.loops, m.line, required))
    m.calls_made += 1
    m.warnings += prechecks.warnings_of(tool, arguments, m.line)
    if m.tools_may_fail and m.handlers:
        made.failed = m.fresh("fails", bool)
        status = choose(m.fresh("has status", bool), Sym(m.fresh("status", int)), None)
        failure = Record(ToolError, (some_text(m), status))
        m.when(made.failed, lambda: m.fail(failure, Cause(f"{tool.name} may fail")))
    made.answer, made.heap = _any_answer(m, tool, arguments), heap.stored(m)
    return made.answer


def _accepted(m: Machine, conformed: Conformed, given: Value, why: str) -> Value:
    """As the tool gets it. A run with an argument of the wrong type stops here."""
    is_typed = not any(is_untyped(option) for _, option in options(given))
    if conformed.allowed is FALSE and type(given) is not Choice and is_typed and given is not None:
        m.forbid(TRUE, "bad-call", why, "Convert it, or check it first.")
        raise PathEnded
    allowed, value = conformed.allowed, conformed.value
    for guard, option in options(value):
        if has_tag(option, Decimal):
            allowed &= ~guard | opaque.parts(option)[2]
            why += f", with at most {MOST_PLACES} places"
    cause = Cause(why, "possible" if is_typed else "likely")
    m.stop(m.settle(~conformed.certain), cause)
    m.fail_if(~allowed, TypeError, cause, droppable=type(given) is Ref)
    return m.narrow(value)


def _holds(m: Machine, condition: Condition, values: dict[str, Value]) -> Term:
    given = {name: values[read] for name, read in condition.reads.items()}
    result = layer_code.apply(m, condition.formula, [], given)
    # To deal, a string is the message of a failure.
    return by_option(result, lambda option: truth(m, option) & ~_is_text(option))


def _is_text(value: Value) -> Term:
    return heap.is_a(value.term, heap.STR) if is_untyped(value) else const(type_of(value) is str)


def _any_answer(m: Machine, tool: Tool, arguments: dict[str, Value]) -> Value:
    schema = arguments.get("schema")
    answer = arbitrary(m, tool.returns, schema if is_schema(schema) else None)
    for condition in tool.postconditions:
        before = m.path
        holds = _holds(m, condition, arguments | {RESULT: answer})
        if m.path is not before or not _becomes_fact(m, answer, holds):
            m.postconditions.append((tool, before.term, m.path.term & holds))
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
    if not all(each.op in simple for each in subterms([together], {subject})):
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
