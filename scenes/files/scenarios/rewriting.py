"""Writing a changed set-up into the text of the file that it came from, so that the author's comments stay."""

import re
from contextlib import suppress
from typing import Any

from physics.model import System
from physics.model.doubts import collected
from physics.model.names import Spelling, spelling, under
from physics.model.parameters import Parameter
from physics.model.units import read_value
from scenes.declare.text.wording import digits_as_given
from scenes.declare.view import CAMERA_NUMBERS, VIEW_NUMBERS, Setup
from scenes.files.scenarios import format_one, saving, scenario
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.settings import Changes, changes_between

MAX_PASSES = 4  # A new value can move another that the file gives as a multiple of a prediction.
ANGLE_NOTE = re.compile(r"# rad, or \S+ deg")  # as `saving.dumps` writes it


def _with_unit(name: str, value: object, parameter: Parameter) -> object:
    """A number in the unit that the page shows, if that reads back exactly, and otherwise in SI units."""
    if not isinstance(value, float) or not parameter.unit:
        return value
    unit = parameter.shown_in
    text = f"{value * unit.factor:.{digits_as_given(value, unit)}g} {unit.name.replace('°', 'deg')}"
    with suppress(ValueError), collected() as doubts:
        if read_value(name, text, parameter) == value and not doubts:
            return text
    return f"{value!r} {parameter.unit}"


def _as_typed(changes: Changes, system: System) -> Changes:
    numbers = VIEW_NUMBERS | CAMERA_NUMBERS
    return Changes(
        {name: _with_unit(name, value, system.parameter(name)) for name, value in changes.parameters.items()},
        {key: _with_unit(key, value, numbers[key]) if key in numbers else value for key, value in changes.view.items()},
    )


def _key(table: Any, name: str) -> str:
    """The key as the table spells it, if the table has it."""
    return next((key for key in table if spelling(key, [name])), name)


def _write(place: Any, heading: str, entries: dict[str, Any], valid: list[str], spell: Spelling, inline: bool) -> None:
    """Set entries in the table of this heading, which is added if the file or the step has none."""
    import tomlkit

    if not entries:
        return
    if (key := _key(place, heading)) not in place:
        place[key] = tomlkit.inline_table() if inline else tomlkit.table()
    spelt = {spell(typed, valid): typed for typed in place[key]}
    for name, value in entries.items():
        place[key][spelt.get(name, name)] = value
        trivia = place[key][spelt.get(name, name)].trivia
        if ANGLE_NOTE.fullmatch(trivia.comment):  # It gave the old value in degrees.
            trivia.comment = trivia.comment_ws = ""


def _remove_launch(place: Any) -> None:
    """A launch comes after the values, and would replace some of them. Its line stays, as a comment."""
    import tomlkit

    if (key := _key(place, "launch")) in place:
        launch = place.pop(key)
        line = f"{key} = {launch.as_string()} {launch.trivia.comment}".strip()
        with suppress(AttributeError, ValueError):  # An inline table can hold no comment, so it had none.
            place.add(tomlkit.comment(line))


def rewritten(found: Scenario, setup: Setup, step: int = 0, is_revealed: bool = False) -> str | None:
    """The file's text, changed as little as will make it give this set-up. None if its layout does not allow that.

    In a lesson the changes go into one step. With `is_revealed`, those of the view go into the step's `reveal`.
    """
    import tomlkit  # A set-up that came from no file does not need it.
    from tomlkit.exceptions import TOMLKitError

    system = setup.system

    def still_to_write(text: str) -> Changes:
        read = scenario.reread(found, text)
        if not read.steps:
            return changes_between(read.setup, setup)
        written = read.steps[step]
        return changes_between(Setup(written.setup.system, written.revealed) if is_revealed else written.setup, setup)

    with suppress(ValueError, TOMLKitError):
        if not (changes := still_to_write(found.text)):
            return found.text
        document = tomlkit.parse(found.text.replace("\xa0", " ").replace("\u200b", ""))
        place, inline = (under(document, "steps")[step], True) if found.steps else (document, False)
        if format_one.values(setup, found.output) is None and (key := _key(document, "format")) in document:
            document[key] = 2
        if changes.parameters:
            _remove_launch(place)
        for _ in range(MAX_PASSES):
            parameters, view = _as_typed(changes, system)
            _write(place, "parameters", parameters, list(system.parameters()), system.spelling, inline)
            _write(place, "reveal" if is_revealed else "view", view, list(view), spelling, inline)
            if not (changes := still_to_write(text := document.as_string())):
                return text
    return None


def commented_out(heading: str, text: str) -> str:
    """Text to put at the end of a file, where it is kept but not read."""
    return "\n" + "".join(f"# {line}".rstrip() + "\n" for line in [heading, *text.splitlines()])


def with_changes_as_comments(text: str, changes: Changes, system: System) -> str:
    """For a text into which they cannot be written."""
    tables = {heading: table for heading, table in _as_typed(changes, system)._asdict().items() if table}
    if not tables:
        return text
    return (
        text.removesuffix("\n")
        + "\n"
        + commented_out("Settings that were changed on the page:", saving.in_lines(tables))
    )
