"""Reading a sheet: its ranges, its questions, its limits and its edition."""

import hashlib
import math

import pytest
from homework import THROW, speed_of, throw
from hypothesis import given
from hypothesis import strategies as st

from physics import Top
from physics.model.doubts import collected
from scenes.files.homework.checking import check
from scenes.files.homework.hand_in import Response
from scenes.files.scenarios import scenario
from scenes.files.scenarios.sheets.ranges import read_ranges


def top_sheet(step, above=""):
    return scenario.loads(f'system = "top"\n{above}\n[[steps]]\n{step}', "sheet.toml")


def test_a_students_value_follows_the_published_recipe():
    digest = hashlib.sha256(b"v0\nstudent 17").digest()
    index = int.from_bytes(digest[:6]) * 101 // 2**48
    assert speed_of(throw(), "Student 17") == (200 + index) / 10


def test_a_name_gives_the_same_values_however_it_is_typed():
    found = throw()
    assert len({speed_of(found, name) for name in ("Zoë Ä", "  zoë   ä ", "ZOE\u0308 A\u0308", "Zoë\xa0Ä")}) == 1


def test_the_question_quotes_a_drawn_value_in_full():
    found = top_sheet(
        'question = "{spin} {theta} {mass}"', "[vary]\nspin = [1000, 1001]\ntheta0 = ['30 deg', '30.6 deg']"
    )
    for name in "abcdef":
        step = scenario.for_student(found, name).steps[0]
        spin, _, theta, *_ = step.question.replace("°", "").split()
        assert float(spin) == step.setup.system.spin and math.radians(float(theta)) == step.setup.system.theta0


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e6), st.floats(0, 1), st.sampled_from([1e-20, 1, 1e20]))
def test_values_lie_in_their_range_at_any_scale(low, width, fraction, scale):
    ends = [low * scale, (low + width) * scale]
    one = read_ranges({"distance": ends}, Top)["distance"]
    slack = 1e-5 * width * scale
    assert ends[0] - slack <= one.value(fraction) <= ends[1] + slack and 49 <= one.count_of_values <= 501


def test_a_step_gives_both_ends_and_the_ends_may_be_swapped():
    one = read_ranges({"theta0": {"From": "40 deg", "to": "10 deg", "step": "15 deg"}}, Top)["theta0"]
    assert [one.value(share) for share in (0, 0.5, 1)] == [math.radians(angle) for angle in (10, 25, 40)]


def test_multiples_and_launches_follow_the_drawn_values():
    found = top_sheet(
        'parameters.spin = "2 critical_spin"\nlaunch = "slow-precession"', "[vary]\ndistance = [0.1, 0.3]"
    )
    top = scenario.for_student(found, "a").steps[0].setup.system
    transverse = 0.1 * (0.1**2 / 4 + top.distance**2)
    assert top.spin == pytest.approx(4 * math.sqrt(transverse * 0.981 * top.distance) / 0.0005) and top.phi_dot0 > 0


def test_a_steps_own_value_replaces_the_files_range():
    found = top_sheet("parameters.spin = 7", "[vary]\nspin = [100, 200]")
    assert scenario.for_student(found, "a").steps[0].setup.system.spin == 7 and not found.sheet.is_personal


def test_a_sheet_withholds_all_that_it_does_not_allow_or_show():
    allowance = top_sheet('ask = "text"\nview = { layout = "graph", plots = ["tilt"], layers = [] }').steps[0].allowance
    assert allowance[:5] == ({}, (), ("tilt",), (), ("main",))


def test_an_ordinary_lesson_has_no_limits():
    found = top_sheet('choices = ["a", "b"]\ncorrect = "A"')
    assert found.steps[0].allowance is None and not found.sheet.has_limits


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("vary.spin = 3", "is not a range"),
        ("vary.spin = [3, 3]", "are the same"),
        ('vary.spin = ["3 m", "4 m"]', "wrong dimension"),
        ("vary.spin = { from = 1, to = 2, step = 5 }", "does not suit"),
        ('vary.shape = ["disk", "ring"]', "cannot differ"),
        ("vary.mass = [-1, 1]", "above zero"),
        ('ask = "numbr"', "did you mean 'number'"),
        ('ask = "number"', "needs its right value"),
        ('correct = "spin"', 'ask = "number"'),
        ('ask = "number"\ncorrect = "2 m"', 'unit = "m"'),
        ('ask = "number"\ncorrect = "spin"\nunit = "m"', "wrong dimension"),
        ('ask = "number"\ncorrect = "spin"\nunit = "Hz"', "divide it by 2 pi"),
        ('ask = "number"\ncorrect = "spin"\ntolerance = 0.02', "a share or a size"),
        ('ask = "text"\ntolerance = "2 %"', "takes no `tolerance`"),
        ("marks = 2", "needs a question"),
        ('goal = "theta_max < 40 deg"', "needs something to change"),
        ('goal = "theta_max"\nallow.sliders = ["spin"]', "not a comparison"),
        ('goal = "theta_max < 4 m"\nallow.sliders = ["spin"]', "wrong dimension"),
        ('goal = "theta_max < 1"\ntolerance = "1 %"\nallow.sliders = ["spin"]', "no equation"),
        ('hidden = ["gravity"]\nallow.sliders = ["gravity"]', "is hidden"),
        ('hidden = ["theta0"]\nquestion = "{theta}"', "give a hidden value away"),
        ('allow.tabs = ["theroy"]', "did you mean 'theory'"),
        ('allow.hidden = ["gravity"]', "wrong place"),
        ('sliders = ["spin"]', "write it as allow.sliders"),
        ('[steps.view]\ntolerance = "3 %"', "straight after the"),
        ("[steps.parameters]\nvary.spin = [1, 2]", "wrong place"),
        ("parameters.spin = [100, 200]", r"move it under \[vary"),
        ('ask = "number"\ncorrect = "theta * 180 / pi"', "degrees twice"),
        ('ask = "number"\ncorrect = "phi at 2 s - phi at 1 s"', "at one moment"),
        ('goal = "1 < theta_max < 2"\nallow.sliders = ["spin"]', "several comparisons"),
        ('goal = "theta_max = 1 and theta_min = 1"\nallow.sliders = ["spin"]', "several comparisons"),
    ],
)
def test_a_mistake_is_named_with_its_step(step, message):
    with pytest.raises(ValueError, match=f"step 1: .*{message}"):
        top_sheet(step)


def test_limits_without_questions_are_refused():
    with pytest.raises(ValueError, match="belong to a sheet"):
        scenario.loads('system = "top"\nhidden = ["gravity"]', "a.toml")


def test_the_theory_tab_beside_a_hidden_value_is_warned_of():
    with collected() as doubts:
        top_sheet('hidden = ["gravity"]\nallow.tabs = ["theory"]')
    assert "can give gravity away" in doubts[0]


@pytest.mark.parametrize(
    ("keys", "typed", "is_right"),
    [
        ("", "150", True),
        ("", "153", True),
        ("", "153.1", False),
        ("", "147,0 rad/s", True),
        ("", "1432 rpm", True),
        ("", "23.9 Hz", True),
        ("", "ω = 150\xa0rad/s", True),
        ("", "≈150", True),
        ("", "w ≈ (1432 ± 20) rpm", True),
        ("", "1432 rpm +/- 2 rad/s", True),
        ("", "1432 ± 20", False),
        ("", "150 +- 2 %", True),
        ("", "(1.5 ± 0.1)×10² rad/s", True),
        ("", "\uff11\uff15\uff10\uff0e\uff15", True),
        ("", "\u0661\u0665\u0660", True),
        ("", "1 = 150", False),
        ("", "150 ± 1 ± 9", False),
        ("", "-150", False),
        ("", "150 m", False),
        ("", "", False),
        ("", "nan", False),
        ("", "1e999", False),
        ('unit = "rpm"', "1432", True),
        ('unit = "rpm"', "150", False),
        ('unit = "rpm"', "1.5×10² rad/s", True),
        ('tolerance = "10 rad/s"', "159.9", True),
        ('tolerance = "0.1 %"', "150.2", False),
        ('tolerance = "±5 percent"', "157", True),
        ('tolerance = "+/- 1 rad/s"', "151.1", False),
    ],
)
def test_a_number_is_read_in_any_unit_and_held_to_its_tolerance(keys, typed, is_right):
    step = top_sheet(f'ask = "number"\ncorrect = "spin"\n{keys}').steps[0]
    assert check(step, Response(typed)).is_right is is_right


@pytest.mark.parametrize(
    ("correct", "typed"), [('"theta0"', "30"), ('"theta0"', "pi/6"), ('"2 m"\nunit = "cm"', "200")]
)
def test_a_plain_number_is_in_the_unit_beside_the_box(correct, typed):
    assert check(top_sheet(f'ask = "number"\ncorrect = {correct}').steps[0], Response(typed)).is_right


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ('correct = "B"', 'correct = "A"', True),
        ('"v0^2 sin(2 alpha) / g"', '"range"', True),
        ('"0.5 m"', '"1 m"', True),
        ("marks = 2", "Marks=5 # more", True),
        ('["20 m/s", "30 m/s"]', "[20, 30]", True),
        ('"30 m/s"]', '"31 m/s"]', False),
        ('"Up", "Down"', '"Down", "Up"', False),
        ("How far", "How high", False),
        ("marks = 2", 'unit = "cm"', False),
        ("no-air", "baseball", False),
    ],
)
def test_the_edition_follows_the_questions_and_not_their_marking(old, new, is_same):
    edited = scenario.loads(THROW.replace(old, new), "throw.toml")
    assert (edited.sheet.edition == throw().sheet.edition) is is_same


@pytest.mark.parametrize(("unit", "right"), [("cm", 0.25), ("deg", math.radians(25)), ("rpm", 25 * math.tau / 60)])
def test_a_plain_right_value_is_in_the_steps_unit(unit, right):
    verdict = check(top_sheet(f'ask = "number"\ncorrect = 25\nunit = "{unit}"').steps[0], Response("25"))
    assert verdict.is_right and verdict.right == pytest.approx(right)


@pytest.mark.parametrize(
    ("keys", "typed", "is_right"),
    [
        # √(g / d) is 7.004 rad/s, which is 1.115 Hz or 66.9 rpm.
        ('correct = "sqrt(gravity / distance)"', "7 rad/s", True),
        ('correct = "sqrt(gravity / distance)"', "7 m/s", False),
        ('correct = "gravity / distance"', "49 rad/s^2", True),
        ('correct = "sqrt(gravity / distance) / (2 pi)"\nunit = "Hz"', "66.9 rpm", True),
        ('correct = "sqrt(gravity / distance) / (2 pi)"\nunit = "Hz"', "1.115 rad/s", False),
    ],
)
def test_a_rate_may_be_given_in_radians_though_its_expression_has_none(keys, typed, is_right):
    assert check(top_sheet(f'ask = "number"\n{keys}').steps[0], Response(typed)).is_right is is_right


@pytest.mark.parametrize("moment", ["the start", "0 s", "t = 0", "Pause"])
def test_a_value_at_the_start(moment):
    step = top_sheet(f'ask = "number"\ncorrect = "theta at {moment}"\npause = "1e-6 s"').steps[0]
    assert check(step, Response("30")).is_right


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ('vary.distance = [10, "20 cm"]', "has no unit, so it is read in m"),
        ("parameters.spin = 5\nvary.spin = [100, 200]", "has no effect"),
    ],
)
def test_a_doubtful_range_is_warned_of(step, message):
    with collected() as doubts:
        top_sheet(step)
    assert any(message in one for one in doubts)
