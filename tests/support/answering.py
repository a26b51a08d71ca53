"""A student who answers a sheet without a browser, by sending what the page's scripts would."""

import base64
import json
from functools import cache

from homework import THROW
from viewer import Viewer

from scenes.files.homework.hand_in import blocks_in, unpacked
from scenes.files.homework.stripping import as_sheet
from scenes.files.scenarios import items, scenario
from scenes.hosts.worker import Worker

SAME_FOR_ALL = THROW.replace('[vary]\nv0 = ["20 m/s", "30 m/s"]', '[parameters]\nv0 = "25 m/s"')


class Answerer(Viewer):
    def press(self, name):
        assert self.offers(name), name
        self.use("button", name)

    def offers(self, name):
        slot = self.made[self.widgets("button")[name]]["location"]
        return not self.properties.get((slot, "hidden"))

    def is_hidden(self, element):
        return self.properties[element, "hidden"]

    @property
    def step(self):
        return self.state["standings"]["present"]

    @property
    def dialog(self):
        return self.state["dialog"]["id"]

    @property
    def standings(self):
        return [standing for standing, _ in self.state["standings"]["steps"]]

    @property
    def responses(self):
        """The answers that the page has been given to store."""
        return unpacked(self.state["homework"]["present"]["packed"]).responses

    def give_name(self, name, copies_answers=False):
        self.send("answer-name", [name, copies_answers])

    def go(self, step):
        self.send("answer-step", step)

    def tap(self, letter):
        self.send("answer-choice", [self.step, letter])

    def write(self, step, text):
        self.go(step)
        self.send("answer-text", [*self.state["typed"][:2], text, 1])
        self.send("answer-pause")

    def aim(self, degrees):
        self.go(2)
        self.use("winput", "alpha", str(degrees))

    def open(self, contents, name="answers.txt", command="open"):
        self.send(
            command, [name, base64.b64encode(contents.encode() if isinstance(contents, str) else contents).decode()]
        )

    def hand_in(self):
        self.press("hand-in")
        text = self.state["handIn"]["text"]
        self.send("answer-dialog", "")
        return text

    def stored(self):
        """What the browser's storage would hold by now."""
        present = self.state["homework"]["present"]
        return {
            "works": [*self.state["homework"]["works"].values()],
            "students": {present["edition"]: present["student"]},
        }


def work_in(text):
    (block,) = blocks_in(text)
    return unpacked(block)


@cache
def _contents(text, is_homework):
    found = scenario.loads(text, "throw.toml")
    item = as_sheet(found, "throw", True) if is_homework else items.of_scenario(found, "throw")
    return json.dumps({"items": [item], "derivations": {}, "units": {}, "tables": {}})


def page(text=THROW, name=None, is_homework=False, fragment="", stored=None):
    """Open a published page, and give a name to it."""
    student = Answerer(Worker(_contents(text, is_homework), fragment, json.dumps(stored or {})).session)
    if name:
        student.give_name(name)
    return student
