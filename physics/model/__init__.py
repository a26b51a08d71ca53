"""The description of a mechanical system. These are the names in which a new system is written."""

from ..numerics import Array
from .capabilities import Rate
from .columns import ENERGIES, Column, Rows
from .events import Event, Transition, Wall
from .modes import Mode
from .parameters import declare
from .state import StateLayout
from .system import System

__all__ = [
    "ENERGIES",
    "Array",
    "Column",
    "Event",
    "Mode",
    "Rate",
    "Rows",
    "StateLayout",
    "System",
    "Transition",
    "Wall",
    "declare",
]
