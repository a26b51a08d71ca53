"""What every system offers. These are the names that a new system is written in."""

from ..numerics import Array
from .columns import ENERGIES, Column, Rows
from .events import Event, Wall
from .parameters import declare
from .system import Rate, System

__all__ = ["ENERGIES", "Array", "Column", "Event", "Rate", "Rows", "System", "Wall", "declare"]
