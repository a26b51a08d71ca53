"""Describes what a published page offers: set-ups and lessons, each as the text of a file."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from physics.model import System
from physics.model.names import spelling, under
from physics.reading import toml
from physics.reading.migrations import FORMAT
from physics.translation import derived
from scenes.declare.view import Setup
from scenes.files.scenarios import saving, scenario
from scenes.files.scenarios.scenario import Scenario
from scenes.systems.catalogue import is_ours, lessons, scene_of

MAX_TITLE = 100  # characters


class Item(NamedTuple):
    """One set-up or lesson on a published page."""

    name: str  # Links call it by this name.
    title: str
    text: str
    is_lesson: bool = False
    listed: bool = True  # It is in the menu that opens from the page's title.
    system: str = ""  # This is the name of its system, if that is a built-in one.
    has_title: bool = False  # Somebody gave it its title. Otherwise it has the title of its first system.


def kinds_in(found: Scenario) -> list[type[System]]:
    """List the classes of the systems in a scenario and its steps, each once."""
    setups = [found.setup, *(step.setup for step in found.steps)]
    return list(dict.fromkeys(type(setup.system) for setup in setups))


def _on_one_line(title: str) -> str:
    return " ".join(title.split())[:MAX_TITLE]


def title_of(found: Scenario) -> str:
    """Return a scenario's title on one line, or its system's title if it has none."""
    return derived(_on_one_line, found.title) or scene_of(type(found.setup.system)).title


def _built_in_name(setup: Setup) -> str:
    return setup.system.name if is_ours(type(setup.system)) else ""


def _with_data(text: str, found: Scenario) -> str:
    if not found.lab:
        return text
    from scenes.files.scenarios.lab_writing import with_lab  # A scenario without data need not wait for this.

    return with_lab(text, found.lab)


def lesson_table(found: Scenario) -> dict[str, Any]:
    """Return a lesson's file as a table, without the notes and the comments, which were not written for students."""
    table = toml.tables(found.text)
    if under(table, "format") is None:
        table["format"] = FORMAT  # The notes may have been the only sign of the format.
    for step in under(table, "steps"):
        for key in [key for key in step if spelling(key, ["notes"])]:
            del step[key]
    return table


def of_lesson_table(table: dict[str, Any], found: Scenario, name: str) -> Item:
    """Make an item of a lesson, with this table in place of its text."""
    text, system = _with_data(saving.as_toml(table), found), _built_in_name(found.setup)
    return Item(name, title_of(found), text, is_lesson=True, system=system, has_title=bool(found.title))


def of_scenario(found: Scenario, name: str) -> Item:
    """Make an item of a set-up or a lesson."""
    if found.steps:
        return of_lesson_table(lesson_table(found), found, name)
    setup = found.setup
    text = _with_data(saving.dumps(setup), found)
    return Item(name or setup.system.name, title_of(found), text, system=_built_in_name(setup))


def built_in_lessons(kinds: Iterable[type[System]]) -> list[Item]:
    """Make an item of the built-in lesson for each of these systems that has one."""
    built_in = {kind.name for kind in kinds if is_ours(kind)}
    return [
        of_scenario(scenario.load(path), f"{name}-lesson")._replace(listed=False)
        for name, path in lessons().items()
        if name in built_in
    ]
