"""Reads the flags of `precess fit` into the data, the models and their settings."""

import re
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from physics.fitting.choices import checked
from physics.fitting.overlay import Overlay
from physics.fitting.proposals import proposed_free, proposed_matches
from physics.fitting.release import proposed_start
from physics.fitting.settings import FitSettings, Match, zero_name
from physics.model import System
from physics.model.doubts import collected
from physics.model.mistakes import within
from physics.model.names import listed, shown, spelling
from physics.model.parameters import Parameter
from physics.model.recording import Recording
from physics.model.values import read_value
from physics.reading.data import is_data
from physics.reading.data_table import without_data
from physics.reading.decoding import read_bytes
from physics.translation import tr
from scenes.cli.data import READING_FLAGS, read_recording
from scenes.cli.options import read_scenario, source_file
from scenes.files.scenarios import scenario
from scenes.files.scenarios.scenario import Scenario
from scenes.systems.catalogue import lessons

_SETS_ZERO = re.compile(r"\s*(zero\d+)\s*=(.*)", re.IGNORECASE | re.DOTALL)


class Model(NamedTuple):
    """A system that is to be fitted, and how."""

    scenario: Scenario
    settings: FitSettings
    notes: tuple[str, ...]  # whole sentences on what was chosen because no flag said


def _scenario_and_zeros(options: Namespace) -> tuple[Scenario, dict[str, str]]:
    """The scenario that the source names, and the text that --set gives for each zero of a match."""
    others = [item for item in options.set if not _SETS_ZERO.fullmatch(item)]
    found = read_scenario(Namespace(**vars(options) | {"set": others}))
    zeros = {zero[1].lower(): zero[2] for zero in map(_SETS_ZERO.fullmatch, options.set) if zero}
    if zeros.keys() & found.setup.system.parameters().keys():  # The system has constants of those names.
        return read_scenario(options), {}
    return found, zeros


def _with_lessons_data(found: Scenario, options: Namespace) -> Scenario:
    """If the source is the name of a system whose lesson has data, add those."""
    name = None if source_file(options) else spelling(options.source, lessons())
    if name and without_data(text := lessons()[name].read_text("utf-8")) != text:
        return found._replace(lab=scenario.load(lessons()[name]).lab)
    return found


def _recording(options: Namespace, found: Scenario) -> Recording:
    """The data in FILE, which may itself be a scenario that has some, or else those that were saved with the source."""
    if options.file and Path(options.file).suffix.lower() != ".toml":
        return read_recording(options)
    with collected():  # Only its data are used, so nothing else in it is worth a warning.
        lab = scenario.load(Path(options.file)).lab if options.file else found.lab
    if not lab:
        raise ValueError(
            tr(
                "{source} has no data; give a data file, as in `precess fit simple-pendulum swing.csv`",
                source=options.file or options.source,
            )
        )
    if flags := [flag for flag in READING_FLAGS if getattr(options, flag[2:].replace("-", "_"))]:
        raise ValueError(
            tr("{flag} says how to read a data file, but saved data have been read already; remove it", flag=flags[0])
        )
    return lab.recording


def _is_column(key: str, recording: Recording) -> bool:
    try:
        recording.column(key)
    except ValueError:
        return False
    return True


def _match(item: str, recording: Recording) -> Match:
    """Read COLUMN=EXPRESSION. A column's own name may have equals signs, so the longest that is a name is taken."""
    places = [sign.start() for sign in re.finditer("=", item[:1000]) if item[: sign.start()].strip()]
    if not places or item.rstrip().endswith("="):
        raise ValueError(tr("--match {text} must look like COLUMN=EXPRESSION, such as angle=theta", text=shown(item)))
    place = next((place for place in reversed(places) if _is_column(item[:place], recording)), places[0])
    column, expression = item[:place].strip(), item[place + 1 :].strip()
    if re.search(",[^=]+=", expression):
        raise ValueError(
            tr("--match {text} holds several matches; put spaces between them, not commas", text=shown(item))
        )
    if not _is_column(column, recording) and _is_column(expression, recording):
        raise ValueError(tr("--match takes the column first, so write {match}", match=shown(f"{expression}={column}")))
    return Match(recording.column(column).name, expression)


def _names(items: Sequence[str]) -> tuple[str, ...]:
    return tuple(name for item in items for name in map(str.strip, item.split(",")) if name)


def _stretch(options: Namespace, saved: FitSettings) -> tuple[float | None, float | None]:
    since, until = (
        default if text is None else read_value(flag, text, Parameter(tr("Time"), "s"))
        for flag, text, default in (("--from", options.since, saved.since), ("--to", options.until, saved.until))
    )
    if since is not None and until is not None and since >= until:
        raise ValueError(
            tr(
                "the stretch from {since:g} to {until:g} s is empty; give --to a later time than --from",
                since=since,
                until=until,
            )
        )
    return since, until


def _with_zeros(settings: FitSettings, zeros: dict[str, str], system: System, recording: Recording) -> FitSettings:
    channels, matches = Overlay(type(system), recording, settings).channels, list(settings.matches)
    indices = {zero_name(index): index for index in range(len(matches))}
    for name, text in zeros.items():
        if name not in indices:
            raise ValueError(
                tr("--set {name} names no match's zero. Choose from: {names}", name=name, names=", ".join(indices))
            )
        index = indices[name]
        matches[index] = matches[index]._replace(zero=read_value(name, text, Parameter(name, channels[index].unit)))
    return settings._replace(matches=tuple(matches))


def _model(options: Namespace, found: Scenario, zeros: dict[str, str], data: Recording, saved: FitSettings) -> Model:
    """A flag takes the place of a saved setting. What neither gives is proposed."""
    system, notes = found.setup.system, []
    matches = tuple(_match(item, data) for item in options.match) or saved.matches
    if not matches:
        if not (matches := proposed_matches(system, data)):
            raise ValueError(
                tr(
                    "no column of the data is clearly a quantity of the {system}; say which is, as in --match "
                    "COLUMN=EXPRESSION. The columns are: {columns}",
                    system=system.name,
                    columns=data.choices,
                )
            )
        pairs = listed([f"{match.column} = {match.expression}" for match in matches])
        notes.append(tr("No --match is given, so the fit uses {matches}.", matches=pairs))
    fixed = _names(options.fixed)
    free = _names(options.free) if options.free else saved.free
    if not (options.free or saved.matches or free):
        free = proposed_free(system)
        names = ", ".join(free) or tr("none")
        notes.append(
            tr("No --free is given, so these constants are free unless --fixed names them: {names}.", names=names)
        )
    if not options.free:
        free = tuple(name for name in free if name not in _proper(system, fixed))
    if not options.fixed:  # With other matches, a zero's name means another zero.
        kept = [name for name in saved.fixed if not options.match or name in system.parameters()]
        fixed = tuple(name for name in kept if name not in _proper(system, free))
    settings = checked(system, FitSettings(matches, free, fixed, *_stretch(options, saved)))
    return Model(found, _with_zeros(settings, zeros, system, data), tuple(notes))


def _from_release(model: Model, recording: Recording) -> Model:
    """The model with a stretch that begins at the release, if the data have one."""
    system = model.scenario.setup.system
    start = proposed_start(system, Overlay(type(system), recording, model.settings))
    if start is None:
        return model
    note = tr("No --from is given, so the fit begins at {t:.10g} s, where the data show a release.", t=start)
    return Model(model.scenario, model.settings._replace(since=start), (*model.notes, note))


def _proper(system: System, names: Sequence[str]) -> list[str]:
    return [system.spelling(name, system.parameters()) or name for name in names]


def _sort_out_files(options: Namespace) -> None:
    """Take FILE back from a --match before it, and refuse a data file in the system's place."""
    if options.match and "=" not in options.match[-1]:
        if not options.file:
            options.file = options.match.pop()
        elif not Path(options.file).exists() and Path(options.match[-1]).exists():
            raise ValueError(
                tr("{file} belongs to no flag; join names with commas, as in --free l,b", file=shown(options.file))
            )
    if (path := source_file(options)) and path.is_file() and is_data(read_bytes(path), path.name):
        raise ValueError(
            tr(
                "{path} is a data file; name the system before it, as in `precess fit simple-pendulum swing.csv`",
                path=path,
            )
        )


def first_model(options: Namespace) -> tuple[Model, Recording]:
    """The model that SOURCE and the flags give, and the data."""
    _sort_out_files(options)
    found, zeros = _scenario_and_zeros(options)
    if not options.file:
        found = _with_lessons_data(found, options)
    recording, saved = _recording(options, found), found.lab.settings if found.lab else FitSettings()
    if options.file:  # The saved stretch belongs to other data, and so may the saved matches.
        names = {column.name for column in recording.columns}
        are_here = found.lab and all(match.column in names for match in saved.matches)
        saved = FitSettings(saved.matches, saved.free, saved.fixed) if are_here else FitSettings(free=saved.free)
    model = _model(options, found, zeros, recording, saved)
    return _from_release(model, recording) if options.file and options.since is None else model, recording


def second_model(options: Namespace, first: Model, recording: Recording) -> Model | None:
    """The model that the flags beginning with --against give, if any do. What they leave open is as in the first."""
    own = {"match": options.against_match, "free": options.against_free, "set": options.against_set, "fixed": []}
    if options.against is None and not any(own.values()):
        return None
    if options.against is None:
        replaced = {item.partition("=")[0].strip() for item in options.against_set}
        own["set"] = [item for item in options.set if item.partition("=")[0].strip() not in replaced] + own["set"]
    else:
        own |= {"source": options.against, "preset": None}
    other = Namespace(**vars(options) | own)
    with within(tr("the second model")):
        found, zeros = _scenario_and_zeros(other)
        known = [*found.setup.system.parameters(), *map(zero_name, range(len(first.settings.matches)))]
        inherited = first.settings._replace(fixed=tuple(name for name in first.settings.fixed if name in known))
        if options.against is not None and found.lab and found.lab.settings.free:
            inherited = inherited._replace(free=found.lab.settings.free)
        return _model(other, found, zeros, recording, inherited)
