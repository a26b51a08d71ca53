"""A viewer that reads every text which its page is sent, and finds what has not been put into the pseudo-language."""

import re
from html.parser import HTMLParser

import pseudo_language
from answering import Answerer

from physics.translation import ENGLISH

# These fields of the page's state hold ids, files and what the user typed. The strings in any other are for reading.
NOT_FOR_READING = {
    *("language", "look", "system", "setUp", "preset", "panel", "layout", "card", "cited", "currentCard", "withheld"),
    *("derived", "link", "draft", "typed", "dialog", "homework", "atStake", "handIn", "siteReport"),
}
UNITS = {"rad", "deg", "min", "au", "AU", "yr", "Myr", "Pa", "eV", "as", "aJ", "rev"}
FUNCTIONS = {"sin", "cos", "tan", "exp", "log", "abs", "min", "max", "Re", "Im", "eff", "asinh", "diag", "rot"}
KEYWORDS = {"auto", "max"}  # A box takes these in every language.
# The pseudo-language has no plain vowel, so a word that has one is English.
ENGLISH_WORD = re.compile(r"(?<![\w\\])(?=[A-Za-z]*[aeiouy])[A-Za-z]{2,}(?!\w)")
DECIMAL_POINT = re.compile(r"\d\.\d")


class _Words(HTMLParser):
    """The text of some HTML, with its labels for screen readers and without its formulas' symbols."""

    def __init__(self, markup, symbols):
        super().__init__()
        self.texts, self._open, self._symbols = [""], [], symbols
        self.feed(markup)
        self.close()

    def handle_starttag(self, tag, attributes):
        self._open.append(tag)
        self.texts += [value for name, value in attributes if name in ("data-label", "data-title", "title")]

    def handle_endtag(self, tag):
        self._open.pop()

    def handle_data(self, data):
        tag, text = self._open[-1] if self._open else "", self.texts[0]
        # The pseudo-language leaves TeX's braces as they are, so words in them count only outside a translation.
        is_translated = text.count("⟦") > text.count("⟧")
        if tag in ("mi", "mo") or (tag == "mtext" and (is_translated or data in self._symbols)):
            data = re.sub("[^⟦⟧]", "", data)
        self.texts[0] += f" {data}"


def _strings(value):
    if isinstance(value, dict):
        value = [one for key, one in value.items() if key != "color"]
    if isinstance(value, list):
        return [text for one in value for text in _strings(one)]
    return [value] if isinstance(value, str) else []


def _parts(scene):
    return getattr(scene.drawing, "parts", ())


class Proofreader(Answerer):
    """`heard` has every text that has been on the page."""

    def __init__(self, session, language=None):
        self.heard, self._names, self._typed = set(), set(), {"deg/day"}
        session.room.language = language or pseudo_language.language()
        session.room.earlier_languages = {one.code: one for one in (ENGLISH, pseudo_language.language())}
        super().__init__(session)

    def _apply(self, frame):
        super()._apply(frame)
        system, markups = self.experiment.system, [markup for _, markup in frame.get("add", [])]
        self._names |= {*system.parameters(), *system.columns, *system.extras}
        if "description" not in getattr(system, "source", "description"):  # Its parts are then listed by their names.
            self._names |= set(re.findall(r"\w+", str([part.name for part in _parts(self.experiment.scene)])))
        # A typed file's names are symbols in its formulas, and its conditions are quoted as they were typed.
        symbols = set(re.findall("[A-Za-z]+", getattr(system, "source", ""))) if markups or "set" in frame else ()
        predictions = getattr(system, "user_predictions", {}).values()
        self._typed |= {condition.text for one in predictions for condition in one.conditions}
        for _, name, value in frame.get("set", []):
            if name == "innerHTML":
                markups.append(value)
            elif name in ("textContent", "title"):
                self.heard.add(value)
        for name, value in frame.get("tell", []):
            if name == "steps":
                markups += _strings(value)
            elif name == "notices":
                markups.append(value["ending"])
                self.heard.add(value["pace"])
            elif name == "standings":
                self.heard |= {label for _, label in value["steps"]}
            elif name not in NOT_FOR_READING:
                self.heard.update(_strings(value))
        for command in frame["vpython"].get("cmds", []):
            self.heard.update(_strings([command.get("text"), command.get("choices")]))
            self.heard.update(_strings(command.get("layout")))
        for index, made in self.made.items():
            if made.get("cmd") in ("button", "winput"):
                self.heard.add(self.object(index).text)
        self.heard.update(text for markup in markups for text in _Words(markup, symbols).texts)

    def untranslated(self, *own_texts):
        """The texts that have an English word or a decimal point, apart from the user's `own_texts` and any names."""
        allowed, found = UNITS | FUNCTIONS | KEYWORDS | self._names, {}
        for text in self.heard:
            rest = re.sub(r"&#?\w+;|\(at \w+\)", "", text)  # A menu tells like events apart by their ids.
            for own in sorted([*own_texts, *self._typed], key=len, reverse=True):
                rest = rest.replace(own, " ")
            words = [word for word in ENGLISH_WORD.findall(rest) if word not in allowed]
            if faults := words + DECIMAL_POINT.findall(rest):
                found[text] = faults
        return found

    def on_page(self):
        """Everything that the page holds now, whether in sight or not, as one text."""
        gone = {element for element, _ in self.properties if re.fullmatch(r"e\d+", element)} - self.elements.keys()
        written = [value for (element, _), value in self.properties.items() if element not in gone]
        widgets = [vars(self.object(index)).get("_text") for index in self.made if index]
        return repr([written, self.elements, self.made, widgets])
