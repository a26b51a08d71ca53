"""What every mechanical system offers to the integrator, the scenes and the user."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from .doubts import collected, doubt
from .parameters import Parameter, shown, unknown
from .step import Array, Step

MAX_RATE = 1e5  # rad/s; faster than this, one second of motion takes about a minute to compute

Columns = Mapping[str, Array]


class Column(NamedTuple):
    label: str
    unit: str


class Rate(NamedTuple):
    value: float  # rad/s
    cause: str
    parameters: str  # the names to show in a message, with spaces between


TIME = {"t": Column("Time", "s")}
ENERGIES = {
    "kinetic": Column("Kinetic energy", "J"),
    "potential": Column("Potential energy", "J"),
    "energy": Column("Total energy", "J"),
    "dissipated": Column("Energy lost", "J"),
}


@dataclasses.dataclass(frozen=True, kw_only=True)
class System(ABC):
    """A frozen set of parameters and initial conditions, in SI units and radians."""

    name: ClassVar[str]
    columns: ClassVar[dict[str, Column]]
    presets: ClassVar[dict[str, dict[str, Any]]]
    state_names: ClassVar[tuple[str, ...]]

    def __new__(cls, **values: Any) -> Self:
        for name in values:
            cls.parameter(name)
        system = super().__new__(cls)
        object.__setattr__(system, "_given", tuple(values))
        return system

    def __post_init__(self) -> None:
        for name, parameter in self.parameters().items():
            object.__setattr__(self, name, parameter.checked(name, getattr(self, name)))
        self._settle()
        if self.rate > MAX_RATE:
            raise ValueError(
                f"the motion is too fast to compute: {self._cause()}, and the limit is {MAX_RATE:g} rad/s; "
                "choose less extreme values"
            )
        self.review(vars(self).pop("_given"), {field.name: field.default for field in dataclasses.fields(self)})

    @classmethod
    @cache
    def parameters(cls) -> dict[str, Parameter]:
        return {field.name: field.metadata["parameter"] for field in dataclasses.fields(cls)}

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
    def preset(cls, name: str) -> Self:
        """The system that a preset names."""
        if name not in cls.presets:
            raise unknown(f"{cls.name} preset", name, cls.presets)
        return cls(**cls.presets[name])

    def changed(self, **values: Any) -> Self:
        """A copy with other values. Files, `--set` and the sliders all come through here."""
        with collected():  # doubts about the values that stay were raised when those were given
            system = dataclasses.replace(self, **values)
        system.review(values, vars(self))
        return system

    @abstractmethod
    def initial_state(self) -> Array:
        """The state at t = 0, in the order of `state_names`: `y0` for `solve_ivp`."""

    @abstractmethod
    def rhs(self, t: float, state: Array) -> Sequence[float]:
        """The state's rate of change: `fun` for `solve_ivp`."""

    def observe(self, t: Array, states: Array) -> dict[str, Array]:
        """Every column, from `solve_ivp`'s `t` and `y`. Angles are continuous only if the times are close enough."""
        angles = [
            np.unwrap(np.append(start, np.where(phasor == 0, start, np.angle(phasor))))[1:]
            for start, phasor in zip(self._initial_angles(), self._phasors(states), strict=True)
        ]
        return self._table(np.asarray(t, dtype=float), states, np.array(angles))

    # The rest serves the project itself, and may change.

    @cached_property
    def rate(self) -> float:
        """An estimate of the fastest natural frequency (rad/s). It sets step limits and sampling."""
        return max(1.0, max(self._rates()).value)

    @cached_property
    def start(self) -> dict[str, float]:
        """Every column at t = 0."""
        table = self.observe(np.zeros(1), self.initial_state()[:, None])
        return {name: float(column[0]) for name, column in table.items()}

    def unused(self) -> dict[str, str]:
        """The parameters that are no part of the model as the others have set it, each with the reason and the fix."""
        return {}

    def idle(self) -> dict[str, str]:
        """The parameters that are part of the model but cannot affect this motion, each with the reason."""
        return {}

    def review(self, given: Collection[str], before: Mapping[str, Any]) -> None:
        """Warn about values just given that have no effect. A saved file gives them all, so only changes count."""
        changed = [name for name in given if getattr(self, name) != before[name]]
        asked_for = changed if len(given) == len(self.parameters()) else given
        for names, reasons in ((asked_for, self.unused()), (changed, self.idle())):
            for name in names:
                if name in reasons:
                    doubt(f"{name} = {shown(getattr(self, name))} has no effect: {reasons[name]}")

    @abstractmethod
    def conserved(self) -> dict[str, float]:
        """The scale of each column that stays constant. `energy` stands for energy + dissipated."""

    def drift(self, table: Columns, name: str) -> Array:
        """How far a conserved column has moved, as a fraction of its scale."""
        value = table[name] + table["dissipated"] if name == "energy" else table[name]
        return (value - self.start[name]) / max(self.conserved()[name], 1e-200)

    def _cause(self) -> str:
        rate = max(self._rates())
        values = ", ".join(f"{name} = {getattr(self, name):g}" for name in rate.parameters.split())
        return f"{rate.cause} has a rate of {rate.value:.3g} rad/s ({values})"

    def _table(self, t: Array, states: Array, angles: Array) -> dict[str, Array]:
        table = self._observe(states, angles)
        table.update(t=t, energy=table["kinetic"] + table["potential"])
        return {name: table[name] for name in self.columns}

    @abstractmethod
    def _observe(self, states: Array, angles: Array) -> dict[str, Array]:
        """The columns but `t` and `energy`. `angles` are within half a turn of the phasors' continuous arguments."""

    @abstractmethod
    def _rates(self) -> list[Rate]:
        """Estimates of the natural frequencies."""

    @abstractmethod
    def _scales(self) -> Sequence[float]:
        """A typical size for each component of the state, against which its error is judged."""

    def _settle(self) -> None:  # noqa: B027
        """Fill in automatic values, and check the rules that join several parameters."""

    def _phasors(self, state: Any) -> Sequence[Any]:
        """Complex functions of the state whose arguments the trajectory must keep continuous."""
        return ()

    def _initial_angles(self) -> list[float]:
        return []

    def _impact(self, step: Step) -> tuple[float, Array] | None:
        """The fraction of the step at which the state first jumps, and the state after the jump."""
        return None
