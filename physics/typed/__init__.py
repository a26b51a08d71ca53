"""Any system from a typed Lagrangian: text → terms → equations → a `System`, with its theory."""

from .building import define, kind_of
from .dynamics.system import Typed

__all__ = ["Typed", "define", "kind_of"]
