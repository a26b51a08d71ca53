"""What a lesson's step can do in format 2, and that format 1 reads as it did."""

import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from viewer import Viewer

from physics import Disk, Top, predict, simulate
from physics.analysis.theory import formulas
from physics.model.doubts import collected
from scenes.declare.text.typeset import mathml, prose
from scenes.files.scenarios.scenario import loads
from scenes.session.session import Session
from scenes.systems.catalogue import SCENES


def lesson(step, head="format = 2", system="top"):
    return loads(f"{head}\nsystem = '{system}'\n[[steps]]\n{step}".encode(), "a.toml")


def doubts_of(step, head="format = 2"):
    with collected() as doubts:
        lesson(step, head)
    return doubts


def test_a_step_chooses_what_shows_before_and_after_its_reveal():
    viewer = Viewer(
        Session(
            lesson("""
    question = "Which?"
    choices = ["A) Up", "B) Round at {spin}"]
    correct = "b"
    notes = "Ask <b>twice</b>."
    formulas = ["nutation_period"]
    view = { readouts = ["time", "psi_dot"], layout = "view" }
    reveal = { readouts = ["theta"], layout = "graph", layers = ["torque"] }""")
        )
    )
    before = ["psi_dot"], "view", "AUpBRound at 150\xa0rad/s", False

    def seen():
        return list(viewer.readouts()), viewer.state["layout"], viewer.text("choices"), ("τ", "label") in viewer.parts()

    viewer.send("click", 1)
    viewer.frames(5)
    viewer.send("camera", [1, 0.2, 2])
    assert seen() == before and viewer.text("notes") == "Ask <b>twice</b>."
    viewer.send("click", 1)
    assert seen() == (["theta"], "graph", "AUpBRound at 150\xa0rad/s ✓", True) and viewer.cards() == ["nutation_period"]
    assert viewer.experiment.playback.t > 0 and viewer.experiment.view.camera == (1, 0.2, 2)
    viewer.use("button", "all-formulas")
    assert viewer.cards() == list(formulas(Top()))
    viewer.send("click", -1)
    assert seen() == before
    viewer.use("button", "lesson-close")
    assert len(viewer.readouts()) == 3 and viewer.state["layout"] == "both"


PERIOD = predict(Top())["nutation_period"]


@pytest.mark.parametrize(
    ("pause", "t"),
    [
        ("0.25", 0.25),
        ("'250 ms'", 0.25),
        ("'0.5 nutation_period'", PERIOD / 2),
        ("'max theta'", PERIOD / 2),
        ("'Min(theta)'", PERIOD),
        ("'theta_dot = 0'", PERIOD / 2),
        (f"'phi = {predict(Top())['mean_precession'] * 3 * PERIOD / 2!r}'", 3 * PERIOD / 2),
    ],
)
def test_a_step_pauses_at_its_time_or_event_and_can_go_on(pause, t):
    viewer = Viewer(Session(lesson(f"question = 'q'\npause = {pause}")))
    viewer.send("click", 1)
    viewer.frames(40, 0.04)
    assert viewer.experiment.playback.t == pytest.approx(t, rel=1e-7) and viewer.state["running"] is False
    viewer.send("run")
    viewer.frames(5)
    assert viewer.experiment.playback.t > t + 0.03


def test_a_pause_at_an_impact_is_just_after_it():
    (step,) = lesson("preset = 'inelastic-rim'\npause = 'impacts = 1'", system="disk").steps
    run = simulate(Disk.preset("inelastic-rim"), 0, 1).at([step.pause - 1e-9, step.pause])
    assert run["impacts"].tolist() == [0, 1] and run["r"][1] == pytest.approx(1.8)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("pause = 'theta = 170 deg'", "does not happen in the first"),
        ("pause = 'max thta'", "did you mean 'theta'"),
        ("pause = 'soon'", "is not a moment; write a time like"),
        ("pause = true", "is not a moment"),
        ("pause = -1", "pause = -1 is not allowed"),
        ("pause = '2 critical_spin'", "not one number in s"),
        ("choices = ['a']", "2 to 8 texts"),
        ("choices = 'a, b'", "must be a list"),
        ("choices = ['a', '']", "a choice is empty"),
        ("choices = ['x', 'y']\ncorrect = 'C'", "a letter from A to B"),
        ("correct = 'A'", "needs choices"),
        ("formulas = ['period']", "did you mean 'nutation_period'"),
        ("view.layout = 'big'", "Choose from: both, view, graph"),
        ("view.readouts = ['thetta']", "did you mean 'theta'"),
        ("reveal = 3", "expected a table"),
    ],
)
def test_a_bad_step_is_refused_by_its_number(step, message):
    with pytest.raises(ValueError, match=f"^a.toml: step 1: .*{message}"):
        lesson(step)


def test_new_keys_make_format_2():
    step = "question = '$x$'\nnotes = 'n'"
    assert lesson(step, head="").steps[0].question == "$x$"
    with pytest.raises(ValueError, match=r"format 1 has no key 'notes'.*format = 2"):
        lesson(step, head="format = 1")


@pytest.mark.parametrize("head", ["", "format = 1"])
def test_dollars_stay_text_in_format_1(head):
    viewer = Viewer(Session(lesson(r"question = 'From $x^2$ and \$ to ${spin}$ <i>'", head)))
    assert viewer.properties["question", "innerHTML"] == "From $x^2$ and \\$ to $150\xa0rad/s$ &lt;i&gt;"
    assert "format = 2" in doubts_of(r"question = '$\omega$'", head)[0]


@pytest.mark.parametrize(
    "quoted",
    [r"'$\frac{I_3 - I_1}{I_1} \theta$", r'"$\\frac{I_3 - I_1}{I_1} \\theta$', r'"$\frac{I_3 - I_1}{I_1} \theta$'],
)
def test_a_formula_is_typeset_beside_filled_braces_however_it_is_quoted(quoted):
    with collected() as doubts:
        viewer = Viewer(Session(lesson(f"question = {quoted} at {{spin}}, for $5 or $6{quoted[0]}")))
    markup = ElementTree.fromstring(f"<p>{viewer.properties['question', 'innerHTML']}</p>")
    assert ["".join(part.itertext()) for part in markup.find("math//mfrac")] == ["I3−I1", "I1"] and not doubts
    assert "".join(markup.itertext()).endswith("θ at 150\xa0rad/s, for $5 or $6")


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (r"$\fraq{1}{2}$", "not a command"),
        (r"$\frac{1}$", "lacks a part"),
        ("$x^$", "not complete"),
        ("${x$", "no partner"),
        (r"$\href{javascript:x}{y}$", "not mathematics"),
        (r"$\def\a{\a\a}\a$", "not mathematics"),
    ],
)
def test_a_bad_formula_stays_as_it_was_typed_with_a_warning(text, doubt):
    (said,) = doubts_of(f"question = '{text}'")
    assert doubt in said and "step 1" in said and prose(text) == text


def test_a_name_between_dollars_is_pointed_out():
    assert "move it outside" in doubts_of("question = '$ω = {spin}$'")[0]


PIECES = r"$ $ \text{ } { <img> </math> <script> &lt; & \" \color{red} \frac _ ^ \hspace{ \left( \right) \\ x \$ \mbox{"


@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=8).map("".join), min_size=20, max_size=20))
def test_users_text_stays_text(texts):
    for text in texts:
        for element in ElementTree.fromstring(f"<p>{prose(f'${text}$')}</p>").iterfind(".//*"):
            assert re.fullmatch("m[a-z]+", element.tag) and not {"style", "href", "mathcolor"} & set(element.attrib)


@pytest.mark.parametrize("name", SCENES)
def test_every_formula_of_the_theory_is_typeset(name):
    for formula in formulas(SCENES[name].kind()).values():
        text = "".join(ElementTree.fromstring(mathml(formula.text)).itertext())
        assert len(text) > 3 and not re.search("[\\\\{}_^\u0307₀-₉²]", text), text
