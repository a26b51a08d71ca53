"""The derivation of the typed system that is shown, as far as it has been worked out."""

from typing import TYPE_CHECKING

from physics.typed import Typed
from physics.typed.interface import Line

if TYPE_CHECKING:
    from scenes.session.teaching.deriving import Deriving

Lines = dict[str, list[Line]]  # by step


class Board:
    def __init__(self) -> None:
        self.lines: Lines = {}
        self._source = ""
        self._work: Deriving | None = None
        self._seen = 0

    @property
    def busy(self) -> bool:
        return self._work is not None

    def can_write(self, kind: type[Typed]) -> bool:
        return True

    def follow(self, kind: type[Typed] | None) -> bool:
        """Work on this system's, or on none. Returns whether there is something new to show."""
        if self._work and not (kind and kind.source == self._source):
            self._work.end()
            self._work, self._source = None, ""
        if kind and kind.source != self._source:
            from scenes.session.teaching.deriving import Deriving  # a published page has no processes

            self._work, self._source = Deriving(kind.source), kind.source
            self.lines = self._work.lines
            return True
        has_ended = self._work is not None and self._work.done
        is_new, self._seen = has_ended or len(self.lines) != self._seen, len(self.lines)
        if has_ended:
            self._work = None
        return is_new


class ReadyBoard(Board):
    """A published page's. It has no SymPy, and only what was written out for it, by each system's `source`."""

    def __init__(self, written: dict[str, Lines]) -> None:
        super().__init__()
        self._written = written

    def can_write(self, kind: type[Typed]) -> bool:
        return kind.source in self._written

    def follow(self, kind: type[Typed] | None) -> bool:
        source = kind.source if kind else ""
        is_new, self._source, self.lines = source != self._source, source, self._written.get(source, {})
        return is_new
