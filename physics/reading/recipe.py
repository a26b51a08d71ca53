"""The one order in which values apply: defaults, preset, file, step, `--set`, and then a launch."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeVar

from ..analysis.theory import Missing, formulas, launches, predict
from ..model import System
from ..model.doubts import collected, doubt
from ..model.mistakes import within
from ..model.names import choose, shown
from ..model.parameters import Parameter
from ..model.units import read_value

S = TypeVar("S", bound=System)


def parameter_name(kind: type[System], typed: str) -> str:
    name = kind.spelling(typed, kind.parameters()) or typed.strip()
    kind.parameter(name)  # refuses an unknown one, with a hint
    return name


class Multiple(NamedTuple):
    factor: str
    prediction: str

    def value(self, system: System, name: str, unit: str) -> float:
        """`name` and `unit` are those of what it is given for."""
        base = predict(system)[self.prediction]
        if not isinstance(base, float) or formulas(system)[self.prediction].unit != unit:
            raise ValueError(f"{name} cannot be set from {self.prediction}, which is not one number in {unit} here")
        return base * read_value(name, self.factor, Parameter("Factor"))


def multiple_of(system: System, value: object) -> Multiple | None:
    text = value.strip()[:200] if isinstance(value, str) else ""
    match = re.fullmatch(r"(.*?)[\s*×]*([^\W\d]\w*)", text)
    name = match and len(match[2]) > 2 and system.spelling(match[2], formulas(system))  # a shorter one is a unit
    return Multiple(match[1] or "1", name) if match and name else None


def apply(system: S, values: Mapping[str, object]) -> S:
    """The system with these typed values. "1.1 critical_spin" is a multiple of a prediction for the others."""
    plain: dict[str, Any] = {}
    relative: dict[str, Multiple] = {}
    for key, value in values.items():
        name = parameter_name(type(system), key)
        if multiple := multiple_of(system, value):
            relative[name] = multiple
        else:
            with within("", "parameters", key):
                plain[name] = read_value(name, value, system.parameter(name))
    system = _quietly(system, plain)
    for name, multiple in relative.items():
        system = _quietly(system, {name: multiple.value(system, name, system.parameter(name).unit)})
    return system


def _quietly(system: S, values: Mapping[str, Any]) -> S:
    """Whether a value has any effect can be judged only when all the others are in."""
    with collected():
        return system.changed(**values)


def launched(system: S, name: str) -> S:
    start = launches(system)[name]
    if isinstance(start, Missing):
        raise ValueError(f"cannot launch {name}: {start.reason}")
    return _quietly(system, start)


@dataclass(frozen=True)
class Recipe:
    """What has been asked for so far. Nothing is worked out until `build`, so that a launch can come last."""

    kind: type[System]
    preset: str | None = None
    layers: tuple[Mapping[str, object], ...] = ()  # values as typed, the later over the earlier
    launch: str | None = None
    launch_is_last: bool = False  # no values follow it, so it is a mistake if it cannot be made
    own: frozenset[str] = frozenset()  # parameters that the launch must leave alone

    def from_preset(self, name: object) -> Self:
        return replace(self, preset=choose(f"{self.kind.name} preset", name, self.kind.presets))

    def then(self, values: Mapping[str, object], over_launch: bool = False) -> Self:
        layer = {parameter_name(self.kind, key): value for key, value in values.items()}
        own = self.own.union(layer) if over_launch else self.own
        return replace(self, layers=(*self.layers, layer), own=own, launch_is_last=False) if layer else self

    def launching(self, name: object) -> Self:
        launch = choose(f"{self.kind.name} launch", name, launches(self.kind()))
        return replace(self, launch=launch, launch_is_last=True, own=frozenset())

    def build(self) -> System:
        stages = [self.kind.preset(self.preset) if self.preset else self.kind()]
        for layer in self.layers:
            stages.append(apply(stages[-1], layer))
        system = self._launched(stages[-1])
        for layer, before in zip(self.layers, stages, strict=False):
            system.review(layer, before.values)
            for name in layer:
                given = stages[-1].values[name]
                as_saved = self.kind.all_given(layer) and given == before.values[name]
                if system.values[name] != given and not as_saved:
                    doubt(f"{name} = {shown(given)} is replaced, since the launch {self.launch} comes last")
        self._review_multiples(stages)
        return system

    def _review_multiples(self, stages: list[System]) -> None:
        """A multiple of a prediction is worked out in its own layer, and later ones may change that prediction."""
        last = {
            name: (value, stage)
            for layer, stage in zip(self.layers, stages[1:], strict=True)
            for name, value in layer.items()
        }
        for name, (value, stage) in last.items():
            multiple = multiple_of(stage, value)
            if multiple and predict(stage)[multiple.prediction] != predict(stages[-1])[multiple.prediction]:
                doubt(
                    f"{name} = {shown(value)} was worked out before later values changed {multiple.prediction}; "
                    "give it again with them to keep the multiple"
                )

    def _launched(self, system: System) -> System:
        if not self.launch:
            return system
        try:
            started = launched(system, self.launch)
        except ValueError as error:
            if self.launch_is_last:
                raise
            doubt(f"{error}; so it starts without the launch")
            return system
        return _quietly(started, {name: system.values[name] for name in self.own})
