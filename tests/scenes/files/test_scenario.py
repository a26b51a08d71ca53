"""Scenario files: saving, opening, and files as people save them."""

import math
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from systems import any_system

from physics import Disk, Top
from scenes.declare.text.typeset import prose
from scenes.declare.view import Camera, Setup, ViewSettings
from scenes.files.scenarios.rewriting import rewritten
from scenes.files.scenarios.saving import dumps
from scenes.files.scenarios.scenario import load, loads
from scenes.systems.catalogue import SCENES

CLEAN = (
    'format = 1\ntitle = "Kreisel ü"\nsystem = "top"\n[parameters]\nspin = "3000 rpm"\ntheta0 = "30 deg"\nmass = 0.2\n'
)


def test_the_smallest_file():
    top = loads(CLEAN.encode(), "a.toml").setup.system
    assert top.spin == pytest.approx(100 * math.pi) and top == Top(spin=top.spin, theta0=math.pi / 6, mass=0.2)


def test_a_file_saved_in_format_1_still_opens_whole():
    system, view = load(Path(__file__).parents[2] / "released/format_one/disk.toml").setup
    assert system == Disk(disk_mass=4, radius=2.5, restitution=0.5, theta0=0.25, theta_dot0=1.5, damping=0.1, r_dot0=3)
    assert system.changed(radius=3).r0 == 1.5  # "auto" still follows
    layers = frozenset({"bob", "coriolis", "disk", "trace", "twin"})
    assert view == ViewSettings(
        layers, ("potential", "separation"), Camera(-1.0, 0.5, 1.25), math.inf, 4.0, "r_dot0", 1e-6
    )


@given(any_system)
def test_save_then_open_restores_everything_exactly(system):
    scene = SCENES[system.name]
    view = replace(
        scene.opening().view, layers=frozenset(scene.layers), camera=Camera(7.1, -1.57, 1 / 3 + 1), speed=0.3
    )
    assert loads(dumps(Setup(system, view)).encode(), "a.toml").setup == (system, view)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("system", "System").replace('"top"', '" TOP "').replace("[parameters]", "[Parameters]").encode(),
        CLEAN.replace("spin", "  SPIN\t").replace("\n", "  \n\n").encode(),
        CLEAN.replace(" = ", "\xa0=\xa0").encode(),
        CLEAN.replace("0.2", '" 0,2"').replace("= 1", '= "1"').encode(),
        CLEAN.replace("format = 1\n", "").rstrip().encode(),
    ],
)
def test_files_as_people_save_them(data):
    found, clean = loads(data, "a.toml"), loads(CLEAN.encode(), "a.toml")
    as_typed = {"recipe": None, "text": ""}
    assert found._replace(**as_typed) == clean._replace(**as_typed)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("spin", "spinn"), "'spinn'; did you mean 'spin'"),
        (CLEAN.replace("[parameters]", "[parameter]"), "did you mean 'parameters'"),
        (CLEAN.replace('"30 deg"', "30 deg"), "line 6"),
        (CLEAN.replace("format = 1", "format = 3\nfuture = 1"), "format 3 is newer"),
        (CLEAN + "#" * 1_000_000, "over 1 MB"),
        ("spin = 1\n" + CLEAN, r"'spin' is in the wrong place; move it under \[parameters\]"),
        (CLEAN + "launch = 'cusps'", "'launch' is in the wrong place; move it above"),
        (CLEAN + "MASS = 1", "mass is given twice"),
        (CLEAN + "drag = [1]", r"drag = \[1\]"),
        (CLEAN + "drag = nan", "drag = nan"),
        (CLEAN + '[view]\nplots = ["tilts"]', "did you mean 'tilt'"),
        (CLEAN + '[view]\nplots = ["tilt", "path", "xyz"]', "there are two graph panes"),
        (CLEAN + "spin" + ".a" * 2000 + " = 1", "nested too deeply"),
        (CLEAN + "[spin" + '."a"' * 20_000 + "]", "nested too deeply"),
        (CLEAN + "drag = {" + "a . " * 20_000 + "a = 1}", "nested too deeply"),
        (CLEAN + "psi_dot0 = 1", "did you mean 'spin'"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("", "no system is named"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_bad_file_is_refused_by_name(text, message):
    with pytest.raises(ValueError, match=rf"^a\.toml: .*{message}"):
        loads(text.encode(), "a.toml")


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("drag = 30 deg", "straight quotes"),
        ("shape = ring", "straight quotes"),
        ("shape = “ring”", "straight quotes"),
        ('shape = "ring', "straight quotes"),
        ("drag = 0,5", "as in 0.5"),
        ("drag = .5", "like 0.5"),
        ("mass = 1", "given twice"),
        ("drag 0.5", "name = value"),
        ("drag =", "name = value"),
        ("[view", "alone on its line"),
        ("pivot distance = 1", "plain letters"),
        (r'shape = "\omega"', "backslash twice, or put the text in 'single quotes'"),
        ('shape = ["a" "b"]', "commas"),
    ],
)
def test_a_syntax_error_gets_the_hint_that_fits(line, hint):
    with pytest.raises(ValueError, match=hint) as error:
        loads((CLEAN + line).encode(), "a.toml")
    assert ("quotes" in str(error.value)) == ("quotes" in hint)


@pytest.mark.parametrize("repeat", ["mass = 1", "[parameters]", "[parameters]\ndrag = 1"])
@pytest.mark.parametrize("rest", ["", "\n", "\n\n# c\n", "\n[view]\nspeed = 2\n"])
def test_a_repeated_key_is_reported_at_the_line_that_repeats_it(repeat, rest):
    with pytest.raises(ValueError, match=r"line 8, .*given twice"):
        loads(CLEAN + repeat + rest, "a.toml")


def test_a_list_that_is_never_closed_is_reported_as_the_end_of_the_file():
    with pytest.raises(ValueError, match="Unexpected end of file"):
        loads(CLEAN + "drag = [1,\n2", "a.toml")


def test_full_stops_in_text_and_comments_are_no_nesting():
    text = CLEAN + f'# {"." * 50}\n[[steps]]\nquestion = """{"Yes. " * 50}"""\nanswer = \'{"No. " * 50}\''
    assert loads(text.encode(), "a.toml").steps[0].answer.count("No.") == 50


def test_save_writes_format_2():
    assert dumps(SCENES["top"].opening()).startswith("format = 2\n")


@pytest.mark.parametrize("head", ["", "Format = 1  # mine\n", 'format = "1"\n'])
@pytest.mark.parametrize(
    "steps",
    [
        "[[steps]]\nQuestion = '$5 or 6$?'\n[steps.view]\nspeed = 2",
        "steps = [{ question = '$5 or 6$?', view.speed = 2 }]",
        '[[steps]]\nview.speed = 2\nquestion = """\n$5 or 6$?"""\nview.trail = 1\n[parameters]\nspin = 9',
    ],
)
def test_an_older_file_is_migrated_once_and_keeps_its_comments(head, steps):
    found = loads(f"{head}# My lesson\nsystem = 'top'\n{steps}", "a.toml")
    (step,) = found.steps
    assert prose(step.question) == "$5 or 6$?" and step.setup.view.speed == 2
    assert "# My lesson" in found.text and ("# mine" in found.text) == ("# mine" in head)
    assert loads(found.text, "a.toml") == found
    saved = rewritten(found, step.setup._replace(system=Top(shape="sphere")))
    assert saved.lower().startswith("format = 2") and loads(saved, "a.toml").steps[0].question == step.question


@pytest.mark.parametrize("title", ["θ", "ω = 2π", "Волчок", "陀螺", "30°", "½ × €", "θ₀ φ̇"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
def test_a_short_file_keeps_its_letters(title, encoding):
    assert loads(f'system = "top"\ntitle = "{title}"\n'.encode(encoding), "a.toml").title == title


def test_braces_look_names_up_and_evaluate_nothing():
    text = CLEAN + '[[steps]]\nanswer = "{mass} {mass.__class__} {1+1} {theta0:2}"'
    assert loads(text.encode(), "a.toml").steps[0].answer == "0.2\xa0kg {mass.__class__} {1+1} 30°"
