"""What a user can observe of a program, a command, a file or a link, as plain data.

These same functions recorded `format_two/*.json` from version 1.1, so a change to what they return breaks the record.
"""

import base64
import contextlib
import csv
import io
import json
import re
import shlex
import sys
import tomllib
from itertools import accumulate
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
from published import item_of, student
from viewer import Viewer, session_of

from scenes.cli import main
from scenes.files.scenarios.saving import dumps

DATA = Path(__file__).with_name("format_two")
FILES = DATA / "files"
LESSON_ELEMENTS = "lesson-place", "question", "choices", "answer", "notes"


def recorded(name):
    return json.loads((DATA / f"{name}.json").read_bytes())


def differences(now, was, tolerance=1e-9, place=""):
    """Each recorded value that is missing or has changed, keyed by its place. A table may have gained keys."""
    if isinstance(was, dict) and isinstance(now, dict):
        pairs = {key: (now.get(key, "<missing>"), was[key]) for key in was}
    elif isinstance(was, list) and isinstance(now, list) and len(now) == len(was):
        pairs = dict(enumerate(zip(now, was, strict=True)))
    else:
        expected = pytest.approx(was, rel=tolerance, abs=tolerance / 10) if isinstance(was, float) else was
        return {} if now == expected else {place: {"now": now, "was": was}}
    found = {}
    for key, pair in pairs.items():
        found |= differences(*pair, tolerance, f"{place}/{key}")
    return found


def _ends_and_middle(values):
    return [values[0], values[len(values) // 2], values[-1]] if len(values) else []


def _summary(value):
    """The shape and three values of an array, or of each array in a table. Anything else gives None."""
    if isinstance(value, dict):
        return {key: _summary(column) for key, column in value.items()}
    if isinstance(value, np.ndarray | float):
        return {"shape": list(np.shape(value)), "values": _ends_and_middle(np.ravel(value).astype(float).tolist())}
    return None


def run_program(name):
    """Run one of the manual's programs as a module, and return its variables."""
    module = ModuleType(f"released_{name}")
    sys.modules[module.__name__] = module  # A dataclass looks its module up there.
    exec((DATA / "programs" / f"{name}.txt").read_text("utf-8"), vars(module))
    return {key: value for key, value in vars(module).items() if not key.startswith("__")}


def program_results(name):
    """What the program prints, and the numbers that it leaves in its variables."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        variables = run_program(name)
    numbers = {key: _summary(value) for key, value in variables.items() if key != "ENERGIES"}
    return {"printed": printed.getvalue(), **{key: value for key, value in numbers.items() if value}}


def _cell(text):
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return text


def _table(text):
    """Three rows of a CSV file, by column. Each column keeps its position, and later ones may be added."""
    delimiter = ";" if ";" in text.partition("\n")[0] else ","
    header, *rows = csv.reader(io.StringIO(text), delimiter=delimiter)
    columns = {name: [n, *(_cell(row[n]) for row in _ends_and_middle(rows))] for n, name in enumerate(header)}
    return {"delimiter": delimiter, "rows": len(rows), "columns": columns}


def _listed_names(text):
    """The names that `precess list` gives: those after a heading and a colon, and the first word of a table's row."""
    names = {f"row {name}": True for name in re.findall(r"^  (\S+)  ", text, re.M)}
    for heading, listed in re.findall(r"^  (\w+): (.*)", text, re.M):
        names |= {f"{heading} {name}": True for name in listed.split(", ") if name != "none"}
    return names


def _file(path):
    if path.suffix == ".csv":
        return _table(path.read_text("utf-8-sig"))
    if path.suffix == ".toml":
        return {key: value for key, value in tomllib.loads(path.read_text("utf-8")).items() if key in ("system", "run")}
    if path.suffix == ".html":
        return re.search("<title>(.*?)</title>", path.read_text("utf-8"))[1]
    return path.read_bytes()[1:4].decode()  # A figure's first bytes name its format.


def command_results(line, scene=None):
    """What a command prints, and the files that it adds to the current folder."""
    arguments, before = shlex.split(line), set(Path().iterdir())
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as errors:
        status = main(arguments, scene)
    text = out.getvalue()
    if "--json" in arguments:
        printed = json.loads(text)
    elif arguments[0] == "list" and arguments[1:] != ["course"]:
        printed = _listed_names(text)
    elif arguments[0] in ("run", "sweep", "section") and text:
        printed = _table(text)
    elif arguments[0] == "publish":
        printed = re.sub(r" \([\d.]+ MB\)", "", text)  # A page grows with the program that it holds.
    else:
        printed = text
    files = {path.name: _file(path) for path in sorted(set(Path().iterdir()) - before)}
    return {"status": status, "printed": printed, "errors": errors.getvalue(), "files": files}


def shown(viewer):
    """The system, the view and the lesson that a page shows. Only this function looks inside the page's session."""
    setup, session = viewer.experiment.setup, viewer.session
    view = tomllib.loads(dumps(setup))["view"]
    if "section" in view:  # A level with no unit is in radians, so both spellings mean the same section.
        view["section"] = view["section"].removesuffix(" rad")
    state = {
        "error": session.error,
        "system": setup.system.name,
        "parameters": {key: value if np.isscalar(value) else "auto" for key, value in setup.system.values.items()},
        "view": view,
        "has_kept_run": bool(viewer.experiment.kept),
    }
    if not viewer.properties["lesson", "hidden"]:
        state["lesson"] = {element: viewer.text(element) for element in LESSON_ELEMENTS}
    return state


def page_with(data):
    """A page on which a file with these bytes has been dropped."""
    viewer = Viewer(session_of("pendulum"))
    viewer.send("open", ["mine.toml", base64.b64encode(data).decode()])
    return viewer


def file_results(data):
    """What a file shows when it is opened. A lesson is clicked through, and gives what it shows after each click."""
    viewer = page_with(data)
    states = [shown(viewer)]
    while "lesson" in states[-1]:
        viewer.send("click", 1)
        state = shown(viewer)
        if states[-2:] == [state, state]:  # Only the last step stays the same for more than two clicks.
            break
        states.append(state)
    return states


def whole_states(changes):
    """The states of a file, from its record. To stay short, the record holds only what each click changed."""
    return list(accumulate(changes, lambda state, change: state | change))


def published_page(fragment=""):
    """A page with a built-in system, a lesson, one of the course's systems and a typed one, opened at a link."""
    texts = {name: f'system = "{name}"' for name in ("top", "disk", "driven-pendulum")}
    texts |= {name: (FILES / f"{name}.toml").read_text("utf-8") for name in ("top-lesson", "manual-hoop")}
    viewer = student(*(item_of(text, name) for name, text in texts.items()), fragment=fragment)
    viewer.settle()
    return viewer


def link_results(fragment):
    viewer = published_page(fragment)
    return shown(viewer) | {"time": float(viewer.state["t"]), "running": viewer.state["running"]}
