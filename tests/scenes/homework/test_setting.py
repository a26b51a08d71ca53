"""Publishing a sheet: the trial of its ranges, and what homework leaves out."""

import json
import math
import re
from pathlib import Path

import pytest
from homework import THROW, throw

import physics
from physics.model.doubts import collected
from scenes.cli import main, publishing
from scenes.files.homework.stripping import as_sheet
from scenes.files.homework.trial import try_sheet
from scenes.files.scenarios import scenario
from scenes.systems.catalogue import lessons, sheets

SPRING = """
[system]
coordinates.x = "0.1 m"
constants = { m = "1 kg", k = "4 N/m" }
lagrangian = "m x_dot^2 / 2 - k x^2 / 2"
[system.predictions]
worked = "7.25 sqrt(m / k)"
quoted = "k x"
[[steps]]
question = "It pulls with {quoted}."
ask = "number"
correct = "worked"
"""


def sheet(system, step):
    return scenario.loads(f'system = "{system}"\n[[steps]]\n{step}', "sheet.toml")


def test_homework_has_no_answers_and_the_same_questions():
    found = throw()
    item = as_sheet(found, "throw", is_homework=True)
    assert not any(word in item.text for word in ("secret", "sin(", "correct", "lands", "0.5 m"))
    page = scenario.loads(item.text, "page")
    assert page.sheet == found.sheet and not any(step.has_reveal for step in page.steps)
    for ours, theirs in zip(*(scenario.for_student(one, "a").steps for one in (found, page)), strict=True):
        assert (ours.question, ours.setup, ours.allowance) == (theirs.question, theirs.setup, theirs.allowance)
        assert ours.task[:4] == theirs.task[:4]


def test_a_typed_systems_worked_answer_is_left_out():
    found = scenario.loads(SPRING, "spring.toml")
    item = as_sheet(found, "spring", is_homework=True)
    page = scenario.loads(item.text, "page")
    assert "7.25" not in item.text and page.sheet == found.sheet and "0.4\xa0N" in page.steps[0].question


@pytest.mark.parametrize("correct", ["theta0", "spin", "1 / nutation_period", "mass radius^2", "p_phi", "sqrt(radius)"])
def test_a_number_keeps_its_unit_without_its_answer(correct):
    found = sheet("top", f'ask = "number"\ncorrect = "{correct}"')
    task = scenario.loads(as_sheet(found, "a", is_homework=True).text, "page").steps[0].task
    assert task._replace(correct=None) == found.steps[0].task._replace(correct=None)


@pytest.mark.long
@pytest.mark.parametrize("name", lessons())
def test_every_lesson_can_be_set_as_homework(name):
    found = scenario.load(lessons()[name])
    page = scenario.loads(as_sheet(found, name, is_homework=True).text, "page")
    assert page.sheet.edition == found.sheet.edition and page.sheet.has_limits
    assert [step.question for step in page.steps] == [step.question for step in found.steps]
    assert not any(step.has_reveal for step in page.steps)


@pytest.mark.parametrize(
    ("system", "step", "message"),
    [
        # A top cannot precess steadily below 2 √((I₁ − I₃) m g d cos θ) / I₃, which is 101 rad/s.
        ("top", 'ask = "number"\ncorrect = "steady_precession[1]"\nvary.spin = [100, 200]', "spin = 100\xa0rad/s"),
        ("top", 'ask = "number"\ncorrect = "1 / (theta0 - pi / 6)"\nvary.theta0 = ["10 deg", "80 deg"]', "30°"),
        ("top", 'ask = "number"\ncorrect = "phi_dot"', "the answer is zero"),
        ("top", 'ask = "number"\ncorrect = "theta_dot at max theta"', "the answer is zero"),
        ("projectile", 'ask = "number"\ncorrect = "z at lands"', "the answer is zero"),
        ("top", 'question = "{gyroscopic_precession}"\nvary.spin = [0, 20]', "quotes something that has no value"),
        ("top", 'ask = "text"\nlaunch = "slow-precession"\nvary.spin = [99, 900]', "cannot launch"),
        ("top", 'goal = "spin > 601 rad/s"\nallow.sliders = ["spin"]', r"sliders \(spin from .* to 600"),
        ("top", 'goal = "theta0 - 0.4 = 0"\nallow.sliders = ["theta0"]', "the goal is zero"),
    ],
)
def test_a_question_without_an_answer_for_some_is_refused(system, step, message):
    with pytest.raises(ValueError, match=f"(?s)step 1: .*{message}"), collected():
        try_sheet(sheet(system, step))


@pytest.mark.long
def test_a_basket_beyond_the_slowest_throw_is_refused():
    assert try_sheet(throw())[1][1:] == pytest.approx((20**2 / 9.81, 30**2 / 9.81))
    with pytest.raises(ValueError, match=r"step 3: no set-up .* v0 = 20\xa0m/s"):
        try_sheet(scenario.loads(THROW.replace("= 30 m", "= 42 m"), "throw.toml"))


def test_a_narrow_goal_in_two_sliders_is_found():
    goal = 'goal = ["axial_moment = 0.004 kg m^2", "mass = 0.5 kg"]\ntolerance = "0.1 %"'
    assert try_sheet(sheet("top", f'{goal}\nallow.sliders = ["mass", "radius"]'))[0].cases == 1


def test_a_goal_that_is_met_from_the_start_is_warned_of():
    with collected() as doubts:
        try_sheet(sheet("top", 'goal = "spin > 100 rad/s"\nallow.sliders = ["spin"]'))
    assert "without moving a slider" in doubts[0]


@pytest.mark.long
@pytest.mark.parametrize("name", sheets())
def test_the_sheets_that_are_shipped_publish_without_a_warning(name, precess, monkeypatch):
    monkeypatch.setattr(publishing, "publish_items", lambda items, *_: json.dumps(items))
    assert "right answer" in precess(f"publish {name} --homework")
    assert "correct" not in Path(f"{name}.html").read_text()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("top-sheet disk", "a page of its own"),
        ("top disk --homework", "a page of its own"),
        ("top-sheet --scorm --out a.html", "must end in .zip"),
        ("top-sheet --homework --set spin=3", "leave out --set"),
    ],
)
def test_the_command_refuses(line, message, precess, capsys):
    assert main(["publish", *line.split()]) == 2
    assert message in capsys.readouterr().err and not list(Path().iterdir())


def test_a_worked_answer_is_left_out_though_its_name_is_a_word_of_the_question():
    text = SPRING.replace("worked", "tau").replace("It pulls", "Find tau, and $1 / {tau}$. It pulls")
    text = text.replace("[[steps]]", '[system.plots]\nby-mass = { x = "m", formula = "tau" }\n[[steps]]')
    item = as_sheet(scenario.loads(f'{text}view.layout = "view"', "spring.toml"), "spring", is_homework=True)
    assert "7.25" not in item.text and "k x" in item.text
    shown = scenario.loads(f'{text}view.plots = ["by-mass"]', "spring.toml")
    assert "7.25" in as_sheet(shown, "spring", is_homework=True).text


def test_a_tolerance_that_was_meant_as_a_percentage_is_warned_of():
    with collected() as doubts:
        try_sheet(sheet("top", 'ask = "number"\ncorrect = "radius / distance"\ntolerance = 2'))
    assert "even zero is right" in doubts[0]


def test_a_typed_coordinates_start_can_be_used_at_a_moment():
    text = SPRING.replace('correct = "worked"', 'correct = "(x + x_dot0 sqrt(m / k)) / x0 at 1 s"')
    assert try_sheet(scenario.loads(text, "spring.toml"))[0].least == pytest.approx(math.cos(2))


def test_other_commands_say_what_they_do_with_the_ranges(precess, capsys):
    Path("top.toml").write_text('system = "top"\nvary = { spin = [100, 200], mass = [1, 2] }\n[[steps]]\nask = "text"')
    assert main(["theory", "top.toml", "--set", "mass=1"]) == 0
    spin = scenario.load(Path("top.toml")).setup.system.spin
    assert f"this uses spin = {spin:g} rad/s;" in capsys.readouterr().err
    with pytest.warns(physics.PrecessWarning, match="not applied"):
        physics.load("top.toml")


@pytest.mark.long
def test_the_manuals_sheet_passes_its_trial_without_a_warning():
    manual = (Path(__file__).parents[3] / "docs/homework.md").read_text("utf-8")
    with collected() as doubts:
        tried = try_sheet(scenario.loads(re.search("```toml(.*?)```", manual, re.DOTALL)[1], "week3.toml"))
    assert doubts == [] and tried[1][1:] == (3, 8)
