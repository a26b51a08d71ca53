"""Turns terms into straight-line Python, which runs on floats or on arrays.

The source holds only numbers and names that are made here, so nothing that a user typed is ever executed. For the
output −(k / m) x, with the input x and the constants k and m, it is like this:

    def prepare(v2, v3):            # run once for each set of constants
        v5 = v2 / v3
        return (v2, v3, v5)
    def bind(v2, v3, v5):
        def function(v4):           # run at every evaluation
            v6 = v4 * v5
            v6 = -v6
            return (v6,)
        return function
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .terms import OPERATIONS, Term, logistic, mask_of, sech, subterms

# These are the only global names that generated code can see.
_FLOAT_NAMESPACE: dict[str, Any] = {"__builtins__": {}, "sqrt": math.sqrt, **OPERATIONS}
_ARRAY_NAMESPACE: dict[str, Any] = {
    **{name: getattr(np, name, None) for name in _FLOAT_NAMESPACE},
    "__builtins__": {},
    "min": np.minimum,
    "max": np.maximum,
    "sech": partial(sech, exp=np.exp),
    "logistic": partial(logistic, exp=np.exp),
}
_INFIX = "+", "-", "*", "/"
_QUICK_POWERS = {2.0: "{0} * {0}", 0.5: "sqrt({0})", -0.5: "1.0 / sqrt({0})", -1.0: "1.0 / {0}"}  # by the exponent

Function = Callable[..., tuple[Any, ...]]
Naming = Callable[[Term], str]  # gives the Python variable that holds a term's value


def _own_name(term: Term) -> str:
    return f"v{term.index}"


def _expression(term: Term, name: Naming) -> str:
    """The Python expression that computes a term from its operands."""
    operands = [name(operand) for operand in term.operands]
    if term.operation in _INFIX:
        return f"{operands[0]} {term.operation} {operands[1]}"
    if term.operation == "negative":
        return f"-{operands[0]}"
    if term.operation == "pow" and term.operands[1].number in _QUICK_POWERS:
        return _QUICK_POWERS[term.operands[1].number].format(operands[0])
    return f"{term.operation}({', '.join(operands)})"


def _in_place_statement(term: Term, name: Naming) -> str | None:
    """A statement such as `v5 *= v3`, if the term has taken over the name of a suitable operand; otherwise None."""
    if term.operation not in _INFIX:
        return None
    left, right = map(name, term.operands)
    if name(term) == right and term.operation in ("+", "*"):
        left, right = right, left
    return f"{left} {term.operation}= {right}" if name(term) == left else None


def _name_list(terms: Sequence[Term], name: Naming = _own_name) -> str:
    return "".join(f"{name(term)}, " for term in terms)


def _function_body(steps: Sequence[Term], outputs: Sequence[Term], in_place: bool = False) -> list[str]:
    """The lines that compute each step in turn, and return the outputs.

    A name is used again once its value is no longer needed. Few arrays then exist at a time, and they stay in the
    processor's cache.
    """
    last_user: dict[Term, Term | None] = {operand: term for term in steps for operand in term.operands}
    last_user |= dict.fromkeys(outputs)  # an output is needed to the end
    names: dict[Term, str] = {}
    lines, free_names = [], []

    def name(term: Term) -> str:
        return names.get(term) or _own_name(term)

    for term in steps:
        for operand in dict.fromkeys(term.operands):
            if operand in names and last_user[operand] is term:
                free_names.append(names[operand])
        names[term] = free_names.pop() if free_names else _own_name(term)
        update = _in_place_statement(term, name) if in_place else None
        lines.append(update or f"{names[term]} = {_expression(term, name)}")
    return [*lines, f"return ({_name_list(outputs, name)})"]


class BoundCode(NamedTuple):
    """Generated code whose constants have values. Each function takes the inputs, and returns the outputs."""

    on_floats: Function  # raises ValueError or ArithmeticError outside its domain
    on_arrays: Function  # gives NaN outside its domain


class Code:
    """Computes outputs from inputs and constants. What depends only on the constants is worked out once, in `bind`.

    The `checks` are computed and thrown away, so that the function fails wherever one of them has no value.
    With `in_place` the code makes fewer arrays, but all its inputs must then be arrays of the same shape.
    """

    def __init__(
        self,
        outputs: Sequence[Term],
        inputs: Sequence[Term],
        constants: Sequence[Term],
        checks: Sequence[Term] = (),
        in_place: bool = False,
    ) -> None:
        input_mask = mask_of(inputs)
        terms = subterms([*outputs, *checks])
        numbers = [term for term in terms if term.number is not None]
        constant_steps = [term for term in terms if term.operands and not term.variable_mask & input_mask]
        varying_steps = [term for term in terms if term.operands and term.variable_mask & input_mask]
        prepared = [*constants, *numbers, *constant_steps]  # with the numbers, so that `bind` can make them arrays too
        lines = [
            f"def prepare({_name_list(constants)}):",
            *(f"    {_own_name(term)} = {term.number!r}" for term in numbers),
            *(f"    {line}" for line in _function_body(constant_steps, prepared)),
            f"def bind({_name_list(prepared)}):",
            f"    def function({_name_list(inputs)}):",
            *(f"        {line}" for line in _function_body(varying_steps, outputs, in_place)),
            "    return function",
        ]
        self.source = "\n".join(lines)
        compiled = compile(self.source, "<derived equations>", "exec")
        self._for_floats, self._for_arrays = dict(_FLOAT_NAMESPACE), dict(_ARRAY_NAMESPACE)
        for namespace in (self._for_floats, self._for_arrays):
            exec(compiled, namespace)

    @np.errstate(all="ignore")
    def bind(self, constants: Sequence[Any]) -> BoundCode:
        """The functions for these values of the constants.

        A constant may be an array, with an entry for each copy of a system. Even `on_floats` then returns arrays.
        """
        prepared = self._for_arrays["prepare"](*map(np.float64, constants))
        on_arrays = self._for_arrays["bind"](*map(np.asarray, prepared))  # NumPy is quicker with these than scalars
        if any(isinstance(constant, np.ndarray) for constant in constants):
            return BoundCode(on_arrays, on_arrays)
        return BoundCode(self._for_floats["bind"](*map(float, prepared)), on_arrays)
