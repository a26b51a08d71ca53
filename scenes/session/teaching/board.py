"""Holds the derivation of the typed system that is shown, as far as it has been worked out."""

from typing import TYPE_CHECKING

from physics.typed import Typed
from physics.typed.interface import Line, derivation_request, unpacked_lines

if TYPE_CHECKING:
    from scenes.session.teaching.deriving import Deriving

Lines = dict[str, list[Line]]  # These are the lines of each step, keyed by the step's name.


class Board:
    """The blackboard of the installed program, on which SymPy writes each derivation when it is asked for."""

    def __init__(self) -> None:
        self.lines: Lines = {}
        self._request = ""
        self._work: Deriving | None = None
        self._steps_shown = 0

    @property
    def busy(self) -> bool:
        return self._work is not None

    def can_write(self, kind: type[Typed]) -> bool:
        """Tell whether this system's derivation can be shown."""
        return True

    def follow(self, kind: type[Typed] | None) -> bool:
        """Work on this system's derivation, or on none. Return whether there is something new to show."""
        request = derivation_request(kind) if kind else ""
        if self._work and request != self._request:
            self._work.end()
            self._work, self._request = None, ""
        if request and request != self._request:
            from scenes.session.teaching.deriving import Deriving  # A published page cannot import it.

            self._work, self._request = Deriving(request), request
            self.lines = self._work.lines
            return True
        has_ended = self._work is not None and self._work.done
        steps_written = len(self.lines)
        is_new = has_ended or steps_written != self._steps_shown
        self._steps_shown = steps_written
        if has_ended:
            self._work = None
        return is_new


class ReadyBoard(Board):
    """The blackboard of a published page, which has no SymPy. Its derivations are keyed by `derivation_request`.

    Each has its steps' `packed_lines`, keyed by the steps' names.
    """

    def __init__(self, written: dict[str, dict[str, str]]) -> None:
        super().__init__()
        self._written = written

    def can_write(self, kind: type[Typed]) -> bool:
        return derivation_request(kind) in self._written

    def follow(self, kind: type[Typed] | None) -> bool:
        request = derivation_request(kind) if kind else ""
        is_new = request != self._request
        if is_new:
            self._request = request
            self.lines = {step: unpacked_lines(text) for step, text in self._written.get(request, {}).items()}
        return is_new
