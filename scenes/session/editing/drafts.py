"""The text in the editor, and every other text that the user has typed and not saved."""

import re
from typing import NamedTuple

from physics.model.doubts import doubt
from physics.model.mistakes import Span
from scenes.session.teaching.lesson import Visit
from scenes.systems.catalogue import scene_of

TITLE = re.compile(r"""^title\s*=\s*(["'])(.{1,80}?)\1""", re.MULTILINE)  # The rest of a text may not be valid TOML.
SET_ASIDE = "The text that you had not saved is kept under “Unsaved texts”, on the Edit tab."


class Draft(NamedTuple):
    text: str
    visit: Visit | None  # what last ran from it; None if a page has handed the text to a restarted program

    @property
    def title(self) -> str:
        if found := TITLE.search(self.text):
            return found[2]
        return scene_of(type(self.visit.origin.scenario.setup.system)).title if self.visit else "Untitled"


class Drafts:
    """The editor's text belongs to the file that is shown, or that was shown last among those that can be edited."""

    def __init__(self) -> None:
        self.text: str | None = None
        self.visit: Visit | None = None
        self.error = ""  # in the text
        self.mark: Span | None = None  # the error's place, until the text changes
        self.set_aside: list[Draft] = []  # the latest first
        self._saved: set[str] = {""}  # the texts that exist outside the editor too

    @property
    def is_unsaved(self) -> bool:
        """Whether the text in the editor exists nowhere else."""
        return self.text is not None and self.text not in self._saved

    @property
    def unsaved(self) -> list[Draft]:
        present = [] if self.text is None else [Draft(self.text, self.visit)]
        return [draft for draft in (*present, *self.set_aside) if draft.text not in self._saved]

    def edit(self, text: str) -> None:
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
        self._saved.add(text)
        self.set_aside = [draft for draft in self.set_aside if draft.text != text]

    def belongs_to(self, visit: Visit | None) -> bool:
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
