"""The tables that a notebook shows, as a Markdown reader takes them, and `to_pandas`."""

import copy
import json
import math
import pickle
import pprint
import re
import sys
from xml.etree import ElementTree

import mistune
import numpy as np
import pandas
import pytest
from IPython.core.formatters import DisplayFormatter

from physics import Body, Top, define, fit, load, predict, read_data, simulate
from physics.analysis.theory import formulas
from physics.course import FILES
from physics.model import tables
from scenes.declare.text.typeset import mathml
from tests.support.systems import SYSTEMS

AWKWARD = r"$a$|_b_ <i>c</i> \(d\) `e` &lt; *f*"
TO_HTML = mistune.create_markdown(escape=False, plugins=["table", "math", "url", "strikethrough"])


def parsed(markdown):
    return ElementTree.fromstring(f"<div>{TO_HTML(markdown).replace('<br>', '; ')}</div>")


def shown(thing):
    """The elements that a notebook shows. Markdown must be the only rich form, since HTML would be preferred."""
    forms, _ = DisplayFormatter().format(thing)
    assert set(forms) == {"text/plain", "text/markdown"}
    return parsed(forms["text/markdown"])


def words(element):
    return "".join(element.itertext()).replace("\xa0", " ").strip()


def rows(page):
    """Each row of each table, as a dict from heading to text."""
    return [
        dict(zip(map(words, table.iter("th")), map(words, row), strict=True))
        for table in page.iter("table")
        for row in table.find("tbody")
    ]


def by(heading, page):
    return {row[heading]: row for row in rows(page) if heading in row}


def formulas_in(page):
    return [words(span)[2:-2] for span in page.iter("span") if span.get("class") == "math"]


def test_a_system_shows_its_parameters_in_si_and_as_the_page_does():
    page = shown(Top(spin=123.456789))
    table = by("Name", page)
    assert words(page[0]) == "Spinning top"
    assert list(table["theta0"].values())[2:] == ["theta0", "0.5236", "rad", "30°"]
    assert table["theta0"]["Parameter"] == "Initial tilt" and r"\dot{ψ}(0)" in table["spin"]["Symbol"]
    assert table["spin"]["Value"] == "123.456789" and table["shape"]["Value"] == "disk"
    orbit = by("Name", shown(load("orbit")))
    assert orbit["m"]["Value"] == "6 × 10²⁴" and orbit["r"]["Equal to"] == "1.6 au"


def test_parameters_without_effect_are_left_out():
    assert set(Top.parameters()) - set(by("Name", shown(Top()))) == {"axial_inertia", "transverse_inertia"}
    assert set(Top.parameters()) - set(by("Name", shown(Top(shape="custom")))) == {"radius"}
    assert "gravity" not in by("Name", shown(Body())) and "gravity" in by("Name", shown(Body(cm3=0.1)))


def test_a_long_chain_shows_only_the_ends_of_each_family():
    chain = load("chain").changed(N=50)
    page = shown(chain)
    assert len(rows(page)) < 20 and {"N", "k", "z1", "z50", "z1_dot", "z50_dot"} <= set(by("Name", page))
    assert words(page).count("46 more") == 2
    page = shown(predict(chain))
    highest = 2 * math.sqrt(chain.k / chain.m) * math.sin(50 * math.pi / 102)
    assert len(rows(page)) < 20 and by("Key", page)["frequency_50"]["Value"] == f"{highest:.5g}"
    assert by("Key", page)["equilibrium"]["Value"] == "z₁ = 0; z₂ = 0; z₃ = 0; ⋮; z₅₀ = 0"
    assert "mass_matrix" in words(page[-1])
    assert len(rows(shown(simulate(chain, 0.1)))[0]) == 21


def test_a_short_table_is_never_folded():
    family = {f"a{k}": [str(k)] for k in range(12)}
    assert tables.folded(family) == list(family.values())


def test_predictions_show_their_formulas_keys_and_values():
    table = by("Key", shown(predict(Top())))
    row = table["gyroscopic_precession"]
    assert (row["Value"], row["Unit"]) == (f"{0.1 * 9.81 * 0.2 / (5e-4 * 150):.5g}", "rad/s")
    assert (
        r"\frac{m g d}{I_{3} \dot{ψ}}" in row["Formula"] and r"\vert d\right\vert" in table["critical_spin"]["Formula"]
    )
    assert table["theta_min"]["Equal to"] == "30°" and table["path"]["Value"] == "cusps"
    assert "final_spin" not in words(shown(predict(Body())))  # It does not apply.


def test_a_measurement_at_an_event_follows_its_prediction():
    table = by("Key", shown(predict(load("projectile").changed(c=0, v0=20, alpha=math.pi / 4))))
    assert table["range"]["Value"] == table["range_measured"]["Value"] == f"{400 / 9.81:.5g}"
    assert table["hamiltonian_conserved"]["Value"] == "yes" and table["cyclic"]["Value"] == "x"


def test_a_list_of_different_quantities_gives_each_its_unit():
    system = define(
        coordinates={"x": "0 m", "theta": "0 rad"},
        constants={"m": "1 kg", "l": "1 m", "k": "1 N/m", "a": "30 deg"},
        kinetic="m (x_dot^2 + l^2 theta_dot^2) / 2",
        potential="k ((x - l)^2 + l^2 (theta - a)^2) / 2",
    )
    row = by("Key", shown(predict(system)))["equilibrium"]
    assert row["Value"] == "x = 1 m; θ = 0.5236 rad" and row["Equal to"] == "; 30°"


def test_predictions_are_still_a_plain_dict():
    predicted = predict(Top())
    plain = dict(predicted)
    assert predicted == plain and json.dumps(predicted) == json.dumps(plain)
    assert repr(predicted) == repr(plain) and pprint.pformat(predicted) == pprint.pformat(plain)
    assert DisplayFormatter().format(predicted)[0]["text/plain"] == DisplayFormatter().format(plain)[0]["text/plain"]
    assert pickle.loads(pickle.dumps(predicted)) == plain and b"physics" not in pickle.dumps(predicted)
    assert copy.deepcopy(predicted) == plain
    assert pandas.DataFrame([predicted]).equals(pandas.DataFrame([plain]))
    assert pandas.Series(predicted).equals(pandas.Series(plain))


def test_changed_predictions_are_not_shown_as_the_theorys():
    predicted = predict(Top())
    predicted["critical_spin"] = 1.0
    assert set(DisplayFormatter().format(predicted)[0]) == {"text/plain"}
    assert predict(Top())["critical_spin"] > 100


def test_a_fit_shows_its_values_what_follows_the_rms_and_the_remarks():
    t = np.linspace(0, 6, 120)
    angle = 0.01 * np.cos(2 * t) + np.random.default_rng(1).normal(0, 1e-4, len(t))
    result = fit(load("simple-pendulum").changed(l=2.4), {"t": t, AWKWARD: angle}, {AWKWARD: "theta"}, "l m")
    page = shown(result)
    fitted = by("Name", page)
    value, uncertainty = fitted["l"]["Value"].split(" ± ")
    assert len(value) == len(uncertainty) and len(uncertainty.lstrip("0.")) == 2
    assert abs(float(value) - 9.81 / 4) < 4 * float(uncertainty) < 0.02 and fitted["l"]["Unit"] == "m"
    assert fitted["m"]["Value"] == "not determined" and fitted["theta"]["Equal to"].startswith("0.57")
    period = by("Key", page)["small_angle"]
    assert period["Value"].startswith("3.14") and r"\sqrt{\frac{l}{g}}" in period["Formula"]
    assert float(result.rms[0]) == pytest.approx(1e-4, rel=0.2)
    assert by("Column", page)[AWKWARD]["Residual rms"] == f"{result.rms[0] * 1e5:.2f} × 10⁻⁵"
    assert result.remarks and [words(paragraph) for paragraph in page.findall("p")[1:]] == list(result.remarks)


@pytest.mark.parametrize(
    "text",
    [AWKWARD, "$$x$$", "# a", "- a", "1. a", "> a", "    a", "[a](b)", "~~a~~", "http://a.org", "a\\", "@@0@@", "<!--"],
)
def test_text_stays_text_in_a_title_a_cell_and_a_paragraph(text):
    page = parsed(tables.document(text, tables.table([tables.Heading(text)], [[text], [tables.code(text)]]), text))
    assert [words(one) for one in page.iter() if one.tag in ("p", "th", "td")] == [text.strip()] * 5
    assert {one.tag for one in page.iter()} <= {
        "div",
        "p",
        "strong",
        "span",
        "code",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
    }
    # MathJax looks for its delimiters in each piece of text by itself.
    assert not formulas_in(page) and all(len(piece) == 1 for piece in page.itertext() if re.search(r"[$\\]", piece))


def test_a_line_break_does_not_end_a_row():
    assert rows(parsed(tables.table([tables.Heading("a")], [["b\nc\rd"]]))) == [{"a": "b c d"}]


def test_a_users_title_and_labels_stay_text():
    system = define(
        title=AWKWARD,
        coordinates={"x": 1},
        constants={"k": {"value": 4, "label": AWKWARD}},
        kinetic="x_dot^2 / 2",
        potential="k x^2 / 2",
        predictions={"w": {"formula": "abs(k)", "label": AWKWARD}},
    )
    assert (
        by("Name", shown(system))["k"]["Parameter"] == by("Key", shown(predict(system)))["w"]["Prediction"] == AWKWARD
    )
    assert all(words(shown(one)[0]).startswith(AWKWARD) for one in (system, predict(system), simulate(system, 1)))


@pytest.mark.parametrize("name", [*SYSTEMS, *(pytest.param(name, marks=pytest.mark.long) for name in FILES)])
def test_every_system_has_whole_tables_of_tex_that_can_be_typeset(name):
    system = load(name)
    every_formula = [[tables.math(formula.text)] for formula in formulas(system).values()]
    page = parsed(tables.table([tables.Heading("Formula")], every_formula))
    assert len(formulas_in(page)) == len(every_formula)
    for one in page, shown(system), shown(predict(system)):
        assert rows(one) and "$" not in words(one)
        for formula in formulas_in(one):
            assert not re.search("[\u0300-\u036f₀-₉²³|<>]", formula) and mathml(formula)


def test_a_run_shows_its_first_and_last_rows():
    run = simulate(Top(), 10, 0.01)
    page = shown(run)
    assert words(page[0]) == "Spinning top: a run of 1,001 rows and 19 columns"
    assert [row["t; s"] for row in rows(page)] == ["0", "0.01", "0.02", "⋮", "9.98", "9.99", "10"]
    assert rows(page)[0]["theta; rad"] == f"{math.pi / 6:.5g}" and not rows(shown(run.at([])))


def test_a_run_becomes_a_frame_with_its_units_and_extras():
    run = simulate(Top(), 1, 0.1)
    assert run.to_pandas().equals(pandas.DataFrame(run))
    frame = run.to_pandas("torque_y")
    assert list(frame) == [*run, "torque_y"] == list(frame.attrs["units"])
    assert frame["torque_y"][0] == pytest.approx(0.1 * 9.81 * 0.2 * math.sin(math.pi / 6))
    assert frame.attrs["units"]["torque_y"] == "N m" and frame.attrs["units"]["t"] == "s"
    frame.loc[0, "theta"] = 9
    assert run["theta"][0] == pytest.approx(math.pi / 6) and "torque_y" not in run


def test_to_pandas_says_what_is_wrong(monkeypatch):
    run = simulate(Top(), 0.1)
    with pytest.raises(ValueError, match="did you mean 'torque_x'"):
        run.to_pandas("torqe_x")
    with pytest.raises(ValueError, match="each name by itself"):
        run.to_pandas(["torque_x"])
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ValueError, match="pip install pandas"):
        run.to_pandas()


def test_measured_data_show_as_a_table_and_become_a_frame(tmp_path):
    path = tmp_path / "a_b_.csv"
    path.write_text("t (ms),a|$x$ (cm)\n0,1\n500,\n1000,4\n", encoding="utf-8")
    data = read_data(path)
    assert words(shown(data)[0]).startswith("a_b_.csv") and rows(shown(data))[2] == {"t; s": "1", "a|$x$; m": "0.04"}
    frame = data.to_pandas()
    np.testing.assert_allclose(frame.to_numpy(), [[0, 0.01], [0.5, np.nan], [1, 0.04]])
    assert frame.attrs["units"] == {"t": "s", "a|$x$": "m"}
