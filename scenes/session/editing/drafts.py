"""Keeps the text in the editor, and every other text that the user has typed and not saved."""

import re
from typing import NamedTuple

from physics.model.doubts import doubt
from physics.model.mistakes import Span
from physics.translation import tr
from scenes.session.teaching.lesson import Visit
from scenes.systems.catalogue import scene_of

TITLE = re.compile(r"""^title\s*=\s*(["'])(.{1,80}?)\1""", re.MULTILINE)  # The rest of a text may not be valid TOML.
SET_ASIDE = tr("The text that you had not saved is kept under “Unsaved texts”, in the Edit panel.")


class Draft(NamedTuple):
    """A text that the user has typed."""

    text: str
    visit: Visit | None  # This last ran from the text. It is None if a page gave the text to a restarted program.

    @property
    def title(self) -> str:
        """The title in the text, or else that of the system which last ran from it."""
        if found := TITLE.search(self.text):
            return found[2]
        return scene_of(type(self.visit.origin.scenario.setup.system)).title if self.visit else tr("Untitled")


class Drafts:
    """The user's texts. The one in the editor belongs to the file that was shown last among those it can edit."""

    def __init__(self) -> None:
        self.text: str | None = None
        self.visit: Visit | None = None
        self.error = ""  # This describes the mistake in the text, if Apply found one.
        self.mark: Span | None = None  # This is the mistake's place, until the text changes.
        self.set_aside: list[Draft] = []  # These unsaved texts made way for others. The latest is first.
        self._saved: set[str] = {""}  # These texts also exist outside the editor.

    @property
    def is_unsaved(self) -> bool:
        """Whether the text in the editor exists nowhere else."""
        return self.text is not None and self.text not in self._saved

    @property
    def unsaved(self) -> list[Draft]:
        """Every text that would be lost if the program ended now."""
        present = [] if self.text is None else [Draft(self.text, self.visit)]
        return [draft for draft in (*present, *self.set_aside) if draft.text not in self._saved]

    def edit(self, text: str) -> None:
        """Take the editor's text as the user has typed it so far."""
        if text != self.text:
            self.text, self.mark = text, None

    def recover(self, text: str) -> None:
        """Take a text that a page held while it had no connection, perhaps to an earlier run of the program."""
        if self.text is None:
            self.text = text
        elif text not in {*self._saved, *(draft.text for draft in self.unsaved)}:
            self.set_aside.insert(0, Draft(text, self.visit))
            doubt(SET_ASIDE)

    def note_saved(self, text: str) -> None:
        """Note that this text exists in a file, so that it need not be kept."""
        self._saved.add(text)
        self.set_aside = [draft for draft in self.set_aside if draft.text != text]

    def belongs_to(self, visit: Visit | None) -> bool:
        """Tell whether the editor's text is that of this visit's file."""
        return bool(visit and self.visit and visit.origin.scenario is self.visit.origin.scenario)

    def follow(self, visit: Visit) -> None:
        """Show the text of this file, with whatever had been typed in it when it was last shown."""
        found = visit.origin.scenario
        if self.belongs_to(visit):
            self.visit = visit
        elif found.editable_text:
            earlier = (draft for draft in self.set_aside if draft.visit and draft.visit.origin.scenario is found)
            self.take_up(next(earlier, Draft(found.editable_text, visit)))
            self.visit = visit

    def take_up(self, draft: Draft) -> None:
        """Put this text in the editor. The one that was there is set aside, unless it has been saved."""
        self.set_aside = [other for other in self.set_aside if other is not draft]
        if self.text is not None and self.text not in self._saved and self.text != draft.text:
            self.set_aside.insert(0, Draft(self.text, self.visit))
            doubt(SET_ASIDE)
        self.text, self.visit, self.error, self.mark = draft.text, draft.visit or self.visit, "", None
