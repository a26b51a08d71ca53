"""How the screen is arranged for the room. None of it is saved, and none of it restarts anything."""

from dataclasses import dataclass


@dataclass
class Room:
    theme: str = "dark"
    text_size: float = 1.0
    bare: bool = False  # the controls are hidden
    blank: bool = False  # the screen is dark, and the clock waits
    panel: str = "main"
    card: str = ""  # the formula at the top of the Theory tab, which a projector's window follows
    cited: tuple[str, ...] = ()  # formulas to mark and bring into view
    citations: int = 0  # how often that has been asked, since the same ones may be asked for again
    all_readouts: bool = False
    all_formulas: bool = False  # though a lesson's step has chosen some
    all_digits: bool = False  # on the Theory tab

    def show_panel(self, name: str) -> None:
        if name != self.panel:
            self.panel, self.card, self.cited = name, "", ()

    def cite(self, names: tuple[str, ...]) -> None:
        self.cited, self.citations = names, self.citations + 1

    def flip(self, switch: str) -> None:
        setattr(self, switch, not getattr(self, switch))
