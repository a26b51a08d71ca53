"""Whole files with constraints, bodies, events and the like, against values from elsewhere."""

import json
from pathlib import Path

import numpy as np
import pytest

from physics import load, simulate

CASES = json.loads((Path(__file__).parents[2] / "data" / "mechanics-cases.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_each_column_agrees(case, tmp_path):
    (tmp_path / "case.toml").write_text(case["file"], "utf-8")
    run = simulate(load(tmp_path / "case.toml").changed(**case["parameters"]), case["duration"], case["dt"])
    for name, values in case["expected"].items():
        errors = run[name] - np.array(values, dtype=float)
        is_known = [value is not None for value in values]
        assert abs(errors[is_known]).max() < case.get("tolerance", 1e-9) * case["scale"][name], name
