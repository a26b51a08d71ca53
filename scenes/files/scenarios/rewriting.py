"""Writes a changed set-up into the text of the file that it came from, so that the author's comments stay.

TOML Kit is imported only inside functions, since a set-up that came from no file does not need it.
"""

from contextlib import suppress
from typing import Any

from physics.model import System
from physics.model.doubts import collected
from physics.model.names import Spelling, spelling, under
from physics.model.numerals import digits_as_given
from physics.model.parameters import Parameter
from physics.model.values import read_value
from physics.reading import toml
from physics.reading.data_table import split_data
from scenes.declare.view import VIEW_NUMBERS, Setup
from scenes.files.scenarios import saving, scenario
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.settings import Changes, changes_between

MAX_PASSES = 4  # A new value can move another that the file gives as a multiple of a prediction.


def _with_unit(name: str, value: object, parameter: Parameter) -> object:
    """Write a number in the unit that the page shows, if that reads back exactly, and otherwise in SI units."""
    if not isinstance(value, float) or not parameter.unit:
        return value
    unit = parameter.shown_in
    text = f"{value * unit.factor:.{digits_as_given(value, unit)}g} {unit.name.replace('°', 'deg')}"
    with suppress(ValueError), collected() as doubts:
        if read_value(name, text, parameter) == value and not doubts:
            return text
    return f"{value!r} {parameter.unit}"


def _with_units(changes: Changes, system: System) -> Changes:
    """Give each changed number its unit, as a person would type it."""
    parameters = {name: _with_unit(name, value, system.parameter(name)) for name, value in changes.parameters.items()}
    view = {
        key: _with_unit(key, value, VIEW_NUMBERS[key]) if key in VIEW_NUMBERS else value
        for key, value in changes.view.items()
    }
    return Changes(parameters, view)


def _key_as_spelt(table: Any, name: str) -> str:
    """Return a key as the table spells it, or unchanged if the table lacks it."""
    return next((key for key in table if spelling(key, [name])), name)


def _write(place: Any, heading: str, entries: dict[str, Any], valid: list[str], spell: Spelling, inline: bool) -> None:
    """Set entries in the table of this heading. `place` is the file or a step, and gains the table if it has none."""
    import tomlkit

    if not entries:
        return
    heading = _key_as_spelt(place, heading)
    if heading not in place:
        place[heading] = tomlkit.inline_table() if inline else tomlkit.table()
    as_spelt = {spell(typed, valid): typed for typed in place[heading]}
    for name, value in entries.items():
        key = as_spelt.get(name, name)
        place[heading][key] = value
        trivia = place[heading][key].trivia
        if saving.ANGLE_NOTE.fullmatch(trivia.comment):  # The comment gave the old value in degrees.
            trivia.comment = trivia.comment_ws = ""


def _remove_launch(place: Any) -> None:
    """Turn a launch into a comment, since it comes after the values and would replace some of them."""
    import tomlkit

    key = _key_as_spelt(place, "launch")
    if key in place:
        launch = place.pop(key)
        line = f"{key} = {launch.as_string()} {launch.trivia.comment}".strip()
        with suppress(AttributeError, ValueError):  # An inline table can hold no comment, so it had none.
            place.add(tomlkit.comment(line))


def rewritten(found: Scenario, setup: Setup, step: int = 0, is_revealed: bool = False) -> str | None:
    """Change a file's text as little as will make it give this set-up. Return None if its layout does not allow that.

    In a lesson the changes go into one step. With `is_revealed`, those of the view go into the step's `reveal`.
    """
    from tomlkit.exceptions import TOMLKitError

    system = setup.system

    def still_to_write(text: str) -> Changes:
        read = scenario.reread(found, text)
        if not read.steps:
            return changes_between(read.setup, setup)
        written = read.steps[step]
        view = written.revealed if is_revealed else written.setup.view
        return changes_between(Setup(written.setup.system, view), setup)

    with suppress(ValueError, TOMLKitError):
        changes = still_to_write(found.text)
        if not changes:
            return found.text
        document = toml.document(found.text)
        in_step = bool(found.steps)
        place = under(document, "steps")[step] if in_step else document
        if changes.parameters:
            _remove_launch(place)
        for _ in range(MAX_PASSES):
            parameters, view = _with_units(changes, system)
            _write(place, "parameters", parameters, list(system.parameters()), system.spelling, inline=in_step)
            _write(place, "reveal" if is_revealed else "view", view, list(view), spelling, inline=in_step)
            text = document.as_string()
            changes = still_to_write(text)
            if not changes:
                return text
    return None


def commented_out(heading: str, text: str) -> str:
    """Turn a text into comments under a heading, to be kept at the end of a file without being read."""
    return "\n" + "".join(f"# {line}".rstrip() + "\n" for line in [heading, *text.splitlines()])


def with_data_as_comments(text: str) -> str:
    """Turn a text's [data] table into comments at its end, so that it is not lost when other data take its place."""
    rest, table = split_data(text)
    return rest + commented_out("The [data] table that was typed in the editor:", table) if table else text


def with_changes_as_comments(text: str, changes: Changes, system: System) -> str:
    """Add changes as comments at the end of a text that they cannot be written into."""
    tables = {heading: table for heading, table in _with_units(changes, system)._asdict().items() if table}
    if not tables:
        return text
    comments = commented_out("Settings that were changed on the page:", saving.as_toml(tables))
    return text.removesuffix("\n") + "\n" + comments
