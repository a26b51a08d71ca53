"""What every mechanical system offers to the solver, the scenes and the user."""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..numerics import Array
from ..numerics.work import Work
from .columns import TIME, Column, Rows
from .doubts import collected, doubt
from .events import Event
from .mode import Mode
from .names import shown, spelling, unknown
from .parameters import LARGEST, Parameter
from .stack import Stack, one_by_one

MAX_SPREAD = 1e5  # of the fastest rate over the slowest; one radian of the slow motion then takes a minute to compute


class Rate(NamedTuple):
    value: float  # rad/s
    cause: str
    parameters: tuple[str, ...] = ()  # the ones to show in a message

    def describe(self, system: "System") -> str:
        values = ", ".join(f"{name} = {system.values[name]:g}" for name in self.parameters)
        return f"{self.cause} has a rate of {self.value:.3g} rad/s" + (f" ({values})" if values else "")


@dataclasses.dataclass(frozen=True, kw_only=True)
class System(ABC):
    """A frozen set of parameters and initial conditions, in SI units and radians.

    A subclass must give its parameters, `name`, `state_names`, `columns`, `initial_state` and `rhs`.
    """

    name: ClassVar[str]
    state_names: ClassVar[tuple[str, ...]]
    columns: ClassVar[dict[str, Column]] = {}  # `t` is put first
    extras: ClassVar[dict[str, Column]] = {}  # more columns, such as forces, worked out only for those who ask
    periodic: ClassVar[tuple[str, ...]] = ()  # angles in the state, whose whole turns change nothing
    presets: ClassVar[dict[str, dict[str, Any]]] = {}
    pace: ClassVar[float] = 0.0  # s of its motion to show in each second, if its fastest rate is no guide
    patience: ClassVar[int] = 100_000  # steps for one radian of the fastest motion, after which the solver gives up
    copied: ClassVar[tuple[str, ...]] = ()  # the cached constants that `slopes`, `tabulate` and `derive` use

    @abstractmethod
    def initial_state(self) -> Array:
        """The state at t = 0, in the order of `state_names`: `y0` for `solve_ivp`."""

    @abstractmethod
    def rhs(self, t: float, state: Array) -> Sequence[float]:
        """The state's rate of change: `fun` for `solve_ivp`."""

    # What a system may give.

    def tabulate(self, t: Array, states: Array) -> dict[str, Array]:
        """The columns that are not simply in the state. `energy` is `kinetic` + `potential` unless it is given.

        `states` has a row for each component, and then one for each phasor's argument, to within half a turn.
        """
        return {}

    def derive(self, rows: Rows) -> dict[str, Any]:
        """The `extras`, from the columns."""
        return {}

    def why_empty(self, column: str) -> str:
        """Why one of the `extras` has no values, if this system cannot know them."""
        return ""

    def asked_for(self, column: str) -> str:
        """This column's name, which the user has asked for. If the column is empty, a warning says why."""
        if cause := self.why_empty(column):
            doubt(f"{column} is empty: {cause}")
        return column

    def settle(self) -> None:  # noqa: B027
        """Fill in automatic values, and check the rules that join several parameters."""

    def rates(self) -> list[Rate]:
        """Estimates of the natural frequencies. Without them and `sizes`, a pilot run finds both."""
        return []

    def sizes(self) -> Sequence[float]:
        """A typical size for each component of the state, against which its error is judged."""
        return ()

    def first_rate(self, linear: float) -> tuple[float, bool]:
        """The rate with which the pilot run begins (rad/s), or 0; and whether the motion has no time scale at all.

        `linear` is the rate of the linear equations at the start.
        """
        return linear, False

    def widened(self, sizes: Array, rate: float) -> Array:
        """The sizes that a pilot run has found at this rate (rad/s), raised where they are only rounding noise."""
        return sizes

    def error_scales(self, sizes: Array) -> Array:
        """What each component's error is judged against, while the component itself is smaller."""
        return sizes

    def longest_step(self, t: Any, state: Array) -> Any:
        """From this state (s), if a longer one could leap over a brief force."""
        return math.inf

    def leaves_at(self) -> float:
        """When the motion has run away from the scale of its start for good (s), if it does."""
        return math.inf

    def why_stopped(self, t: float, state: Array) -> str:
        """The likely cause, and its fix, if the motion cannot be followed past this state; or "" if none is known."""
        return ""

    def conserved(self) -> dict[str, float]:
        """The scale of each column that stays constant. `energy` stands for energy + dissipated.

        The solver watches them all, and stops rather than let one drift.
        """
        return {}

    def watched(self) -> dict[str, float]:
        """Those of `conserved` that the solver checks after every step."""
        return self.conserved()

    def balances(self, names: Sequence[str], t: Array, states: Array) -> Array:
        """A row of values for each of these conserved quantities, from the arguments that `tabulate` takes."""
        rows = self.table(t, states)
        return np.array([rows[name] + (rows.get("dissipated", 0) if name == "energy" else 0) for name in names])

    def balance_sizes(self, names: Sequence[str], t: Array, states: Array) -> Array:
        """As `balances`, but the size of the parts that each is made of."""
        rows = self.table(t, states)
        parts = sum(abs(rows[part]) for part in ("kinetic", "potential", "dissipated") if part in rows)
        return np.array([abs(rows[name]) + (parts if name == "energy" else 0) for name in names])

    def mode(self, sides: Array | None = None) -> Mode:
        """The equations with their switches on these sides, or by default with all of them at zero."""
        return Mode(self, np.zeros(0) if sides is None else sides)

    def events(self) -> Sequence[Event]:
        """The moments at which the state jumps."""
        return ()

    def phasors(self, state: Any) -> Sequence[Any]:
        """Complex functions of the state whose arguments the trajectory must keep continuous."""
        return ()

    def initial_angles(self) -> list[float]:
        """The phasors' arguments at t = 0, whole turns included."""
        return []

    def unused(self) -> dict[str, str]:
        """The parameters that are no part of the model as the others have set it, each with the reason and the fix."""
        return {}

    def idle(self) -> dict[str, str]:
        """The parameters that are part of the model but cannot affect this motion, each with the reason."""
        return {}

    def review(self, given: Collection[str], before: Mapping[str, Any]) -> None:
        """Warn about values just given that have no effect. A saved file gives them all, so only changes count."""
        changed = [name for name in given if self.values[name] != before[name]]
        asked_for = changed if self.all_given(given) else given
        for names, reasons in ((asked_for, self.unused()), (changed, self.idle())):
            for name in names:
                if name in reasons:
                    doubt(f"{name} = {shown(self.values[name])} has no effect: {reasons[name]}")

    # What a system may give for clouds, sections and exponents.

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        """`rhs` for many copies: each component is an array, and so may any parameter be. NaN is for no value."""
        raise NotImplementedError

    def why_no_copies(self) -> str:
        if self.events():
            return f"the {self.name} has impacts, at which neighbouring motions jump apart"
        return f"the {self.name}'s equations are not written for arrays" * (type(self).slopes is System.slopes)

    def whole_turns(self) -> set[str]:
        """The columns that are angles, and count only within a turn."""
        return {name for name, column in self.columns.items() if column.unit == "rad"}

    def drive_period(self) -> Callable[[Any], Any] | None:
        """If its equations repeat in time: from this system, or from copies of it, their period (s)."""
        return None

    def starting_from(self, rows: Rows) -> dict[str, Any]:
        """The initial conditions that start it as in these rows. A ValueError says why there are none."""
        return {name: rows[name if name in rows else name.removesuffix("0").rstrip("_")] for name in self.starts()}

    def stacked(self, values: Mapping[str, Array]) -> Work[Stack]:
        """The copies that have these values."""
        return one_by_one(self, values)

    def with_arrays(self, differing: Mapping[str, Array]) -> Self:
        """Stands for several copies, but only in `slopes`, `longest_step`, `table` and `derive`."""
        many = object.__new__(type(self))
        vars(many).update(self.values, **{name: getattr(self, name) for name in self.copied})
        vars(many).update(differing)
        return many

    # What every system gets.

    def __init_subclass__(cls) -> None:
        cls.columns = {"t": TIME, **cls.columns}

    def __new__(cls, /, **values: Any) -> Self:
        for name in values:
            cls.parameter(name)
        system = super().__new__(cls)
        object.__setattr__(system, "_given", tuple(values))
        return system

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            object.__setattr__(self, name, parameter.checked(name, getattr(self, name)))
        self.settle()
        defaults = {field.name: field.default for field in dataclasses.fields(self)}
        given = vars(self).pop("_given")
        if given:
            self._check_extremes()
        self.review(given, defaults)

    @property
    def values(self) -> Mapping[str, Any]:
        """Each parameter's, by its name."""
        return {name: getattr(self, name) for name in self.parameters()}

    def _check_extremes(self) -> None:
        try:
            with np.errstate(all="ignore"):
                rates, sizes = sorted(self.rates()), self.sizes()
        except ArithmeticError:
            rates, sizes = [], [math.inf]
        if not (all(size < LARGEST**2 for size in sizes) and all(rate.value < LARGEST for rate in rates)):
            raise ValueError("these values are too large or too small to compute with together; choose milder ones")
        moving = [rate for rate in rates if rate.value]
        if len(moving) > 1 and moving[-1].value > MAX_SPREAD * moving[0].value:
            slowest, fastest = moving[0], moving[-1]
            if fastest.value > MAX_SPREAD * max(type(self)().rates()).value:  # else the slow one is merely left out
                raise ValueError(
                    f"the motion is too fast to compute: {fastest.describe(self)}, over {MAX_SPREAD:g} times that of "
                    f"{slowest.cause}; choose less extreme values"
                )

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Parameter]:
        fields = dataclasses.fields(cls)
        if any(isinstance(value, dataclasses.Field) for value in vars(cls).values()):
            raise ValueError(f"{cls.__name__} needs @dataclass(frozen=True, kw_only=True) above it")
        if plain := [field.name for field in fields if "parameter" not in field.metadata]:
            raise ValueError(f"{cls.__name__}.{plain[0]} must be made by declare(...), or else have no annotation")
        return {field.name: field.metadata["parameter"] for field in fields}

    @classmethod
    def spelling(cls, name: object, valid: Iterable[str]) -> str | None:
        """Which of these parameters, columns or the like a name means."""
        return spelling(name, valid)

    @classmethod
    def parameter(cls, name: str) -> Parameter:
        if name not in cls.parameters():
            meant = (
                key
                for typed in (name, name.lower())  # M and m may differ
                for key, parameter in cls.parameters().items()
                if typed in (*parameter.known_as, parameter.label.lower())
            )
            raise unknown(f"{cls.name} parameter", name, cls.parameters(), next(meant, ""))
        return cls.parameters()[name]

    @classmethod
    def starts(cls) -> list[str]:
        """The parameters that are initial conditions."""
        return [name for name, parameter in cls.parameters().items() if name.endswith("0") or parameter.start]

    @classmethod
    def all_given(cls, names: Collection[str]) -> bool:
        """As in a saved file. An older one may lack an initial condition."""
        return set(cls.parameters()) <= {*names, *cls.starts()} and len(names) > len(cls.starts())

    @classmethod
    def preset(cls, name: str) -> Self:
        """The system that a preset names."""
        if name not in cls.presets:
            raise unknown(f"{cls.name} preset", name, cls.presets)
        return cls(**cls.presets[name])

    def changed(self, /, **values: Any) -> Self:
        """A copy with other values. Files, `--set` and the sliders all come through here."""
        with collected():  # doubts about the values that stay were raised when those were given
            system = dataclasses.replace(self, **values)
        system.review(values, self.values)
        return system

    def observe(self, t: Array, states: Array) -> dict[str, Array]:
        """Every column, from `solve_ivp`'s `t` and `y`. Angles are continuous only if the times are close enough."""
        angles = []
        for start, phasor in zip(self.initial_angles(), self.phasors(states), strict=True):
            arguments = np.where(phasor == 0, start, np.angle(phasor))
            angles.append(np.unwrap(np.append(start, arguments))[1:])
        return self.table(np.asarray(t, dtype=float), np.vstack([states, *angles]))

    def table(self, t: Array, states: Array) -> dict[str, Array]:
        """Every column, from the arguments that `tabulate` takes."""
        table = {"t": t, **dict(zip(self.state_names, states, strict=False)), **self.tabulate(t, states)}
        if "energy" not in table and "kinetic" in table and "potential" in table:
            table["energy"] = table["kinetic"] + table["potential"]
        if missing := self.columns.keys() - table.keys():
            raise ValueError(f"the {self.name}'s column {min(missing)!r} is not in its state; return it from tabulate")
        return {name: table[name] if np.ndim(table[name]) else np.full_like(t, table[name]) for name in self.columns}

    @cached_property
    def start(self) -> dict[str, float]:
        """Every column at t = 0."""
        table = self.observe(np.zeros(1), np.array(self.initial_state(), dtype=float)[:, None])
        return {name: float(column[0]) for name, column in table.items()}

    def drift(self, rows: Rows, name: str) -> Array:
        """How far a conserved column has moved, as a fraction of its scale."""
        lost = rows.get("dissipated", 0) if name == "energy" else 0
        return (rows[name] + lost - self.start[name]) / max(self.conserved()[name], 1e-200)
