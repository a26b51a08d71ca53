"""A page without a browser: it takes a tab's real frames, on a clock that the test controls."""

import base64
import html
import json
import re
import time

import numpy as np

from scenes.declare.scene import NEED_COPIES
from scenes.display.stage.painter import from_view
from scenes.display.tab import Tab
from scenes.files.scenarios.scenario import Scenario
from scenes.session.session import Session
from scenes.systems.catalogue import named

UNDRAWN = "<.*?>|\u2062"  # tags, and the invisible sign that marks a product for a screen reader


def session_of(name, preset=None, tour=False):
    setup = named(name).opening()
    return Session(Scenario(setup._replace(system=setup.system.preset(preset)) if preset else setup), tour)


def quick(names):
    """Of a scene's layers or plots, those that start no long work. The others come last, and have their own tests."""
    return [name for name in names if name not in NEED_COPIES]


class Viewer:
    def __init__(self, session):
        self.session, self.tab, self.now = session, Tab(session), 100.0
        self.experiment, self.saved = session.experiment, {}
        self.state, self.feeds, self.properties, self.elements, self.made = {}, {}, {}, {}, {}
        self.frames(1)

    def frames(self, count, interval=1 / 60):
        for _ in range(count):
            self.now += interval
            text = self.tab.next_frame(self.now)
            self._apply(json.loads(text))
            self.last_size = len(text)

    def _apply(self, frame):
        if "restart" in frame:
            self.feeds, self.elements, self.made = {}, {}, {}
        for parent, markup in frame.get("add", []):
            tag = markup[: markup.index(">")]
            self.elements[re.search('id="(.*?)"', tag)[1]] = {
                "parent": parent,
                "markup": markup,
                **dict(re.findall(r'(\S+)="(.*?)"', tag)),
            }
        for element, name, value in frame.get("set", []):
            self.properties[element, name] = value
        self.state.update(frame.get("tell", []))
        for name, width, data, after, start in frame.get("feeds", []):
            rows = np.frombuffer(base64.b64decode(data)).reshape(-1, width)
            old = self.feeds[name] if after >= 0 else rows[:0]
            self.feeds[name] = np.vstack([old[(old[:, 0] < after) & (old[:, 0] >= start)], rows])
        for (piece,) in frame.get("save", []):
            self.saved[piece["name"]] = ("" if piece["first"] else self.saved[piece["name"]]) + piece["text"]
        for command in frame["vpython"].get("cmds", []):
            self.made.setdefault(command["idx"], {}).update(command)

    def settle(self):
        """Take frames, with no time passing, until whatever was being computed has arrived."""
        for _ in range(5000):
            self.frames(1, 0)
            if self.session.editor.busy or self.session.board.busy or self.tab._outbox.publishing:
                time.sleep(0.02)
                continue
            if not (self.tab._feeds.unfinished or self.tab._outbox) and self.session.experiment.playback.goal is None:
                return
        raise AssertionError("the page never settled")

    def finish(self, until=lambda: False):
        """The same for the long work of clouds, sections and exponents."""
        while self.experiment.studies.busy and not until():
            self.frames(1, 0)
        self.frames(1, 0)

    def send(self, what, value=None):
        self.tab.receive([[what, value]])
        self.settle()

    def shown(self, element):
        """Whether it belongs to the present system."""
        while element in self.elements:
            if self.elements[element]["class"] == "system" and self.properties.get((element, "hidden")):
                return False
            element = self.elements[element]["parent"]
        return True

    def widgets(self, kind):
        """The indices of the present system's and the shared widgets, by name."""
        made = (made for made in self.made.values() if made.get("cmd") == kind and self.shown(made["location"]))
        return {self.elements[made["location"]]["data-name"]: made["idx"] for made in made}

    def use(self, kind, name, value=None):
        self.send(self.widgets(kind)[name], value)

    def object(self, index):
        return self.tab.space._state["object_registry"][index]

    def parts(self):
        """The visible 3D objects, by name and kind."""
        found = {tuple(made["part"]): self.object(index) for index, made in self.made.items() if "part" in made}
        return {key: thing for key, thing in found.items() if thing.visible}

    def place(self, name):
        return from_view(next(part for (key, _), part in self.parts().items() if key == name).pos.value)

    def text(self, element):
        markup = self.properties.get((element, "innerHTML"), "")
        return self.properties.get((element, "textContent"), html.unescape(re.sub(UNDRAWN, "", markup)))

    def texts(self):
        return {
            key: value for (key, name), value in self.properties.items() if name == "textContent" and self.shown(key)
        }

    def readouts(self):
        """The texts of those that are shown, by name."""
        rows = {key: element["data-readout"] for key, element in self.elements.items() if "data-readout" in element}
        values = {self.elements[key]["parent"]: text for key, text in self.texts().items() if key in self.elements}
        return {
            name: values[row] for row, name in rows.items() if self.shown(row) and not self.properties[row, "hidden"]
        }

    def cards(self):
        """The formulas on the Theory tab."""
        cards = {key: element["data-formula"] for key, element in self.elements.items() if "data-formula" in element}
        return [name for key, name in cards.items() if self.shown(key) and not self.properties[key, "hidden"]]

    def seek(self, t):
        self.session.attempt(lambda: self.experiment.playback.seek(t))
        self.settle()

    def live_feeds(self):
        names = {kind for _, kind in self.parts() if kind.startswith("trail")}
        sources = {made["source"]["feed"] for made in self.made.values() if made.get("source")}
        names |= {name for name in sources if int(name.split()[1]) < self.experiment.view.panes}
        return {name: self.feeds[name] for name in names}
