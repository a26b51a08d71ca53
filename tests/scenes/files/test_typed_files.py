"""A typed system as a file: every command takes it, it is saved whole, and a mistake in it has a place."""

import csv
import io
import json
import math
import tomllib
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st
from typed import COUPLED, FALLING, FILES, HOOP, PENDULUM, system_of, viewer_of
from viewer import quick

from physics import Top, load, simulate
from physics.course import without_lesson
from physics.model.mistakes import Mistake
from physics.reading import course
from scenes.cli import main
from scenes.files.scenarios import scenario
from scenes.files.scenarios.saving import dumps
from scenes.systems.catalogue import EXAMPLE, scene_of


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.long
def test_every_command_takes_it(precess):
    Path("h.toml").write_text(HOOP, "utf-8")
    first = rows(precess("run h.toml --preset fast --set theta0=30deg --set m=20g --duration 0.1"))[0]
    names = "t theta theta_dot p_theta bead_x bead_y bead_z kinetic potential energy hamiltonian dissipated work"
    assert list(first) == names.split() and float(first["potential"]) == pytest.approx(-0.02 * 0.981 * 0.75**0.5)
    theory = json.loads(precess("theory h.toml --json --set Ω=5"))
    assert [theory[key] for key in ("cyclic", "hamiltonian_conserved", "equilibrium")] == [[], True, [0]]
    assert "θ = 0.90049" in precess("theory h.toml") and "constraint_bead_x" in precess("list h.toml")
    for row in rows(precess("sweep h.toml --vary Omega=12:20:3")):
        assert float(row["equilibrium_1"]) == pytest.approx(math.acos(98.1 / float(row["Omega"]) ** 2))
        assert abs(float(row["period_percent"])) < 1e-6
    precess("sweep h.toml --vary Omega=5:20:3 --quantity equilibrium --out s.svg")
    precess("plot h.toml --compare slow,fast --plot potential --out p.svg")
    assert "Stable equilibrium" in Path("s.svg").read_text("utf-8") and "4\xa0rev/s" in Path("p.svg").read_text("utf-8")
    precess("run h.toml --set R=30cm --duration 0.2 --out a.csv")
    assert precess("run a.toml") == Path("a.csv").read_text()


def test_a_run_that_stops_keeps_its_rows(tmp_path, capsys):
    (tmp_path / "f.toml").write_text(FALLING)
    assert main(["run", str(tmp_path / "f.toml"), "--out", str(tmp_path / "a.csv")]) == 2
    error, data = capsys.readouterr().err, (tmp_path / "a.csv").read_text()
    assert "stops at t = 1.11072 s" in error and error.count("\n") == 1
    assert rows(data)[-1]["t"] == "1.11" and "nan" not in data
    assert main(["plot", str(tmp_path / "f.toml"), "--out", str(tmp_path / "a.svg")]) == 0
    assert "the figure ends early" in capsys.readouterr().err


def test_load(tmp_path):
    (tmp_path / "h.toml").write_text(
        HOOP.replace("[system]", 'preset = "fast"\n[parameters]\nR = "1 m"\n[system]'), "utf-8"
    )
    hoop = load(str(tmp_path / "h.toml"))
    assert (hoop.R, hoop.Omega) == (1, pytest.approx(8 * math.pi)) and hoop == load(tmp_path / "h.toml")
    assert load("Top") == Top() and load(Path(__file__).parents[2] / "released/format_one/top.toml").name == "top"
    with pytest.raises(ValueError, match="did you mean 'disk'"):
        load("disc")


GREEK = """
title = 'A "quoted" \\ title'
[System]
Kinetic = "½ m θ̇² ℓ²"
Potential = \"\"\"-m g ℓ
   cos θ\"\"\"
[System.Coordinates]
"θ" = { Value = "20°", label = "<b>$Swing$</b>" }
[System.Constants]
m = "0,5 kg"
"ℓ" = "2 ft"
g = "9.81 m·s⁻²"
"länge" = 3
[System.define]
"größe" = "länge θ"
"""


@pytest.mark.parametrize(
    "text", [HOOP, COUPLED, GREEK, EXAMPLE.read_text("utf-8"), FILES["A comet, in SI"]], ids=range(5)
)
def test_save_writes_it_back_whole(text):
    setup = scenario.loads(text.encode(), "a").setup
    first = next(iter(setup.system.values))
    setup = setup._replace(system=setup.system.changed(**{first: 1.1 * setup.system.values[first]}))
    saved = dumps(setup)
    assert scenario.loads(saved.encode(), "saved").setup == setup
    assert tomllib.loads(saved)["format"] == 2 and list(tomllib.loads(saved)["parameters"]) == [first]


@pytest.mark.long
@pytest.mark.parametrize("text", [GREEK, COUPLED], ids=["greek", "coupled"])
def test_every_plot_is_a_figure_with_the_users_text_as_text(text, precess):
    Path("a.toml").write_text(text, "utf-8")
    for plot in quick(scene_of(type(system_of(text))).plots):
        precess(f"plot a.toml --plot {plot} --duration 1 --out a.svg")
        assert text is COUPLED or "$Swing$" in Path("a.svg").read_text("utf-8")


def test_a_unit_fixes_how_a_value_is_shown_and_its_slider():
    hoop = system_of(HOOP)
    assert hoop.parameter("Omega").slider == pytest.approx((0, 10 * math.pi))
    assert system_of(HOOP.replace("[0, 5]", "[10, 40]")).parameter("Omega").slider == (10, 40)
    assert [hoop.parameter(name).shown_in.name for name in ("m", "g", "theta")] == ["g", "m/s²", "°"]
    assert hoop.parameter("m").slider[0] > 0 and hoop.parameter("g").slider[0] == 0
    driven = system_of(
        PENDULUM.replace('m = "1 kg"', 'm = "1 kg", f = "2 Hz"') + 'forces.theta = "m g l sin(2 pi f t)"'
    )
    assert driven.f == 2


@pytest.mark.parametrize(
    ("old", "new", "says", "marked"),
    [
        ("m g bead_z", "m g bead_h", "line 5: potential: unknown name bead_h", "bead_h"),
        ('"-R cos(theta)"] }\n\n', '"-cos(theta)"] }\n\n', "a position must be a length", "-cos(theta)"),
        ('mass = "m"', 'mass = "g"', "a mass must be a mass", "g"),
        ('mass = "m", ', "", "the coordinate theta has no inertia", 'theta = "20 deg"'),
        ('"10 cm"', '"10 cubits"', "unknown unit 'cubits'", 'R = "10 cubits"'),
        ('"10 cm"', '"2 l"', "must be a length", None),
        ('"10 cm"', '"sqrt(g)"', "belongs under [system.define]", 'R = "sqrt(g)"'),
        ('"10 cm"', "10 cm", "line 13, 'R = 10 cm'", "R = 10 cm"),
        ('"10 cm"', '"2 R"', "cannot use the constant R", 'R = "2 R"'),
        ('{ Omega = "1 rev/s" }', '{ Ω = "1 rev/s" }', 'goes in quotes, like "Ω"', None),
        ("[system.presets]", '[system.forces]\ntheta = "m g"\n[system.presets]', "must be a torque", "m g"),
        ("potential =", "V =", "write potential", 'V = "m g bead_z"'),
        ('R = "10 cm"', 'R = "10 cm"\ndissipation = "m theta_dot^2"', "move it straight under [system]", None),
        ("[system.points]", "[points]", "head it [system.points]", None),
        ("format = 2", "format = 1", "format 1 has no [system] table", "format = 1"),
        ('m = "50 g"', 'm = "50 g"\nt = 1', "the name t is taken", "t = 1"),
        ('m = "50 g"', 'm = "50 g"\ntheta_dot = 1', "already the rate of theta", "theta_dot = 1"),
        ("{ rod =", "{ rad =", "did you mean 'rod'", None),
        ('[0, 0, "-R"]', '"beed"', "did you mean 'bead'", None),
        (', over = { u = [0, "2 pi"] }', "", "it needs over =", None),
        ('{ Omega = "1 rev/s" }', '{ omega = "1 rev/s" }', "did you mean 'Omega'", 'slow = { omega = "1 rev/s"'),
        ("[0, 5]", "[5, 0]", "from a lower value to a higher", None),
        ("[system.presets]", '[parameters]\nR = "1 kg"\n[system.presets]', "wrong dimension", 'R = "1 kg"'),
    ],
)
def test_a_mistake_has_a_place(old, new, says, marked):
    text = HOOP.replace(old, new)
    with pytest.raises(Mistake) as caught:
        scenario.loads(text.encode(), "a.toml")
    assert says in str(caught.value) and caught.value.span and marked in (None, text[slice(*caught.value.span)])


def places(table, keys=()):
    items = table.items() if isinstance(table, dict) else enumerate(table) if isinstance(table, list) else ()
    for key, value in items:
        yield (*keys, key)
        yield from places(value, (*keys, key))


OF_THE_COURSE = [without_lesson(course.text(name)) for name in ("simple-pendulum", "orbit")]
WHOLE = [tomllib.loads(text) for text in (HOOP, COUPLED, EXAMPLE.read_text("utf-8"), *OF_THE_COURSE)]
JUNK = [
    0,
    -1,
    1e300,
    10**400,
    True,
    "",
    " ",
    "x",
    "t",
    "1e-70 kg",
    "0 m",
    "-1 kg",
    "1/0",
    "sqrt(-t)",
    [],
    {},
    [1, 2],
    {"a": 1},
]


@pytest.mark.long
@settings(max_examples=4 * settings().max_examples)
@given(
    st.sampled_from([(k, keys) for k, table in enumerate(WHOLE) for keys in places(table)]),
    st.sampled_from([None, *JUNK]),
)
def test_a_file_with_any_one_thing_wrong_shows_or_gets_one_message(place, junk):
    table = inner = json.loads(json.dumps(WHOLE[place[0]]))
    *way, last = place[1]
    for key in way:
        inner = inner[key]
    if junk is None:
        del inner[last]
    else:
        inner[last] = junk
    try:
        viewer = viewer_of(tomlkit.dumps(table))
    except ValueError as error:
        assert "\n" not in str(error) and str(error).startswith("a.toml") and len(str(error)) < 600
    else:
        viewer.frames(3)
        assert not viewer.experiment.failure and simulate(viewer.experiment.system, 0)["t"] == [0]
