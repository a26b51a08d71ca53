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

    def show_panel(self, name: str) -> None:
        if name != self.panel:
            self.panel, self.card = name, ""
