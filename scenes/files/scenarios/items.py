"""What a published page offers: set-ups and lessons, each as the text of a file."""

from collections.abc import Iterable
from typing import NamedTuple

from physics.model import System
from physics.model.names import spelling, under
from physics.reading import toml
from scenes.declare.view import Setup
from scenes.files.scenarios import saving, scenario
from scenes.files.scenarios.scenario import Scenario
from scenes.systems.catalogue import is_ours, lessons, scene_of


class Item(NamedTuple):
    name: str  # in links
    title: str
    text: str
    is_lesson: bool = False
    listed: bool = True  # in the title's menu
    system: str = ""  # its name, if it is one of ours
    has_title: bool = False  # somebody gave it its title; otherwise it has that of its first system


def kinds_in(found: Scenario) -> list[type[System]]:
    setups = [found.setup, *(step.setup for step in found.steps)]
    return list(dict.fromkeys(type(setup.system) for setup in setups))


def title_of(found: Scenario) -> str:
    return " ".join(found.title.split())[:100] or scene_of(type(found.setup.system)).title


def _name_of(setup: Setup) -> str:
    return setup.system.name * is_ours(type(setup.system))


def of_setup(setup: Setup, name: str = "") -> Item:
    return Item(
        name or setup.system.name, scene_of(type(setup.system)).title, saving.dumps(setup), system=_name_of(setup)
    )


def of_lesson(found: Scenario, name: str) -> Item:
    """Without the presenter's notes and the file's comments, which were not written for students."""
    table = toml.tables(found.text.encode())
    if under(table, "format") is None:
        table["format"] = scenario.format_of(table)  # its notes may have been the only sign of it
    for step in under(table, "steps"):
        for key in [key for key in step if spelling(key, ["notes"])]:
            del step[key]
    return Item(
        name,
        title_of(found),
        saving.in_lines(table),
        is_lesson=True,
        system=_name_of(found.setup),
        has_title=bool(found.title),
    )


def of_scenario(found: Scenario, name: str) -> Item:
    return of_lesson(found, name) if found.steps else of_setup(found.setup, name)._replace(title=title_of(found))


def built_in_lessons(kinds: Iterable[type[System]]) -> list[Item]:
    paths = {name: path for name, path in lessons().items() if any(is_ours(k) and k.name == name for k in kinds)}
    return [of_lesson(scenario.load(path), f"{name}-lesson")._replace(listed=False) for name, path in paths.items()]
