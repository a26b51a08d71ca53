"""The Theory tab shows the cards that describe the motion, and the motion bears them out."""

import math
from collections import defaultdict

import pytest
from typed import particle

from physics import Top, predict
from physics.analysis.comparison import percent_off
from physics.analysis.settling import measure_run
from physics.analysis.theory import applicable, formulas, launches, predictions
from scenes.systems import catalogue


def preset(system, name):
    return catalogue.named(system).kind.preset(name)


def cards(system):
    return {name for name in applicable(system) if formulas(system)[name].has_card}


@pytest.mark.parametrize(
    "system, name, left_out",
    [
        ("orbit", "scattering", {"apsides", "year", "equilibrium", "frequency_1", "period"}),
        ("simple-pendulum", "over-the-top", {"small_angle", "corrected", "elliptic", "period", "frequency_1"}),
        ("coupled-pendulums", "in-step", {"beat"}),
        ("double-pendulum", "chaos", {"slow", "fast"}),
        ("kapitza", "too-slow", {"slow_period", "widest"}),
        ("body", "feynman-plate", {"least_axis_frequency", "middle_axis_growth"}),
        ("top", "counterweighted", {"critical_spin"}),
    ],
)
def test_cards_about_another_motion_are_left_out_but_keep_their_keys(system, name, left_out):
    system = preset(system, name)
    assert not left_out & cards(system) and left_out <= set(predict(system))


def test_the_separatrix_is_a_speed_from_any_angle():
    system = catalogue.named("simple-pendulum").kind(theta=math.radians(200), l=1, g=9.81)
    assert predict(system)["separatrix"] == pytest.approx(2 * math.sqrt(9.81) * math.cos(math.radians(80)))


def test_a_pure_mode_does_not_beat():
    system = catalogue.named("wilberforce").kind()
    modes = [system.changed(**start) for start in launches(system).values()]
    assert "beat" in cards(system) and modes and not any("beat" in cards(mode) for mode in modes)


def test_a_top_that_can_fall_has_its_critical_spin():
    assert "critical_spin" in cards(Top())


def conditional(when, x=1):
    return particle("x^2 / 2", x, predictions={"reach": {"formula": "abs(x)", "when": when}})


@pytest.mark.parametrize(
    "when, applies",
    [("x > 0", True), ("x < 1", False), ("x <= 1", True), ("x ≥ 2", False), ("x_dot = 0", True), ("reach > 1", False)],
)
def test_a_prediction_applies_when_its_condition_holds_at_the_start(when, applies):
    assert ("reach" in cards(conditional(when))) == applies


def test_every_condition_of_a_list_must_hold():
    assert ["reach" in cards(conditional(["x > 0", "x < 2"], x)) for x in (-1, 1, 3)] == [False, True, False]


@pytest.mark.parametrize(
    "when, message",
    [("x", "must be one comparison"), ("0 < x < 2", "put several in a list"), (["x > 0"] * 9, "the limit is 8")],
)
def test_a_condition_that_is_no_comparison_is_refused(when, message):
    with pytest.raises(ValueError, match=message):
        conditional(when)


# The approximations, and how near (%) the best of the presets comes to each. Every other card is exact in every preset.
APPROXIMATE = {
    "top": {"gyroscopic_precession": 1.2},
    "disk": {"small_period": 0.01},
    "pendulum": {"normal_frequencies": 0.01, "bounce_period_massless": 8.1, "bounce_period_continuous": 0.3},
    "body": {"least_axis_frequency": 0.6, "middle_axis_growth": 0.01, "greatest_axis_frequency": 0.1},
    "simple-pendulum": {"frequency_1": 0.2, "small_angle": 0.2, "corrected": 0.01},
    "lab-pendulum": {"small_angle": 5},
    "hoop": {"frequency_1": 0.8, "wobble": 0.8, "rest": 0.01},
    "spring-pendulum": {"frequency_3": 0.02, "bounce": 0.01, "swing": 0.2},
    "kapitza": {"slow_period": 0.1},
    "orbit": {"frequency_1": 0.01, "apsides": 0.01},
    "foucault": {"frequency_1": 0.01, "frequency_2": 0.02, "swing": 0.02, "daily": 0.1},
    "three-body": {"frequency_1": 1.6, "growth_rate": 0.7},
    "coupled-pendulums": dict.fromkeys(["frequency_1", "frequency_2", "omega1", "omega2", "beat"], 0.2),
    "double-pendulum": dict.fromkeys(["frequency_1", "frequency_2", "slow", "fast"], 0.9),
    "driven-pendulum": {"linear": 0.4, "drive_period": 0.01},  # the period doubles on the way to chaos
    "coin": {"wobble": 2.7},
    "magnetic-mirror": {"mirror": 0.3, "strongest": 0.3, "bounce": 0.2},
    "chain": {"omega": 0.01},  # the springs of the recurrence are not linear
    "henon-heiles": {"frequency_2": 9, "harmonic": 5.5},
}


@pytest.mark.long
@pytest.mark.parametrize("name", catalogue.names())
def test_every_card_of_every_preset_is_borne_out(name):
    kind, differences = catalogue.named(name).kind, defaultdict(list)
    for system in map(kind.preset, kind.presets):
        for card, measured in measure_run(system).items():
            if card in applicable(system):
                assert not isinstance(measured, str) or measured == predictions(system)[card]
                if (percent := percent_off(system, card, measured)) is not None:
                    differences[card].append(abs(percent))
    approximate = APPROXIMATE.get(name, {})
    assert differences and all(min(differences[card]) < limit for card, limit in approximate.items())
    assert {card for card, percents in differences.items() if max(percents) > 0.005} == set(approximate)
