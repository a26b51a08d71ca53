"""The [data] table of a scenario: what Save writes there, and what people write there by hand."""

import math
import tomllib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import physics
from physics.fitting.result import Estimate, Fit
from physics.fitting.settings import FitSettings, Match
from physics.model.doubts import collected
from physics.model.recording import MeasuredColumn, Recording
from physics.model.state import Restart
from physics.reading import decoding, toml
from physics.reading.data_table import without_data
from scenes.cli import main
from scenes.declare.lab import Lab
from scenes.files.scenarios import items, lab_writing
from scenes.files.scenarios.lab_writing import with_lab
from scenes.files.scenarios.rewriting import with_data_as_comments
from scenes.files.scenarios.saving import dumps
from scenes.files.scenarios.scenario import Scenario, load, loads
from scenes.session.handout import Handout
from scenes.systems.catalogue import named

TOP = 'format = 2\nsystem = "top"  # mine\n'
SETTINGS = FitSettings((Match("tilt", "theta", 0.1 + 0.2),), ("mass",), ("theta0", "zero1"), 1 / 3, 1e22)
BY_HAND = """\
system = "top"
[data]
matches = [{ column = "tilt", expression = "theta", zero = "90 deg" }]
from = "500 ms"  # once it has settled
columns = [{ name = "tilt", unit = "rad" }]
rows = '''
0, 0.5
1, 0.6

2, nan
3, 0.8
4, 0.9
'''
[parameters]
mass = 0.3
"""


def recording_of(count=20, name="swing.csv"):
    random = np.random.default_rng(1)
    tilt, other = random.normal(size=(2, count))
    other[3] = -np.nan
    columns = MeasuredColumn("tilt", 3, tilt, "rad", "°"), MeasuredColumn("a = b, 'c'", 1, other * 1e-300)
    return Recording(np.cumsum(random.uniform(0.1, 1, count)), columns, name, ("The time is column 2.",))


def lab_of(system, recording=None, settings=SETTINGS):
    recording = recording or recording_of()
    estimates = {"mass": Estimate(1 / 7, None, "kg", "Mass"), "zero1": Estimate(-1e-9, 2 / 3, "rad", "Zero of θ")}
    predictions = {"période": Estimate(math.pi, 1e-5, "s", "Period")}
    restarts = tuple(Restart(t, tuple(np.array(system.initial_state()) / 3), (), (0, 1)) for t in (0.1, 0.7))
    fit = Fit(system, recording, settings, estimates, predictions, (0.25,), 17, ("A pattern.",), restarts)
    return Lab(recording, settings._replace(free=()), fit)


def assert_same(read, lab):
    assert (read.recording.name, read.recording.notes) == (lab.recording.name, lab.recording.notes)
    np.testing.assert_array_equal(read.recording.t, lab.recording.t)
    for one, other in zip(read.recording.columns, lab.recording.columns, strict=True):
        np.testing.assert_array_equal(one.values, other.values)
        assert one._replace(values=None) == other._replace(values=None)
    assert read.settings == lab.settings
    assert read.fit == (lab.fit and replace(lab.fit, recording=read.recording))


@pytest.mark.parametrize(
    ("name", "fitted"),
    [("top", {"mass": 1 / 7}), ("disk", {"radius": 2.5}), ("simple-pendulum", {"l": 1 / 7}), ("chain", {"N": 3})],
)
def test_a_lab_comes_back_exactly_though_the_sliders_have_moved_since_the_fit(name, fitted):
    setup = named(name).opening()
    lab, text = lab_of(setup.system.changed(**fitted)), dumps(setup)
    with collected():
        found = loads(with_lab(text, lab).encode(), "a.toml")
    assert_same(found.lab, lab)
    assert found.setup == setup and found.text == text


@given(st.text(st.characters(codec="utf-8")), st.lists(st.floats(), min_size=3, max_size=3))
def test_any_name_and_any_number_come_back(name, values):
    column = MeasuredColumn(name, 2, np.array(values))
    lab = Lab(Recording(np.arange(3.0), (column,), name, (f"\n[data]\nrows = '''{name}",)), FitSettings())
    assert_same(loads(with_lab(TOP, lab), "a.toml").lab, lab)


def test_the_saved_file_is_plain_toml_that_any_parser_reads():
    lab = lab_of(physics.Top())
    data = tomllib.loads(with_lab(TOP, lab))["data"]
    assert [float(row.split(",")[1]) for row in data["rows"].split()] == list(lab.recording["tilt"])
    assert data["fit"]["values"]["mass"]["uncertainty"] == "undetermined"


def test_the_table_is_replaced_or_removed_and_the_comments_stay():
    lab = lab_of(physics.Top())
    assert with_lab(with_lab(TOP, lab), None) == TOP
    replaced = with_lab(BY_HAND, lab)
    assert replaced.count("[data]") == 1 and "# once it has settled" in replaced
    found = loads(replaced, "a.toml")
    assert_same(found.lab, lab)
    assert found.setup.system.mass == 0.3


def test_a_typed_table_can_be_kept_as_comments_beside_other_data():
    text = with_lab(with_data_as_comments(BY_HAND), lab := lab_of(physics.Top()))
    assert "\n# 3, 0.8\n" in text and with_data_as_comments(TOP) == TOP
    assert_same(loads(text, "a.toml").lab, lab)


def test_a_heading_inside_a_text_is_no_table():
    text = TOP + "title = \"\"\"\n[data]\nrows = '''\n1\n'''\n\"\"\"\n"
    assert without_data(text) == text and loads(text, "a.toml").lab is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_table_written_by_hand(encoding):
    found = loads(BY_HAND.replace("\n", "\r\n").replace("tilt", "Höhe").encode(encoding), "mine.toml")
    recording, settings, fit, *_ = found.lab
    np.testing.assert_array_equal(recording["Höhe"], [0.5, 0.6, np.nan, 0.8, 0.9])
    assert settings == FitSettings((Match("Höhe", "theta", math.pi / 2),), since=0.5)
    assert (recording.name, fit) == ("mine.toml", None)
    assert found.text.startswith("format = 2\n") and "0.6" not in found.text


PASTED = """\
system = "simple-pendulum"
[data]
matches = { Winkel = "theta" }
free = "l"
units = { Winkel = "deg" }
rows = '''
Zeit (ms);Winkel
0;30,0
100;22,5
200;
300;-45,0
'''
"""


def test_a_table_pasted_with_its_header_is_read_as_a_data_file_is_and_is_saved_exactly():
    lab = loads(PASTED, "a.toml").lab
    assert lab.settings == FitSettings((Match("Winkel", "theta"),), ("l",))
    known = np.isfinite(lab.recording["Winkel"])
    assert lab.recording.t[known] == pytest.approx([0, 0.1, 0.3])
    assert lab.recording["Winkel"][known] == pytest.approx([math.pi / 6, math.pi / 8, -math.pi / 4])
    assert_same(loads(with_lab(PASTED, lab), "a.toml").lab, lab)
    with pytest.raises(ValueError, match=r"a\.toml, line 6"):
        loads(PASTED.partition("Zeit")[0] + "no table\n'''", "a.toml")


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("3, 0.8", "3, 0.8, 7", 11, "must have 2 numbers"),
        ("3, 0.8", "3, eight", 11, "must have 2 numbers"),
        ("3, 0.8", "nan, 0.8", 11, "must have 2 numbers"),
        ("3, 0.8", "2, 0.8", 11, "no later than the one before"),
        ("from =", "form =", 4, "did you mean 'from'"),
        ("500 ms", "5 kg", 4, "wrong dimension"),
        ('unit = "rad"', 'unit = "cm"', 5, "no SI unit"),
        ('name = "tilt"', "name = [1]", 5, "must be text"),
        ("mass = 0.3", "mass = -1", 15, "not allowed"),
        ("mass = 0.3", "mass = = 1", 15, "mass = = 1"),
        ("\n[data]\n", '\n[data]\ntime = "t"\n', 3, "only for rows that have a header"),
    ],
)
def test_a_mistake_gets_its_line(old, new, line, words):
    text = BY_HAND.replace(old, new)
    with pytest.raises(ValueError, match=rf"line {line}\b") as caught:
        loads(text, "a.toml")
    assert words in str(caught.value)
    if line == 15:  # The editor marks these characters.
        assert text[slice(*caught.value.span)] == new


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("format = 1\n" + BY_HAND, "format 1 has no key 'data'"),
        (TOP + "data = { rows = 1 }", "a heading of their own"),
        (TOP + "[data]\nname = 'a'", "'rows' is missing"),
        (TOP + "[data]\nrows = [[0, 1]]", "rows must be lines of text"),
        (TOP + "[data]\ncolumns = [{ name = 'x' }]\nrows = '''\n'''", "no rows"),
        (BY_HAND + "#" * 1_000_000, "over 1 MB"),
        (TOP + "[data]\nrows = '''\n" + "0,1\n" * 300_000, "over 1 MB"),
    ],
    ids=range(7),
)
def test_refusals(text, words):
    with pytest.raises(ValueError, match=words):
        loads(text, "a.toml")


def test_settings_that_are_half_done_are_kept_with_a_warning():
    settings = FitSettings((Match("tilt", "theta"), Match("tilt", "thet +"), Match("tlit", "phi")), ("weight",))
    with collected() as doubts:
        found = loads(with_lab(TOP, Lab(recording_of(), settings)), "a.toml")
    assert found.lab.settings == settings
    assert [message.partition(":")[0] for message in doubts] == [f"a.toml, line {line}" for line in (7, 8, 10)]


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("m g bob_z", "2 m g bob_z", False),
        ("\n'''\n\n[data.fit]", "\n99,0,0\n'''\n\n[data.fit]", False),
        ("Simple pendulum", "Mine", True),
        ('colour = "stone"', 'colour = "red"', True),
    ],
)
def test_a_fit_of_other_equations_or_other_data_is_not_shown(old, new, is_kept):
    setup = named("simple-pendulum").opening()
    text = with_lab(dumps(setup), lab_of(setup.system, settings=FitSettings((Match("tilt", "theta"),))))
    assert old in text
    with collected() as doubts:
        assert bool(loads(text.replace(old, new), "a.toml").lab.fit) == is_kept
    assert ("fit them again" in "".join(doubts)) != is_kept


def test_a_long_recording_never_reaches_the_parser_and_every_reader_takes_its_file(tmp_path, monkeypatch, capsys):
    lab, path, parse = lab_of(physics.Top(), recording_of(25_000, "Größe.csv")), tmp_path / "long.toml", toml._parse
    path.write_text(with_lab(TOP, lab), "utf-8")
    assert path.stat().st_size > 1_000_000
    lengths = []
    monkeypatch.setattr(toml, "_parse", lambda text, line_at: lengths.append(len(text)) or parse(text, line_at))
    assert_same(load(path).lab, lab)
    assert physics.load(path) == physics.Top()
    assert main(["theory", str(path)]) == 0 and not capsys.readouterr().err
    assert max(lengths) < 3000


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES_WITH_DATA", 1_100_000)
    (path := tmp_path / "a.toml").write_text(TOP + "[data]\nrows = '''\n" + "0,1\n" * 300_000 + "'''")
    for read in (lambda: decoding.read_bytes(path), lambda: loads(path.read_bytes(), "a.toml")):
        with pytest.raises(ValueError, match="too large for a scenario with its data"):
            read()


def test_a_file_that_would_not_open_is_not_written(monkeypatch):
    lab = Lab(recording_of(), FitSettings())
    with pytest.raises(ValueError, match="over 1 MB"):
        with_lab(TOP + "#" * 999_900, lab)
    monkeypatch.setattr(lab_writing, "MAX_BYTES_WITH_DATA", 1_001_000)
    with pytest.raises(ValueError, match="too many to be saved"):
        with_lab(TOP, lab)


def test_a_published_set_up_or_lesson_has_its_data():
    lab = lab_of(physics.Top())
    lesson = loads(with_lab(TOP + "[[steps]]\nquestion = 'Why?'\n", lab), "a.toml")
    for found in (lesson, Scenario(named("top").opening(), lab=lab)):
        assert_same(loads(items.of_scenario(found, "a").text, "a").lab, lab)


def test_a_published_page_tells_two_files_apart_by_their_data():
    handout = Handout([])
    for name in ("first.csv", "second.csv"):
        text = with_lab(TOP, Lab(recording_of(name=name), FitSettings()))
        assert handout.open(text.encode(), "a.toml").lab.recording.name == name
    assert len(handout.opened) == 2


SPRING = {"coordinates": {"x": 1}, "constants": {"k": 4}, "kinetic": "x_dot^2 / 2", "potential": "k x^2 / 2"}


@pytest.mark.parametrize("name", ["top", "disk", "chain", "projectile", "own"])
def test_a_kept_fit_comes_back_with_its_own_system(name):
    other = physics.define(title="My spring", **SPRING).changed(k=5) if name == "own" else named(name).kind()
    lab = lab_of(named("top").kind().changed(mass=1 / 7))
    kept = lab_of(other, lab.recording).fit
    with collected():
        read = loads(with_lab(TOP, lab._replace(kept=kept)), "a.toml").lab
    assert_same(read, lab)
    assert read.kept == replace(kept, recording=read.recording, system=read.kept.system)
    assert (read.kept.system.name, read.kept.system.values) == (other.name, other.values)
    assert name == "own" or read.kept.system == other


def test_a_fit_that_is_also_the_kept_one_comes_back_as_one():
    lab = lab_of(named("top").kind())
    with collected():
        read = loads(with_lab(TOP, lab._replace(kept=lab.fit)), "a.toml").lab
    assert read.kept is read.fit is not None


@pytest.mark.parametrize("system", ['"disk"', '"nothing"', "3", "{ kinetic = 1 }"])
def test_a_kept_fit_that_has_been_edited_is_left_out_with_a_warning(system):
    lab = lab_of(named("top").kind())
    text = with_lab(TOP, lab._replace(kept=lab.fit)).replace('kept]\nsystem = "top"', f"kept]\nsystem = {system}")
    with collected() as doubts:
        read = loads(text, "a.toml").lab
    assert read.fit and read.kept is None and any("kept fit is left out" in str(one) for one in doubts)
