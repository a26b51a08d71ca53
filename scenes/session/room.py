"""How the screen is arranged for the lecture room."""

from dataclasses import dataclass, field

from physics.translation import ENGLISH, Language


@dataclass
class Room:
    """The choices that suit a room rather than a system. None of them is saved, and none restarts the motion."""

    theme: str = "dark"
    language: Language = ENGLISH
    follows_browser: bool = True  # Nobody has chosen the language, so the browser's is used.
    earlier_languages: dict[str, Language] = field(default_factory=dict)  # The menu can go back to these.
    text_size: float = 1.0
    bare: bool = False  # The controls are hidden.
    blank: bool = False  # The screen is dark, and the clock waits.
    reduces_motion: bool = False  # A scene that is opened waits to be run.
    panel: str = "main"  # This panel of the controls is open.
    card: str = ""  # This formula is at the top of the Theory tab, and a projector's window follows it.
    cited: tuple[str, ...] = ()  # These formulas are marked and scrolled into view.
    citations: int = 0  # This counts the calls of `cite`, so that citing the same formulas again scrolls again.
    all_readouts: bool = False
    all_formulas: bool = False  # Every formula is shown, even if a lesson's step has chosen some.
    all_digits: bool = False  # The Theory tab shows its numbers in full.

    def show_panel(self, name: str) -> None:
        """Open a panel of the controls."""
        if name != self.panel:
            self.panel, self.card, self.cited = name, "", ()

    def fix_language(self, language: Language) -> None:
        """Use this language, whatever a browser prefers."""
        self.language, self.follows_browser = language, False

    @property
    def chosen_language(self) -> Language | None:
        """The language that somebody has chosen, if anybody has."""
        return None if self.follows_browser else self.language

    def cite(self, names: tuple[str, ...]) -> None:
        """Mark these formulas on the Theory tab, and scroll to them."""
        self.cited = names
        self.citations += 1

    def flip(self, switch: str) -> None:
        """Switch the field of this name on or off."""
        setattr(self, switch, not getattr(self, switch))
