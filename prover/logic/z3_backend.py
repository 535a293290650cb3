"""The only file that talks to Z3. It uses the C API, which costs a tenth of the Python one."""

import functools
import threading
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import z3

from prover.diagnostics import Deadline
from prover.logic.terms import State, Term

_WATCH_SECONDS = 0.05


@functools.cache
def _context() -> Any:
    return z3.Context()


def _array(items: Sequence[Any], kind: Any = z3.Ast) -> tuple[int, Any]:
    return len(items), (kind * len(items))(*items)


def _digits(number: int | Fraction) -> str:
    """By way of Decimal, since `str` and `int` refuse a number of over 4,300 digits."""
    whole = f"{Decimal(number.numerator):f}"
    return whole if number.denominator == 1 else f"{whole}/{Decimal(number.denominator):f}"


class Backend:
    """The translations and solvers of one proof."""

    def __init__(self, effort: int, deadline: Deadline) -> None:
        self.context = ctx = _context().ref()
        self.literals: list[str] = []  # a string is an int; a literal is its index here
        self._effort, self._deadline = effort, deadline
        self._held: list[Any] = []
        self._solvers: list[Any] = []
        self._asts: dict[Term, Any] = {}
        self._functions: dict[Any, Any] = {}
        makers = dict.fromkeys((int, str, object, State), z3.Z3_mk_int_sort)
        makers = {bool: z3.Z3_mk_bool_sort, **makers, float: z3.Z3_mk_real_sort}
        self._sorts = {sort: self._hold_sort(make(ctx)) for sort, make in makers.items()}
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._interrupt_when_overdue, daemon=True)
        self._watcher.start()

    def _interrupt_when_overdue(self) -> None:
        """In place of Z3's own timeout, which goes by the wall clock."""
        while not self._closed.wait(max(self._deadline.left(), _WATCH_SECONDS)):
            if self._deadline.left() <= 0:
                for solver in self._solvers:  # this does nothing to one that is not checking
                    z3.Z3_solver_interrupt(self.context, solver)

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()
        for solver in self._solvers:
            z3.Z3_solver_dec_ref(self.context, solver)
        for ast in self._held:
            z3.Z3_dec_ref(self.context, ast)

    def open_solver(self) -> Any:
        """An empty solver, which lasts until `close`."""
        ctx = self.context
        solver = z3.Z3_mk_simple_solver(ctx)
        z3.Z3_solver_inc_ref(ctx, solver)
        self._solvers.append(solver)
        settings = z3.ParamsRef(_context())
        settings.set("rlimit", self._effort)
        z3.Z3_solver_set_params(ctx, solver, settings.params)
        return solver

    def push(self, solver: Any) -> None:
        z3.Z3_solver_push(self.context, solver)

    def pop(self, solver: Any) -> None:
        z3.Z3_solver_pop(self.context, solver, 1)

    def add(self, solver: Any, terms: Sequence[Term]) -> None:
        for term in terms:
            z3.Z3_solver_assert(self.context, solver, self._ast(term))

    def check(self, solver: Any, assumptions: Sequence[Term]) -> bool | None:
        """Whether everything can be true at once. None if Z3 gave up."""
        self._deadline.check()
        asts = _array([self._ast(term) for term in assumptions])
        result = z3.Z3_solver_check_assumptions(self.context, solver, *asts)
        return {z3.Z3_L_TRUE: True, z3.Z3_L_FALSE: False}.get(result)

    def model(self, solver: Any) -> Any:
        return z3.ModelRef(z3.Z3_solver_get_model(self.context, solver), _context())

    def value(self, model: Any, term: Term) -> Any:
        """A bool, an int or a Fraction; for a string, its identity."""
        ctx, result = self.context, (z3.Ast * 1)()
        z3.Z3_model_eval(ctx, model.model, self._ast(term), True, result)
        if term.sort is bool:
            return z3.Z3_get_bool_value(ctx, result[0]) == z3.Z3_L_TRUE
        ast = self._hold(result[0])
        if z3.Z3_is_algebraic_number(ctx, ast):
            ast = self._hold(z3.Z3_get_algebraic_number_lower(ctx, ast, 20))
        digits = z3.Z3_get_numeral_string(ctx, ast) if z3.Z3_is_numeral_ast(ctx, ast) else "0"
        top, _, bottom = digits.partition("/")
        whole = int(Decimal(top))
        return Fraction(whole, int(Decimal(bottom or 1))) if term.sort is float else whole

    def _hold(self, ast: Any) -> Any:
        z3.Z3_inc_ref(self.context, ast)
        self._held.append(ast)
        return ast

    def _hold_sort(self, sort: Any) -> Any:
        self._hold(z3.Z3_sort_to_ast(self.context, sort))
        return sort

    def _ast(self, term: Term) -> Any:
        ast = self._asts.get(term)
        if ast is None:
            ast = self._asts[term] = self._hold(self._translate(term))
        return ast

    def _translate(self, term: Term) -> Any:
        ctx, hold = self.context, self._hold
        match term.op:
            case "const" if term.sort is bool:
                return (z3.Z3_mk_true if term.data else z3.Z3_mk_false)(ctx)
            case "const" if term.sort is str:
                self.literals.append(term.data)
                return z3.Z3_mk_int(ctx, len(self.literals) - 1, self._sorts[str])
            case "const":
                return z3.Z3_mk_numeral(ctx, _digits(term.data), self._sorts[term.sort])
            case "apply":
                return self._apply((term.data, len(term.args)), term.args, term.sort)
            case "tally":
                return self._apply((term.args[1], term.data), term.args[:1], int)
            case "exists" | "some" | "variable":
                return self._apply(term, (), term.sort)
        args = [self._ast(arg) for arg in term.args]
        match term.op:
            case "and" | "add" | "mul":
                return _VARIADIC[term.op](ctx, *_array(args))
            case "min":
                return z3.Z3_mk_ite(ctx, hold(z3.Z3_mk_le(ctx, *args)), *args)
            case "div" if term.args[1].low < 0:
                # Z3 rounds towards minus infinity only for a positive divisor.
                negated = [self._ast(-arg) for arg in term.args]
                sides = [hold(z3.Z3_mk_div(ctx, *pair)) for pair in (negated, args)]
                return z3.Z3_mk_ite(ctx, self._ast(term.args[1] < 0), *sides)
        return _FIXED[term.op](ctx, *args)

    def _apply(self, key: Any, args: Sequence[Term], sort: type) -> Any:
        ctx, asts = self.context, [self._ast(arg) for arg in args]
        function = self._functions.get(key)
        if function is None:
            name = z3.Z3_mk_int_symbol(ctx, len(self._functions))
            domain = _array([self._sorts[arg.sort] for arg in args], z3.Sort)
            function = z3.Z3_mk_func_decl(ctx, name, *domain, self._sorts[sort])
            self._hold(z3.Z3_func_decl_to_ast(ctx, function))
            self._functions[key] = function
        return z3.Z3_mk_app(ctx, function, *_array(asts))


_VARIADIC = {"and": z3.Z3_mk_and, "add": z3.Z3_mk_add, "mul": z3.Z3_mk_mul}
_FIXED = {
    "not": z3.Z3_mk_not,
    "ite": z3.Z3_mk_ite,
    "eq": z3.Z3_mk_eq,
    "le": z3.Z3_mk_le,
    "div": z3.Z3_mk_div,
    "ratio": z3.Z3_mk_div,
    "real": z3.Z3_mk_int2real,
    "floor": z3.Z3_mk_real2int,
}
