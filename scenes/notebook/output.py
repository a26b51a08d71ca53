"""What a cell's output holds of a scene: the widget that shows its session, and the still picture."""

from collections.abc import Callable, Sequence
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from scenes.files.still import still_picture
from scenes.hosts.assets import PAGE
from scenes.hosts.channel import Channel
from scenes.hosts.pump import Pump
from scenes.hosts.turns import turn
from scenes.notebook.page import page
from scenes.notebook.still import Still
from scenes.session.session import Session


class _Widget(anywidget.AnyWidget):
    """The traits are all that a notebook can save of a widget, so everything large travels in messages."""

    _esm = (PAGE / "notebook" / "widget.js").read_text("utf-8")
    edition = traitlets.Unicode().tag(sync=True)
    still = traitlets.Unicode().tag(sync=True)
    title = traitlets.Unicode().tag(sync=True)


class Output:
    """Shows a session in a notebook. `on_removal` is told whether the notebook has taken away its last view."""

    def __init__(self, session: Session, pump: Pump, on_removal: Callable[[bool], None]) -> None:
        self.session, self._on_removal = session, on_removal
        self._theme = session.room.theme = "light"  # This is the notebook's, as far as is known.
        self._still = Still()
        self.sketch()
        self._widget = _Widget(edition=page().edition, still=self._still.name, title=session.experiment.scene.title)
        self._widget.on_msg(self._receive)
        self.channel = Channel(session, self._widget.send, pump)

    def display(self) -> None:
        """Add the scene to the output of the cell that is running."""
        bundle, metadata = self._widget._repr_mimebundle_()  # type: ignore[misc]
        display(bundle | {"text/plain": ""}, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
        self._still.display()

    def sketch(self) -> None:
        """Draw the still picture without a browser. A page that shows the scene soon sends a better one."""
        experiment = self.session.experiment
        self._replace_still(still_picture(experiment.motion, experiment.view, experiment.playback.t, self._theme))

    def _replace_still(self, png: bytes) -> None:
        title = self.session.experiment.scene.title
        self._still.replace(png, f"A still picture of “{title}”. Run the cell to see it move.")

    def _receive(self, _: object, message: dict[str, Any], parts: Sequence[bytes]) -> None:
        """Act on a message from `page/notebook/widget.js`."""
        view = message["view"]
        with turn():
            match message["kind"]:
                case "hello":
                    self._on_removal(False)
                    self._widget.send({"kind": "welcome", "view": view}, [page().gzipped] * message["needsPage"])
                case "theme":
                    self._follow_theme(message["theme"])
                case "open":
                    self.channel.open(view, message["connection"])
                case "events":
                    self.channel.receive(view, message)
                case "still":
                    self._replace_still(bytes(parts[0]))
                case "close":
                    self.channel.close(view)
                case "goodbye":
                    self._on_removal(not self.channel.has_views)

    def _follow_theme(self, theme: str) -> None:
        """Take the notebook's theme when that changes. Until then, a choice that was made in the scene stays."""
        if theme != self._theme:
            self._theme = self.session.room.theme = theme
            self.session.version += 1
            self.channel.wake()

    def close(self) -> None:
        """Take the widget out of the notebook. The still picture stays."""
        self.channel.close_all()
        self._widget.on_msg(self._receive, remove=True)
        self._widget.layout.close()
        self._widget.close()
