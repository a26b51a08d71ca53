"""The one order in which values apply: defaults, preset, file, step, `--set`, and then a launch."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from physics.doubts import collected, doubt
from physics.parameters import Parameter, shown
from physics.system import System
from physics.theory import formulas, launches, predict
from physics.theory.formula import Missing
from scenes.values import choose, read_value, spelling

S = TypeVar("S", bound=System)


def parameter_name(kind: type[System], typed: str) -> str:
    name = spelling(typed, kind.parameters()) or typed.strip()
    kind.parameter(name)  # refuses an unknown one, with a hint
    return name


def apply(system: S, values: Mapping[str, object]) -> S:
    """The system with these typed values. "1.1 critical_spin" is a multiple of a prediction for the others."""
    plain: dict[str, Any] = {}
    relative: dict[str, tuple[str, str]] = {}
    for key, value in values.items():
        name = parameter_name(type(system), key)
        text = value.strip().lower()[:200] if isinstance(value, str) else ""
        multiple = re.fullmatch(r"(.*?)[\s*×]*([a-z_]+)", text)
        if multiple and multiple[2] in formulas(system):
            relative[name] = multiple[1] or "1", multiple[2]
        else:
            plain[name] = read_value(name, value, system.parameter(name))
    system = _quietly(system, plain)
    for name, (factor, prediction) in relative.items():
        base, unit = predict(system)[prediction], system.parameter(name).unit
        if not isinstance(base, float) or formulas(system)[prediction].unit != unit:
            raise ValueError(f"{name} cannot be set from {prediction}, which is not one number in {unit} here")
        system = _quietly(system, {name: base * read_value(name, factor, Parameter("Factor"))})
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
    launch_at: int = 0  # how many layers there were when the launch was named
    own: frozenset[str] = frozenset()  # parameters that the launch must leave alone

    def from_preset(self, name: object) -> Self:
        return replace(self, preset=choose(f"{self.kind.name} preset", name, self.kind.presets))

    def then(self, values: Mapping[str, object], over_launch: bool = False) -> Self:
        layer = {parameter_name(self.kind, key): value for key, value in values.items()}
        own = self.own.union(layer) if over_launch else self.own
        return replace(self, layers=(*self.layers, layer), own=own) if layer else self

    def launching(self, name: object) -> Self:
        launch = choose(f"{self.kind.name} launch", name, launches(self.kind()))
        return replace(self, launch=launch, launch_at=len(self.layers), own=frozenset())

    def build(self) -> System:
        stages = [self.kind.preset(self.preset) if self.preset else self.kind()]
        for layer in self.layers:
            stages.append(apply(stages[-1], layer))
        system = self._launched(stages[-1])
        for layer, before in zip(self.layers, stages, strict=False):
            system.review(layer, vars(before))
            for name in layer:
                given = getattr(stages[-1], name)
                as_saved = len(layer) == len(self.kind.parameters()) and given == getattr(before, name)
                if getattr(system, name) != given and not as_saved:
                    doubt(f"{name} = {shown(given)} has no effect: the launch {self.launch} comes last, and sets it")
        return system

    def _launched(self, system: System) -> System:
        if not self.launch:
            return system
        try:
            started = launched(system, self.launch)
        except ValueError as error:
            if len(self.layers) == self.launch_at:
                raise
            doubt(f"{error}; so it starts without the launch")
            return system
        return _quietly(started, {name: getattr(system, name) for name in self.own})
