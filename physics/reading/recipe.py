"""Applies values to a system in their one order: defaults, preset, file, step, `--set`, and then a launch.

A launch is a special start that the theory works out from the other values, such as steady precession.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, TypeVar

from ..analysis.theory import Missing, formulas, launches, result
from ..model import System
from ..model.doubts import doubt, silenced
from ..model.mistakes import within
from ..model.names import choose, shown
from ..model.parameters import Parameter
from ..model.values import read_value
from ..translation import tr

S = TypeVar("S", bound=System)


def parameter_name(kind: type[System], typed: str) -> str:
    """Return the proper name of the parameter that was typed, or refuse it."""
    name = kind.spelling(typed, kind.parameters()) or typed.strip()
    kind.parameter(name)  # This refuses an unknown name, with a hint.
    return name


class Multiple(NamedTuple):
    """A value that was typed as a multiple of one of the theory's predictions, such as "1.1 critical_spin"."""

    factor: str
    prediction: str

    def value(self, system: System, name: str, unit: str) -> float:
        """Work out the multiple in SI units. `name` and `unit` belong to the quantity that it was typed for."""
        base = result(system, self.prediction)
        if not isinstance(base, float) or formulas(system)[self.prediction].unit != unit:
            raise ValueError(
                tr(
                    "{name} cannot be set from {prediction}, which is not one number in {unit} here",
                    name=name,
                    prediction=self.prediction,
                    unit=unit,
                )
            )
        return base * read_value(name, self.factor, Parameter("Factor"))


def multiple_of(system: System, value: object) -> Multiple | None:
    """Read a typed value as a multiple of a prediction. Return None if it is anything else."""
    text = value.strip()[:200] if isinstance(value, str) else ""
    match = re.fullmatch(r"(?P<factor>.*?)[\s*×]*(?P<word>[^\W\d]\w*)", text)
    if not match or len(match["word"]) <= 2:  # A word of one or two letters is a unit.
        return None
    prediction = system.spelling(match["word"], formulas(system))
    return Multiple(match["factor"] or "1", prediction) if prediction else None


def apply(system: S, values: Mapping[str, object]) -> S:
    """Return the system with these typed values. Multiples of predictions are worked out after the plain values."""
    plain: dict[str, Any] = {}
    relative: dict[str, Multiple] = {}
    with within("", "parameters"):
        kind = system.kind_for(values)
    if kind is not type(system):  # a size comes first, since it says which other parameters there are
        system = _changed_quietly(
            system, {name: size for name, size in kind().values.items() if kind.parameter(name).is_size}
        )
    for key, value in values.items():
        name = parameter_name(type(system), key)
        if multiple := multiple_of(system, value):
            relative[name] = multiple
        else:
            with within("", "parameters", key):
                plain[name] = read_value(name, value, system.parameter(name))
    system = _changed_quietly(system, plain)
    for name, multiple in relative.items():
        system = _changed_quietly(system, {name: multiple.value(system, name, system.parameter(name).unit)})
    return system


def _changed_quietly(system: S, values: Mapping[str, Any]) -> S:
    """Change a system without warnings, since whether a value has any effect depends on values still to come."""
    with silenced():
        return system.changed(**values)


def launched(system: S, name: str) -> S:
    """Return the system with the start that this launch works out, or raise a ValueError if there is none."""
    start = launches(system).get(name, Missing(tr("there are fewer modes")))
    if isinstance(start, Missing):
        raise ValueError(tr("cannot launch {name}: {reason}", name=name, reason=start.reason))
    return _changed_quietly(system, start)


@dataclass(frozen=True)
class Recipe:
    """The values that have been asked for so far. Nothing is worked out until `build`, so a launch can come last."""

    kind: type[System]
    preset: str | None = None
    layers: tuple[Mapping[str, object], ...] = ()  # The values are as typed, and later layers override earlier ones.
    launch: str | None = None
    launch_is_last: bool = False  # If no values follow the launch, it is an error for it to be impossible.
    kept_by_launch: frozenset[str] = frozenset()  # The launch must leave these parameters alone.

    @property
    def sized_kind(self) -> type[System]:
        """The class of the system so far, which is another if a size such as N has been changed."""
        kind = self.kind.kind_for(self.kind.presets[self.preset] if self.preset else {})
        for layer in self.layers:
            kind = kind.kind_for(layer)
        return kind

    def from_preset(self, name: object) -> Self:
        """Start from this preset instead of the defaults."""
        return replace(self, preset=choose(tr("preset"), name, self.kind.presets, owner=self.kind.name))

    def then(self, values: Mapping[str, object], over_launch: bool = False) -> Self:
        """Add a layer of typed values. With `over_launch`, an earlier launch leaves those values alone."""
        kind = self.sized_kind.kind_for(values)
        layer = {parameter_name(kind, key): value for key, value in values.items()}
        if not layer:
            return self
        kept = self.kept_by_launch.union(layer) if over_launch else self.kept_by_launch
        return replace(self, layers=(*self.layers, layer), kept_by_launch=kept, launch_is_last=False)

    def launching(self, name: object) -> Self:
        """End with this launch, in place of any earlier one."""
        # Translators: This noun is a special start that the theory works out, such as steady precession.
        launch = choose(tr("launch"), name, launches(self.sized_kind()), owner=self.kind.name)
        return replace(self, launch=launch, launch_is_last=True, kept_by_launch=frozenset())

    def build(self) -> System:
        """Work out the system, and warn of values that have no effect on it."""
        # The stages are the system before any layer, and then after each one.
        stages = [self.kind.preset(self.preset) if self.preset else self.kind()]
        for layer in self.layers:
            stages.append(apply(stages[-1], layer))
        system = self._launched(stages[-1])
        for layer, before in zip(self.layers, stages, strict=False):
            if type(before) is not type(system):
                continue
            system.review(layer, before.values)
            for name in layer:
                given = stages[-1].values[name]
                # Save writes every parameter, so a value that it merely repeats was not the user's choice.
                as_saved = self.kind.all_given(layer) and given == before.values[name]
                if system.values[name] != given and not as_saved:
                    doubt(
                        tr(
                            "{name} = {value} is replaced, since the launch {launch} comes last",
                            name=name,
                            value=shown(given),
                            launch=self.launch,
                        )
                    )
        self._review_multiples(stages)
        system.review_start()
        return system

    def _review_multiples(self, stages: list[System]) -> None:
        """Warn of each multiple whose prediction was changed by a later layer, after the multiple was worked out."""
        last = {
            name: (value, stage)
            for layer, stage in zip(self.layers, stages[1:], strict=True)
            for name, value in layer.items()
        }
        for name, (value, stage) in last.items():
            multiple = multiple_of(stage, value)
            if multiple and result(stage, multiple.prediction) != result(stages[-1], multiple.prediction):
                doubt(
                    tr(
                        "{name} = {value} was worked out before later values changed {prediction}; "
                        "give it again with them to keep the multiple",
                        name=name,
                        value=shown(value),
                        prediction=multiple.prediction,
                    )
                )

    def _launched(self, system: System) -> System:
        """Apply the launch, if there is one. One that later values have made impossible is only warned of."""
        if not self.launch:
            return system
        try:
            started = launched(system, self.launch)
        except ValueError as error:
            if self.launch_is_last:
                raise
            doubt(tr("{reason}; so it starts without the launch", reason=error))
            return system
        return _changed_quietly(started, {name: system.values[name] for name in self.kept_by_launch})
