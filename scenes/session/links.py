"""A published page's state as the fragment of an address, and back.

    step=3&stage=running&set.spin=92.5&view.speed=0.5&time=1.25&open=top-lesson

It names an item, and then only what differs from that. The item comes last, so that a link that is cut short is known.
"""

import base64
import math
import zlib
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

from physics.model.names import choose, nearest, shown, unknown
from physics.model.parameters import Auto, Parameter
from physics.model.units import read_value
from physics.reading import toml
from physics.reading.recipe import apply
from scenes.declare.view import Setup
from scenes.files.items import Item, kinds_in
from scenes.files.keys import table_of, view_settings
from scenes.files.scenario import Scenario, loads
from scenes.session.experiment import Experiment
from scenes.session.handout import Handout
from scenes.session.lesson import QUESTION, Lesson, Teacher
from scenes.systems.catalogue import scene_of

STAGES = "question", "running", "answer"
KEYS = "open", "file", "system", "step", "stage", "time"
SHARED = "Shared set-up"
MAX_FIELDS = 200
TIME = Parameter("Time", "s", low=0)


@lru_cache(maxsize=1)
def _packed(text: str) -> str:
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def _unpacked(packed: str) -> bytes:
    """Up to a byte more than a file may have."""
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(base64.urlsafe_b64decode(packed + "=="), toml.MAX_BYTES + 1)
    except (ValueError, zlib.error):
        data = b""
    if not stream.eof and len(data) <= toml.MAX_BYTES:
        raise ValueError("it is damaged or cut short; copy the whole of it")
    return data


def _text(value: Any) -> str:
    if isinstance(value, Auto) or value is None:
        return "auto"
    if isinstance(value, tuple | frozenset):
        return ",".join(map(str, value) if isinstance(value, tuple) else sorted(value))
    return "max" if value == math.inf else str(value).removesuffix(".0") or "none"


def _view_values(setup: Setup) -> dict[str, Any]:
    system, view = setup
    section = {"section": view.section and view.section.as_text(system)}
    camera = {name: math.trunc(round(1000 * value, 6)) / 1000 for name, value in view.camera._asdict().items()}
    unsaid = "camera", "readouts" * (view.readouts is None)
    return {name: value for name, value in vars(view).items() if name not in unsaid} | section | camera


def link(handout: Handout, experiment: Experiment, lesson: Lesson | None) -> str:
    item, found = handout.source_of(experiment.kind, lesson)
    fields: dict[str, Any] = {}
    if lesson:
        fields, base = {"step": lesson.number + 1, "stage": STAGES[lesson.phase]}, lesson.setup
    elif found.steps:  # the lesson has been left
        fields, base = {"system": experiment.name}, experiment.scene.opening()
    else:
        base = found.setup
    for prefix, old, new in (
        ("set", base.system.values, experiment.system.values),
        ("view", _view_values(base), _view_values(experiment.setup)),
    ):
        fields |= {f"{prefix}.{name}": value for name, value in new.items() if value != old.get(name)}
    if "view.cloud" in fields:  # or it would take its usual width
        fields["view.cloud_width"] = experiment.view.cloud_width
    playback = experiment.playback
    if not playback.running and (playback.wanted or not lesson or lesson.phase != QUESTION):
        fields["time"] = playback.wanted
    fields |= {"file": _packed(item.text)} if item in handout.opened else {"open": item.name}
    return urlencode({key: _text(value) for key, value in fields.items()}, safe=",")


def _tables(fragment: str) -> dict[str, dict[str, str]]:
    """The fields, by what comes before the dot in their keys."""
    if len(fragment) > 2 * toml.MAX_BYTES or fragment.count("&") >= MAX_FIELDS:
        raise ValueError("it is too long to be a link to a set-up")
    if "://" in fragment.partition("=")[0]:
        raise ValueError("it is only the page's address; the sender should press “Copy link” on the File tab")
    tables: dict[str, dict[str, str]] = {"": {}, "set": {}, "view": {}}
    for key, value in parse_qsl(fragment, keep_blank_values=True):
        prefix, _, name = key.rpartition(".")
        if prefix not in tables or not (prefix or name in KEYS):
            raise unknown("key", key, [*KEYS, "set.NAME", "view.NAME"])
        if name in tables[prefix]:
            raise ValueError(f"{shown(key)} is given twice; remove one")
        tables[prefix][name] = value
    return tables


def _item(handout: Handout, fields: dict[str, str]) -> Item | None:
    """None if the link carries a file of its own."""
    if ("file" in fields) == ("open" in fields):
        raise ValueError(f"it must end with one part like open={handout.items[0].name}; copy the whole of it")
    if "file" in fields:
        return None
    items, name = {item.name: item for item in handout.items}, fields["open"]
    if name in items:
        return items[name]
    if meant := nearest(name, items):
        raise ValueError(f"this page has no {shown(name)}; did you mean {meant!r}? Copy the whole link and no more")
    raise ValueError(f"this page has no {shown(name)}; open the link in the page that it was copied from")


def _lesson(found: Scenario, fields: dict[str, str]) -> Lesson | None:
    if not found.steps or "system" in fields:
        if fields.keys() & {"step", "stage"}:
            raise ValueError("it names a step, but no lesson; remove step and stage")
        return None
    number = choose("step", fields.get("step", "1"), [str(n + 1) for n in range(len(found.steps))])
    stages = STAGES if found.steps[int(number) - 1].has_reveal else STAGES[:-1]
    return Lesson(found, int(number) - 1, STAGES.index(choose("stage", fields.get("stage", STAGES[0]), stages)))


def follow(fragment: str, handout: Handout, experiment: Experiment, teacher: Teacher) -> None:
    """Show what a link holds. If anything in it is refused, nothing changes."""
    try:
        tables = _tables(fragment.strip()) if fragment else _tables(f"open={handout.items[0].name}")
        fields = tables[""]
        item = _item(handout, fields)
        found = handout.scenario(item) if item else loads(_unpacked(fields["file"]), SHARED)
        lesson = _lesson(found, fields)
        base = lesson.setup if lesson else found.setup
        if "system" in fields:
            kinds = {kind.name: kind for kind in kinds_in(found)}
            base = scene_of(kinds[choose("system", fields["system"], kinds)]).opening()
        kind = type(base.system)
        values = table_of(tables["set"], f"{kind.name} parameter", kind)
        setup = Setup(apply(base.system, values), view_settings(tables["view"], base.view, kind))
        setup.system.review(values, base.system.values)
        t = read_value("time", fields["time"], TIME) if "time" in fields else None
        experiment.start(setup)  # it may yet be refused
    except ValueError as error:
        raise ValueError(f"This link cannot be opened: {error}") from None
    motion = experiment.motion
    if item:
        handout.choose(item)
    else:
        handout.adopt(found, SHARED)
    if lesson:
        teacher.enter(lesson)
    else:
        teacher.open(Scenario(setup))
        experiment.playback.run(True)
    experiment.resume(setup, motion)
    if t is not None:
        experiment.playback.seek(t)
