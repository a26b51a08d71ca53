"""Terms as plain Python, which runs on floats or on arrays. It holds only numbers, and names that are made here."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .terms import OPERATIONS, Term, logistic, ordered, sech

_ON_FLOATS: dict[str, Any] = {"__builtins__": {}, "sqrt": math.sqrt, **OPERATIONS}
_ON_ARRAYS = {name: getattr(np, name, None) for name in _ON_FLOATS} | {"min": np.minimum, "max": np.maximum}
_ON_ARRAYS |= {"__builtins__": {}, "sech": partial(sech, exp=np.exp), "logistic": partial(logistic, exp=np.exp)}
_POWERS = {2.0: "{0} * {0}", 0.5: "sqrt({0})", -0.5: "1.0 / sqrt({0})", -1.0: "1.0 / {0}"}

Function = Callable[..., tuple[Any, ...]]


def _name(term: Term) -> str:
    return f"v{term.index}"


def _expression(term: Term, name: Callable[[Term], str]) -> str:
    if term.operation in "+-*/":
        form = f"{{0}} {term.operation} {{1}}"
    elif term.operation == "negative":
        form = "-{0}"
    elif term.operation == "pow" and term.parts[1].number in _POWERS:
        form = _POWERS[term.parts[1].number]
    else:
        form = f"{term.operation}({', '.join('{}' for _ in term.parts)})"
    return form.format(*map(name, term.parts))


def _in_place(term: Term, name: Callable[[Term], str]) -> str | None:
    """The statement that works out a term in the array of one of its operands, if it has taken that one's name."""
    if term.operation not in ("+", "-", "*", "/"):
        return None
    left, right = map(name, term.parts)
    if name(term) == right and term.operation in ("+", "*"):
        left, right = right, left
    return f"{left} {term.operation}= {right}" if name(term) == left else None


def _listed(terms: Sequence[Term], name: Callable[[Term], str] = _name) -> str:
    return "".join(f"{name(term)}, " for term in terms)


def _body(steps: Sequence[Term], outputs: Sequence[Term], in_place: bool = False) -> list[str]:
    """A name is used again once its value has served, which keeps arrays few, and so in the processor's cache."""
    last_use = {part: term for term in steps for part in term.parts} | dict.fromkeys(outputs)
    names: dict[Term, str] = {}
    lines, free = [], []

    def name(term: Term) -> str:
        return names.get(term) or _name(term)

    for term in steps:
        free += [names[part] for part in dict.fromkeys(term.parts) if part in names and last_use[part] is term]
        names[term] = free.pop() if free else _name(term)
        update = _in_place(term, name) if in_place else None
        lines.append(update or f"{names[term]} = {_expression(term, name)}")
    return [*lines, f"return ({_listed(outputs, name)})"]


class Bound(NamedTuple):
    on_floats: Function  # it raises an error outside its domain
    on_arrays: Function  # it gives NaN there


class Code:
    """Outputs as a function of inputs. What depends only on the constants is worked out once, in `bind`.

    `checks` are computed and dropped, so that the function fails wherever they would.
    `in_place` makes fewer arrays, and is only for code whose inputs are always arrays of one shape.
    """

    def __init__(
        self,
        outputs: Sequence[Term],
        inputs: Sequence[Term],
        constants: Sequence[Term],
        checks: Sequence[Term] = (),
        in_place: bool = False,
    ) -> None:
        varying = sum(variable.inputs for variable in inputs)
        terms = ordered([*outputs, *checks])
        steps, numbers = [term for term in terms if term.parts], [term for term in terms if term.number is not None]
        fixed = [term for term in steps if not term.inputs & varying]
        changing = [term for term in steps if term.inputs & varying]
        held = _listed([*constants, *numbers, *fixed])  # numbers too, so that `bind` can hand them over as arrays
        lines = [
            f"def prepare({_listed(constants)}):",
            *(f"    {_name(term)} = {term.number!r}" for term in numbers),
            *(f"    {line}" for line in _body(fixed, [*constants, *numbers, *fixed])),
            f"def bind({held}):",
            f"    def function({_listed(inputs)}):",
            *(f"        {line}" for line in _body(changing, outputs, in_place)),
            "    return function",
        ]
        self.source = "\n".join(lines)
        compiled = compile(self.source, "<derived equations>", "exec")
        self._floats: dict[str, Any] = dict(_ON_FLOATS)
        self._arrays: dict[str, Any] = dict(_ON_ARRAYS)
        for names in (self._floats, self._arrays):
            exec(compiled, names)

    @np.errstate(all="ignore")
    def bind(self, constants: Sequence[Any]) -> Bound:
        """Where constants are arrays, with an entry for each copy, even `on_floats` gives arrays."""
        held = self._arrays["prepare"](*map(np.float64, constants))
        on_arrays = self._arrays["bind"](*map(np.asarray, held))  # NumPy takes these more quickly than scalars
        has_arrays = any(isinstance(constant, np.ndarray) for constant in constants)
        return Bound(on_arrays if has_arrays else self._floats["bind"](*map(float, held)), on_arrays)
