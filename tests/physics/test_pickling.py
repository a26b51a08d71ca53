"""Systems and their results can be pickled, and so sent to other processes."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pytest
from typed import FALLING, particle, system_of

from physics import ensemble, load, predict, section, simulate
from scenes.systems import catalogue


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize("name", catalogue.names())
def test_every_system_comes_back_equal_even_after_use(name):
    kind = type(load(name))
    system = kind.preset(list(kind.presets)[-1])
    duration = min(0.05, kind.pace or 1)  # a proton circles ten thousand times in 0.05 s
    run, theory = simulate(system, duration), predict(system)
    other = copied(system)
    assert other == system and hash(other) == hash(system) and predict(other) == theory
    np.testing.assert_equal(dict(simulate(other, duration)), dict(run))


def test_runs_come_back_from_other_processes_and_can_go_on():
    systems = [particle("x^2 / 2", 2), load("disk").changed(r_dot0=5), load("top")]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        runs = list(pool.map(partial(simulate, duration=1), systems))
    assert [run.system for run in runs] == systems and runs[0].at([3])["x"] == pytest.approx(2 * np.cos(3))
    for run, system in zip(runs, systems, strict=True):
        np.testing.assert_equal(dict(run), dict(simulate(system, 1)))


def test_a_failure_keeps_its_time_and_its_rows():
    with pytest.raises(ValueError) as caught:
        simulate(system_of(FALLING), 2)
    error = copied(caught.value)
    assert (error.t, str(error), error.run.outcome) == (caught.value.t, str(caught.value), caught.value.run.outcome)
    assert error.run["t"][-1] == 1.11


def test_copies_keep_their_failures():
    runs = ensemble(system_of(FALLING), 2, 0.5, r=[1, 5])
    assert copied(runs).failed.tolist() == [True, False] and copied(runs).why(0) == runs.why(0) != ""
    points = section(particle("x^2 / 2"), 10, when="x = 0")
    assert copied(points)["t"] == pytest.approx([1.5 * np.pi])
