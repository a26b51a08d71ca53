"""Finds every message in the project's code, its page and its course, for the catalogues' template."""

from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit
from babel.messages import Catalog
from babel.messages.extract import extract_from_file

from physics.analysis.theory import launches
from physics.reading.systems import KINDS
from physics.translation import CONTEXT_END, COURSE, course_context
from scenes import __version__
from scenes.declare.text.wording import title
from scenes.languages.catalogues import PAGE

ROOT = Path(__file__).parents[2]
KEYWORDS: dict[str, Any] = {"tr": None, "tr_context": ((1, "c"), 2), "tr_plural": (1, 2)}
TEXT_KEYS = {
    "title",
    "label",
    "rate_label",
    "description",
    "question",
    "answer",
    "notes",
}  # in a scenario, at any depth
TEXT_ATTRIBUTES = {"title", "aria-label", "placeholder", "alt"}  # `page/link/translation.js` translates the same ones.
NOTE = "Translators:"  # A comment that begins so goes into the catalogues.


class Found(NamedTuple):
    """One use of a message."""

    english: str | tuple[str, ...]  # A tuple is a singular and a plural.
    context: str | None = None
    comments: tuple[str, ...] = ()


def _in_code(path: Path, language: str) -> Iterator[Found]:
    for _, english, comments, context in extract_from_file(language, path, KEYWORDS, [NOTE], None, True):
        yield Found(english, PAGE if language == "javascript" else context, tuple(comments))


def _made_from_key(table: tuple[str, ...], key: str, value: object) -> Iterator[Found]:
    """The text that is shown for a key of a typed system, where the file gives it no title or label."""
    match table:
        case ("system", "presets"):
            yield Found(title(key), COURSE, ("a preset",))
        case ("system", "plots") if not (isinstance(value, dict) and "title" in value):
            yield Found(title(key), COURSE, ("the title of a plot",))
        case ("system", "events"):  # Even one that has a label is named by its key in a formula.
            yield Found(key.replace("_", " "), COURSE, ("one of a system's events, as in “x at {event}”",))
        case ("system", "contacts") if not (isinstance(value, dict) and "label" in value):
            yield Found(key.replace("_", " "), COURSE, ("one of a system's contacts",))
        case ("system", "constraints") if not (isinstance(value, dict) and "label" in value):
            yield Found(key.partition("[")[0], COURSE, ("a constraint, as in “Force of {constraint}”",))
        case ("system", "points" | "bodies"):
            yield Found(key.partition("[")[0], COURSE, ("a moving thing, as in “Trail of {name}”",))


def _in_built_in_systems() -> Iterator[Found]:
    """The titles that are made from the names of presets, choices and launches."""
    for kind in KINDS.values():
        yield from (Found(title(name), COURSE, (f"a preset of {kind.name}",)) for name in kind.presets)
        for name, parameter in kind.parameters().items():
            yield from (Found(title(choice), COURSE, (f"a choice of {name}",)) for choice in parameter.choices)
        named = (name for name in launches(kind()) if not name.startswith("mode-"))  # The modes share one message.
        yield from (Found(title(name), COURSE, (f"a button that launches {kind.name}",)) for name in named)


class _Markup(HTMLParser):
    """Collects each run of text in a page's body, and each attribute that a person reads.

    The page translates each run by itself, so no element may stand inside a sentence. A comment for translators is
    about the line below it.
    """

    def __init__(self) -> None:
        super().__init__()
        self.found: list[Found] = []
        self._tag = ""  # This is the element that was opened last, and it is empty before the body.
        self._notes: dict[int, str] = {}  # keyed by the line that each is about

    def _add(self, text: str, place: str) -> None:
        if self._tag and any(map(str.isalpha, text)):
            note = self._notes.get(self.getpos()[0])
            self.found.append(Found(" ".join(text.split()), PAGE, (place, note) if note else (place,)))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._tag or tag == "body":
            self._tag = tag
        for name, value in attrs:
            if name in TEXT_ATTRIBUTES and value:
                self._add(value, f"<{tag} {name}>")

    def handle_data(self, data: str) -> None:
        self._add(data, f"<{self._tag}>")

    def handle_comment(self, data: str) -> None:
        if data.strip().startswith(NOTE):
            self._notes[self.getpos()[0] + 1] = data.strip().removeprefix(NOTE).strip()


def _in_markup(path: Path) -> list[Found]:
    markup = _Markup()
    markup.feed(path.read_text("utf-8"))
    return markup.found


def _in_table(value: object, keys: tuple[str, ...] = ()) -> Iterator[Found]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _made_from_key(keys, key, inner)
            yield from _in_table(inner, (*keys, key))
            if (*keys, key) == ("steps", "choices"):
                yield from (Found(choice, course_context(value.get("question", "")), ("a choice",)) for choice in inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _in_table(inner, keys)
    elif isinstance(value, str) and value and (keys[-1] in TEXT_KEYS or keys == ("data", "name")):
        yield Found(value, COURSE, (keys[-1],))


def _in_file(path: Path) -> Iterator[Found]:
    if path == ROOT / "physics" / "reading" / "systems.py":  # It lists the built-in systems.
        yield from _in_built_in_systems()
    match path.suffix:
        case ".py":
            yield from _in_code(path, "python")
        case ".js":
            yield from _in_code(path, "javascript")
        case ".html" if path.name == "index.html":
            yield from _in_markup(path)
        case ".toml":
            yield from _in_table(tomlkit.parse(path.read_text("utf-8")).unwrap())


def course_keys(tables: Iterable[object]) -> set[str]:
    """The keys of the course's texts that are looked up when these parsed files or the built-in systems are shown."""
    texts = chain(_in_built_in_systems(), *map(_in_table, tables))
    return {f"{found.context}{CONTEXT_END}{found.english}" for found in texts}


def script_texts(path: Path) -> list[str]:
    """The messages in one of the page's scripts."""
    return [str(found.english) for found in _in_code(path, "javascript")]


def template() -> Catalog:
    """All the messages, file by file. A message names its files but not its lines, which would change too often."""
    catalogue = Catalog(header_comment="# The messages of Precess.", fuzzy=False, msgid_bugs_address=" ")
    catalogue.project, catalogue.version = "Precess", __version__
    for path in sorted(path for package in ("physics", "scenes") for path in (ROOT / package).rglob("*.*")):
        place = [(path.relative_to(ROOT).as_posix(), 0)]
        for english, context, comments in _in_file(path):
            message = catalogue.add(english, locations=place, auto_comments=comments, context=context)
            message.flags.clear()  # Babel would take "5 % of" for a format of the older kind.
    return catalogue
