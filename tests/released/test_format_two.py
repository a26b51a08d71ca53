"""What version 1.1 gave for its manual's programs, commands, files and links. Every later release must give it too."""

import codecs
import re
import shutil

import matplotlib.pyplot as plt
import pytest
from format_two_results import (
    FILES,
    command_results,
    differences,
    file_results,
    link_results,
    page_with,
    program_results,
    recorded,
    run_program,
    shown,
    whole_states,
)
from published import need_runtime
from toys import catalogued

PROGRAMS, COMMANDS, SAVED, LINKS = map(recorded, ["programs", "commands", "files", "links"])
ADDED_SYSTEM = recorded("added-system")

# Version 1.1 gave these predictions although they are about another kind of motion. CHANGELOG.md lists the correction.
NOW_NULL = {
    "theory three-body --json": ["libration"],
    "theory double-pendulum --json": ["slow", "fast"],
    "theory driven-pendulum --json": ["linear"],
}

# These files open the derivation, for which SymPy takes seconds to start.
WITH_DERIVATION = "manual-coupled.toml", "out-typed.toml", "saved-course.toml", "saved-typed.toml"
SLOW = "plot", "sweep", "section", "publish", *WITH_DERIVATION

LYAPUNOV = "lyapunov pendulum --preset chaos --duration 20 --json"
LIST_COURSE = "list course"


def tolerance_of(name):
    """Chaos magnifies rounding errors, which differ from one computer to the next, so it gets a wider tolerance."""
    return 1e-5 if "chaos" in name else 1e-8


def cases(names):
    """The names as a test's parameters, with the slow ones left to the long set."""
    return [pytest.param(name, marks=[pytest.mark.long] if name.startswith(SLOW) else []) for name in names]


def assert_same_exponent(now, was):
    """Each is an exponent and its uncertainty. They are sampled at the ends of steps, which have moved since 1.1."""
    assert now == pytest.approx(was, abs=was[1] / 20)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, which holds the files that 1.1 saved."""
    shutil.copytree(FILES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_gives_the_same_numbers(name, monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    now = program_results(name)
    plt.close("all")
    was = dict(PROGRAMS[name])
    if name == "chaos":
        estimate = "exponent", "uncertainty"
        assert_same_exponent(
            [now[key]["values"][0] for key in estimate], [was.pop(key)["values"][0] for key in estimate]
        )
    assert differences(now, was, tolerance_of(name)) == {}


@pytest.mark.parametrize("line", cases(line for line in COMMANDS if line not in (LYAPUNOV, LIST_COURSE)))
def test_a_command_gives_the_same_output(folder, line):
    if line.startswith("publish"):
        need_runtime()
    now, was = command_results(line), COMMANDS[line]
    if line in NOW_NULL:
        was = was | {"printed": was["printed"] | dict.fromkeys(NOW_NULL[line])}
    assert differences(now, was, tolerance_of(line)) == {}


def course_rows(printed):
    """The topic, the name and the title of each system that `list course` has printed."""
    rows, topic = [], ""
    for line in printed.splitlines():
        heading, name, title = re.split(r"  +", line)
        topic = heading or topic
        rows.append((topic, name, title))
    return rows


def test_the_course_still_lists_its_systems_in_the_same_order(folder):
    """The course has grown since 1.1, and its last topic has a longer title."""
    now, was = command_results(LIST_COURSE), COMMANDS[LIST_COURSE]
    renamed = {"Chaos": "Hamilton and chaos"}
    released = [(renamed.get(topic, topic), name, title) for topic, name, title in course_rows(was["printed"])]
    assert len(released) == 17 and [row for row in course_rows(now["printed"]) if row in released] == released
    assert now["status"] == was["status"]


def test_the_lyapunov_command_gives_the_same_exponent(folder):
    now, was = command_results(LYAPUNOV)["printed"], COMMANDS[LYAPUNOV]["printed"]
    assert_same_exponent([now["lyapunov"], now["uncertainty"]], [was["lyapunov"], was["uncertainty"]])
    assert now["lyapunov_time"] == pytest.approx(1 / now["lyapunov"])


@pytest.mark.parametrize("line", ADDED_SYSTEM)
def test_the_commands_take_the_manuals_added_system(folder, line):
    with catalogued(run_program("oscillator")["SCENE"]) as scene:
        assert differences(command_results(line, scene), ADDED_SYSTEM[line], 1e-8) == {}


@pytest.mark.parametrize("name", cases(SAVED))
def test_a_file_opens_whole(name):
    assert differences(file_results((FILES / name).read_bytes()), whole_states(SAVED[name])) == {}


@pytest.mark.parametrize("name", cases(name for name in SAVED if name.startswith("saved-")))
def test_a_saved_file_loses_nothing_when_it_is_saved_again(name):
    viewer = page_with((FILES / name).read_bytes())
    viewer.send("save-scenario")
    (text,) = viewer.saved.values()
    assert differences([shown(page_with(text.encode()))], SAVED[name]) == {}


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"], ids=["LF", "CRLF", "CR"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
        (b"", "cp1252"),
    ],
    ids=["UTF-8 with BOM", "UTF-16 LE with BOM", "UTF-16 BE with BOM", "UTF-16 LE", "UTF-16 BE", "Windows-1252"],
)
@pytest.mark.parametrize("name", ["accents.toml", "one-degree-sign.toml"])
def test_a_file_opens_in_every_encoding(name, mark, encoding, line_end):
    text = (FILES / name).read_text("utf-8").replace("\n", line_end)
    assert differences(shown(page_with(mark + text.encode(encoding))), SAVED[name][0]) == {}


@pytest.mark.parametrize("name", LINKS)
def test_a_link_opens_what_it_did(name):
    assert differences(link_results(LINKS[name]["link"]), LINKS[name]["shows"]) == {}


def test_the_comparison_finds_what_is_changed_or_missing():
    was = {"same": [1.0, "a"], "moved": 1.0, "shorter": [1, 2], "gone": None}
    now = {"same": [1.0 + 1e-12, "a"], "moved": 1.000001, "shorter": [1], "added": 2}
    assert list(differences(now, was)) == ["/moved", "/shorter", "/gone"]
