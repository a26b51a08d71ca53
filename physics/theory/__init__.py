"""Closed forms. They share no formula with the equations of motion that they check."""

from typing import Any

from ..system import System
from . import disk, pendulum, top
from .formula import Formula, Missing, Value

_MODULES: dict[str, Any] = {"top": top, "disk": disk, "pendulum": pendulum}


def formulas(system: System) -> dict[str, Formula]:
    return _MODULES[system.name].FORMULAS


def predictions(system: System) -> dict[str, Value]:
    """Each formula's value, or the reason why it has none."""
    values = _MODULES[system.name].predictions(system)
    return {name: values[name] for name in formulas(system)}


def launches(system: System) -> dict[str, dict[str, float] | Missing]:
    """The initial conditions of each special motion, or the reason why there is no such motion."""
    return _MODULES[system.name].launches(system)


def predict(system: System) -> dict[str, Any]:
    """The theory's predictions by name, in SI units, with None where one does not apply."""
    return {name: None if isinstance(value, Missing) else value for name, value in predictions(system).items()}
