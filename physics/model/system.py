"""What every mechanical system offers to the solver, the scenes and the user.

A system is a hybrid model. It has a continuous state with named components, and a discrete `Mode`. Each mode has a
right-hand side, and events that change the state or the mode, or end the motion. Most systems have only one mode.
Everything that only some systems offer is in `capabilities.py`.
"""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..numerics import Array
from ..translation import tr
from . import capabilities
from .columns import TIME, Column, Rows
from .modes import MixedModes, Mode
from .parameter_table import parameter_table
from .parameters import LARGEST
from .parametrised import Parametrised
from .state import Samples

MAX_SPREAD = 1e5  # of the fastest rate over the slowest; one radian of the slow motion then takes a minute to compute


@dataclasses.dataclass(frozen=True, kw_only=True)
class System(Parametrised, ABC):
    """A subclass must give its parameters, `name`, `state_names`, `columns`, `initial_state` and `rhs`."""

    state_names: ClassVar[tuple[str, ...]]
    columns: ClassVar[dict[str, Column]] = {}  # `t` is put first
    extras: ClassVar[dict[str, Column]] = {}  # more columns, such as forces, worked out only for those who ask
    modes: ClassVar[tuple[type[Mode], ...]] = (Mode,)  # a motion starts in the first
    periodic: ClassVar[tuple[str, ...]] = ()  # angles in the state, whose whole turns change nothing
    pace: ClassVar[float] = 0.0  # s of its motion to show in each second, if its fastest rate is no guide

    def __init_subclass__(cls) -> None:
        cls.columns = {"t": TIME, **cls.columns}

    @abstractmethod
    def initial_state(self) -> Array:
        """The state at t = 0, in the order of `state_names`: `y0` for `solve_ivp`."""

    @abstractmethod
    def rhs(self, t: float, state: Array) -> Sequence[float]:
        """The state's rate of change: `fun` for `solve_ivp`."""

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        """The columns that are not simply in the state. `energy` is `kinetic` + `potential` unless it is given.

        `states` has a row for each component, and a column for each time.
        """
        return {}

    def derive(self, rows: Rows) -> dict[str, Any]:
        """The `extras`, from the columns."""
        return {}

    def mode(self, key: Any = None) -> Mode:
        """The mode that has this `key`, or by default the one in which a motion starts.

        For many moments or many copies, `key` has a column for each, and the mode stands for them all.
        """
        if key is None or not key.size:
            return self.modes[0](self)
        (numbers,) = key
        if numbers.min() < numbers.max():
            return MixedModes(self, numbers)
        return self.modes[int(numbers.min())](self)

    def table(self, samples: Samples) -> dict[str, Array]:
        """Every column at these moments."""
        t, components = samples.t, dict(zip(self.state_names, samples.states, strict=True))
        table = {"t": t, **components, **self.mode(samples.modes).tabulate(samples)}
        if "energy" not in table and "kinetic" in table and "potential" in table:
            table["energy"] = table["kinetic"] + table["potential"]
        if missing := self.columns.keys() - table.keys():
            raise ValueError(f"the {self.name}'s column {min(missing)!r} is not in its state; return it from tabulate")
        return {name: table[name] if np.ndim(table[name]) else np.full_like(t, table[name]) for name in self.columns}

    def observe(self, t: Array, states: Array) -> dict[str, Array]:
        """Every column, from `solve_ivp`'s `t` and `y`. Angles are continuous only if the times are close enough."""
        t, states = np.asarray(t, dtype=float), np.asarray(states, dtype=float)
        angles = []
        for start, phasor in zip(capabilities.initial_angles(self), capabilities.phasors(self, states), strict=True):
            arguments = np.where(phasor == 0, start, np.angle(phasor))
            angles.append(np.unwrap(np.append(start, arguments))[1:])
        modes = np.repeat(self.mode().key[:, None], len(t), axis=1)
        return self.table(Samples(t, states, np.reshape(angles, (len(angles), len(t))), modes))

    def symbolic(self) -> Any:
        """The Lagrangian and the equations of motion as SymPy's expressions. Only a typed system has them."""
        raise ValueError(
            f"the {self.name} is built in, and only a typed system has equations for SymPy; type its Lagrangian with "
            'define(…), load a typed system such as "double-pendulum", or compare your own equations with its rhs'
        )

    @cached_property
    def start(self) -> dict[str, float]:
        """Every column at t = 0."""
        table = self.observe(np.zeros(1), np.array(self.initial_state(), dtype=float)[:, None])
        return {name: float(column[0]) for name, column in table.items()}

    def _repr_markdown_(self) -> str:
        return parameter_table(self)

    def _check_extremes(self) -> None:
        try:
            with np.errstate(all="ignore"):
                rates, sizes = sorted(capabilities.declared_rates(self)), capabilities.declared_sizes(self)
        except ArithmeticError:
            rates, sizes = [], [math.inf]
        if not (all(size < LARGEST**2 for size in sizes) and all(rate.value < LARGEST for rate in rates)):
            raise ValueError(tr("these values are too large or too small to compute with together; choose milder ones"))
        moving = [rate for rate in rates if rate.value]
        if len(moving) > 1 and moving[-1].value > MAX_SPREAD * moving[0].value:
            slowest, fastest = moving[0], moving[-1]
            usual = max(capabilities.declared_rates(type(self)()))
            if fastest.value > MAX_SPREAD * usual.value:  # otherwise the slow motion is merely too slow to see
                # Translators: {fastest} is "the spin has a rate of 5 rad/s". {slowest} is a noun with its article, in
                # the nominative, such as "the spring".
                message = tr(
                    "the motion is too fast to compute: {fastest}, over {times:g} times that of {slowest}; choose less "
                    "extreme values"
                )
                raise ValueError(
                    message.format(fastest=fastest.describe(self.values), times=MAX_SPREAD, slowest=slowest.cause)
                )
