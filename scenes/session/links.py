"""Writes a published page's state as the fragment of an address, and reads it back.

    step=3&stage=running&set.spin=92.5&view.speed=0.5&kept=4&kept.spin=300&time=1.25&edition=5c1e07a2&open=top-lesson

A link names an item, and otherwise gives only what differs from that item. The item comes last, so that a link that is
cut short can be recognised. The edition is a checksum that ties the differences to the set-up that was published.
"""

import base64
import json
import math
import zlib
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

from physics.model import System
from physics.model.names import choose, nearest, shown, unknown
from physics.model.parameters import Parameter
from physics.model.values import read_value
from physics.reading.decoding import MAX_BYTES
from physics.reading.recipe import apply
from physics.translation import tr, tr_context
from physics.typed import Typed
from scenes.declare.sheet import Allowance
from scenes.declare.view import Camera, Setup
from scenes.files.scenarios.carrying import with_system
from scenes.files.scenarios.items import Item, kinds_in
from scenes.files.scenarios.keys import parameters_table, view_settings
from scenes.files.scenarios.scenario import Scenario
from scenes.files.scenarios.settings import changes_between, differing, parameter_table, view_table
from scenes.motion import Motion
from scenes.session.experiment import Experiment, Kept
from scenes.session.handout import Handout
from scenes.session.limits import NO_WAY_OUT, Limits, rules
from scenes.session.origin import Origin
from scenes.session.teaching.lesson import ANSWER, QUESTION, Lesson, Teacher, Visit
from scenes.systems.catalogue import scene_of

STAGES = "question", "running", "answer"  # A link calls the phases of a step by these names.
KEYS = "open", "file", "system", "step", "stage", "time", "kept", "edition"
SHARED = tr("Shared set-up")  # Messages and the menu call a file that came in a link by this name.
MAX_FIELDS = 200
TIME = Parameter(tr("Time"), "s", low=0)


@lru_cache(maxsize=1)
def _packed(text: str) -> str:
    """Compress a file's text into characters that an address can hold."""
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def _unpacked(packed: str) -> str:
    """Return the text of the file that a link carries. One that is too large is cut where the reader will refuse it."""
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(base64.urlsafe_b64decode(packed + "=="), MAX_BYTES + 1)
    except (ValueError, zlib.error):
        data = b""
    if not stream.eof and len(data) <= MAX_BYTES:
        raise ValueError(tr("it is damaged or cut short; copy the whole of it"))
    return data.decode(errors="replace")


def _field_text(value: Any) -> str:
    """Write a value as briefly as a link can give it."""
    return ",".join(value) if isinstance(value, list) else str(value).removesuffix(".0")


def _with_short_camera(setup: Setup) -> Setup:
    """Shorten the camera's numbers to three decimals. They are cut off, since rounding could pass a limit."""
    camera = Camera(*(math.trunc(round(1000 * value, 6)) / 1000 for value in setup.view.camera))
    return Setup(setup.system, replace(setup.view, camera=camera))


def _edition(base: Setup) -> str:
    """Return a checksum of the set-up from which a link's differences are counted."""
    system = base.system
    view = view_table(base)
    del view["tools"]  # They change no number, and the checksums of released links do not include them.
    content = [system.source if isinstance(system, Typed) else system.name, parameter_table(system), view]
    return f"{zlib.crc32(json.dumps(content, sort_keys=True).encode()):08x}"


def _kept_fields(experiment: Experiment, base: System, lesson: Lesson | None) -> dict[str, Any]:
    """Give the kept run's length in seconds, and its values. If a step keeps a run, say whether that was cleared."""
    kept = experiment.kept
    if not kept:
        return {"kept": "none"} if lesson and lesson.step.keep else {}
    if lesson and lesson.step.allowance and kept.motion.system is rules.kept_by_step(lesson):
        return {}  # The step keeps it again. Its values may be hidden.
    values = differing(parameter_table(base), parameter_table(kept.motion.system))
    return {"kept": kept.t} | {f"kept.{name}": value for name, value in values.items()}


def link(handout: Handout, experiment: Experiment, visit: Visit) -> str:
    """Write the fragment that leads to what is shown now."""
    item, found, lesson = handout.item_of(visit), visit.origin.scenario, visit.lesson
    fields: dict[str, Any] = {}
    if lesson:
        fields, base = {"step": lesson.number + 1, "stage": STAGES[lesson.phase]}, lesson.setup
    elif found.steps:  # The lesson has been left.
        fields, base = {"system": experiment.name}, experiment.scene.opening()
    else:
        base = found.setup
    values, view = changes_between(_with_short_camera(base), _with_short_camera(visit.setup))
    fields |= {f"set.{name}": value for name, value in values.items()}
    fields |= {f"view.{name}": value for name, value in view.items()}
    fields |= _kept_fields(experiment, base.system, lesson)
    playback = experiment.playback
    waits_at_question = lesson and lesson.phase == QUESTION and not playback.wanted
    if not playback.running and not waits_at_question:
        fields["time"] = playback.wanted
    if item in handout.opened:  # No other copy of the page has the student's own file, so the link carries it.
        fields["file"] = _packed(item.text)
    else:
        fields |= {"edition": _edition(base), "open": item.name}
    return urlencode({key: _field_text(value) for key, value in fields.items()}, safe=",")


def _tables(fragment: str) -> dict[str, dict[str, str]]:
    """Group a link's fields by what comes before the dot in their keys. Those without a dot are under ""."""
    if len(fragment) > 2 * MAX_BYTES or fragment.count("&") >= MAX_FIELDS:
        raise ValueError(tr("it is too long to be a link to a set-up"))
    if "://" in fragment.partition("=")[0]:
        raise ValueError(tr("it is only the page's address; the sender should press “Copy link” in the File panel"))
    tables: dict[str, dict[str, str]] = {"": {}, "set": {}, "view": {}, "kept": {}}
    for key, value in parse_qsl(fragment, keep_blank_values=True):
        prefix, _, name = key.rpartition(".")
        if prefix not in tables or not (prefix or name in KEYS):
            raise unknown(tr("key"), key, [*KEYS, "set.NAME", "view.NAME", "kept.NAME"])
        if name in tables[prefix]:
            raise ValueError(tr("{name} is given twice; remove one", name=shown(key)))
        tables[prefix][name] = value
    return tables


def _item(handout: Handout, fields: dict[str, str]) -> Item | None:
    """Return the item that a link names, or None if the link carries a file of its own."""
    if ("file" in fields) == ("open" in fields):
        raise ValueError(
            tr("it must end with one part like open={name}; copy the whole of it", name=handout.items[0].name)
        )
    if "file" in fields:
        return None
    items, name = {item.name: item for item in handout.items}, fields["open"]
    if name in items:
        return items[name]
    if meant := nearest(name, items):
        raise ValueError(
            tr(
                "this page has no {name}; did you mean {meant}? Copy the whole link and no more",
                name=shown(name),
                meant=repr(meant),
            )
        )
    raise ValueError(tr("this page has no {name}; open the link in the page that it was copied from", name=shown(name)))


def _lesson(found: Scenario, fields: dict[str, str]) -> Lesson | None:
    """Return the place in a lesson that a link names, or None if it is not in a lesson."""
    if not found.steps or "system" in fields:
        if fields.keys() & {"step", "stage"}:
            raise ValueError(tr("it names a step, but no lesson; remove step and stage"))
        return None
    numbers = [str(index + 1) for index in range(len(found.steps))]
    index = numbers.index(choose(tr("step"), fields.get("step", "1"), numbers))
    stages = STAGES if found.steps[index].has_reveal else STAGES[:ANSWER]
    stage = choose(tr_context("of a lesson's step", "stage"), fields.get("stage", STAGES[QUESTION]), stages)
    return Lesson(found, index, phase=STAGES.index(stage))


def _check_edition(fields: dict[str, str], base: Setup) -> None:
    """Refuse a link to another edition of the page. One that was written by hand has none, and fits any."""
    if "edition" in fields and fields["edition"] != _edition(base):
        raise ValueError(
            tr(
                "it comes from a page that was published with other settings, and would give other numbers here; "
                "open it in the page that it was copied from"
            )
        )


def _with_values(base: System, values: dict[str, Any], allowed: Allowance | None) -> System:
    """Apply a link's values. A sheet takes only what could be typed beside its sliders, and so no prediction."""
    if not allowed:
        return apply(base, values)
    for name in values:
        rules.check_slider(name, base, allowed)
    typed = {name: read_value(name, value, base.parameter(name)) for name, value in values.items()}
    rules.check_values(typed, base, allowed)
    with rules.discreetly(allowed):
        system = base.changed(**typed)
        Motion(scene_of(type(system)), system)  # It may refuse values that the system has accepted.
    return system


def _kept_run(tables: dict[str, dict[str, str]], base: System, allowed: Allowance | None) -> Kept | None:
    """Return the kept run that a link gives, if it gives one."""
    length, kind = tables[""].get("kept", "none"), type(base)
    if length == "none":
        if tables["kept"]:
            raise ValueError(tr("it gives a kept run's values, but not its length; add a part like kept=5"))
        return None
    system = _with_values(base, parameters_table(tables["kept"], kind), allowed)
    return Kept(Motion(scene_of(kind), system), read_value("kept", length, TIME))


def _suits_student(fields: dict[str, str], named: Lesson, admitted: Lesson) -> bool:
    """Tell whether a link to a step of a sheet has this student's values, and reveals nothing unearned."""
    if named.phase == ANSWER and admitted.phase != ANSWER:
        return False
    if not admitted.scenario.sheet.is_personal or "edition" not in fields:
        return True
    return fields["edition"] == _edition(replace(admitted, phase=named.phase).setup)


def follow(fragment: str, handout: Handout, experiment: Experiment, teacher: Teacher, limits: Limits) -> bool:
    """Show what a link holds. If anything in it is refused, nothing changes. An empty one starts the page over.

    Return False if only its step could be opened, since it leads into a sheet and was made by another student.
    """
    is_whole = True
    try:
        tables = _tables(fragment.strip()) if fragment else _tables(f"open={handout.items[0].name}")
        fields = tables[""]
        item = _item(handout, fields)
        if not item:
            limits.check_files()
        found = handout.scenario(item) if item else handout.read_own(_unpacked(fields["file"]), SHARED)
        lesson = named = _lesson(found, fields)
        if named:
            lesson = teacher.admit(named)
            is_whole = _suits_student(fields, named, lesson)
            if not is_whole or lesson.phase != named.phase:
                lesson, tables, fields = teacher.admit(replace(named, phase=QUESTION)), _tables(""), {}
        base = lesson.setup if lesson else found.setup
        allowed = rules.allowance_at(lesson)
        if "system" in fields and found.sheet.has_limits:
            raise ValueError(NO_WAY_OUT)
        if "system" in fields:
            kinds = {kind.name: kind for kind in kinds_in(found)}
            base = scene_of(kinds[choose(tr("system"), fields["system"], kinds)]).opening()
        _check_edition(fields, base)
        values = parameters_table(tables["set"], type(base.system))
        system, view = with_system(base, _with_values(base.system, values, allowed))
        setup = Setup(system, view_settings(tables["view"], view, type(system)))
        kept = _kept_run(tables, base.system, allowed)
        if lesson and allowed:
            rules.check_view(setup, lesson, allowed)
            if kept:
                rules.check_kept(kept.motion.system, lesson, allowed)
        else:
            setup.system.review(values, base.system.values)
        t = read_value("time", fields["time"], TIME) if "time" in fields else None
        teacher.resume(Visit(Origin(found, lesson.number if lesson else 0), setup, lesson))  # This may still refuse it.
    except ValueError as error:
        raise ValueError(tr("This link cannot be opened: {reason}", reason=error)) from None
    teacher.take_data(found)
    if not item:
        handout.adopt(found, SHARED)
    if not fragment:
        handout.as_left.clear()
        handout.labs_as_left.clear()
        teacher.data.clear_up()
    if "kept" in fields:
        experiment.kept = kept
    if t is not None:
        experiment.playback.seek(t)
    return is_whole
