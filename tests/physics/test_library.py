"""The public library."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest
from scipy.integrate import solve_ivp
from systems import SYSTEMS, close

import physics
from physics import Disk, Top, simulate


def test_the_public_surface():
    assert sorted(physics.__all__) == [
        "Body",
        "Disk",
        "ExactTop",
        "Pendulum",
        "PrecessWarning",
        "Run",
        "TippeTop",
        "Top",
        "define",
        "ensemble",
        "fit",
        "load",
        "lyapunov",
        "predict",
        "read_data",
        "section",
        "simulate",
    ]
    assert all(getattr(physics, name).__doc__ for name in physics.__all__)


def test_it_imports_neither_vpython_nor_the_scenes():
    code = "import sys, physics; physics.simulate(physics.Top(), 1, 1); print({'vpython', 'scenes'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).strip() == b"set()"


def test_a_run_is_a_table_and_can_be_sampled_anywhere():
    run = simulate(Top(spin=500), duration=1, dt=0.01)
    table = pandas.DataFrame(run)
    assert table.shape == (101, len(Top.columns))
    assert run.at([0.5, 0.07])["theta"].tolist() == table["theta"][[50, 7]].tolist()


def test_the_last_row_is_at_the_duration_even_if_dt_does_not_divide_it():
    assert simulate(Top(), duration=0.25, dt=0.1)["t"].tolist() == [0, 0.1, 0.2, 0.25]


@pytest.mark.parametrize("kind", SYSTEMS.values())
def test_students_can_integrate_it_themselves(kind):
    system, run = kind(), simulate(kind(), 1, 0.01)
    solution = solve_ivp(system.rhs, (0, 1), system.initial_state(), t_eval=run["t"], rtol=1e-11, atol=1e-13)
    for name, column in system.observe(solution.t, solution.y).items():
        close(column, run[name], 1e-7)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Top(mass=0),
        lambda: Top(spin=math.nan),
        lambda: Top(spin="fast"),
        lambda: Top(spinn=1),
        lambda: Top.preset("none"),
        lambda: Disk(r0=3),
        lambda: Disk(bob_mass=1e-12),
        lambda: simulate(Top(), 1, 0),
        lambda: simulate(Top(), 1e12, 1e10),
        lambda: simulate(Top(), 1, 1)["tilt"],
        lambda: simulate(Top(), 1, 1).at([-1]),
        lambda: simulate(Top(), 1, 1).at([np.inf]),
    ],
)
def test_bad_input_is_a_value_error(call):
    with pytest.raises(ValueError):
        call()
