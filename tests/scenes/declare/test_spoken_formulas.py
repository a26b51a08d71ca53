"""Formulas as the Speech Rule Engine reads them. It is the reader in MathJax and ChromeVox."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from physics.analysis.theory import formulas
from scenes.declare.text.typeset import mathml
from scenes.systems.catalogue import named, names

ENGINE = Path(__file__).parents[3] / ".ci/node_modules/speech-rule-engine"
SCRIPT = """
const engine = require(process.argv[1]);
const formulas = JSON.parse(require("fs").readFileSync(0, "utf-8"));
engine.setupEngine({ domain: "clearspeak" }).then(engine.engineReady)
  .then(() => console.log(JSON.stringify(formulas.map(engine.toSpeech))));
"""
pytestmark = pytest.mark.long


def spoken(texts):
    if not (ENGINE.exists() and shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("speech-rule-engine is missing; .ci/lint installs it")
    given = json.dumps([mathml(text) for text in texts])
    run = subprocess.run(["node", "-e", SCRIPT, ENGINE], input=given, capture_output=True, encoding="utf-8", check=True)
    return json.loads(run.stdout)


def test_formulas_are_read_as_they_are_meant():
    expected = {
        r"φ̇ = \frac{m g d}{I₃ ψ̇}": "phi dot above equals m g d over I sub 3 psi dot above",
        r"g \, {d}^{2}": "g d squared",
        r"\overline{v^2}": "v squared bar",
        r"\sin \, θ": "sine theta",
        r"f(x)": "f of x",
    }
    assert spoken(expected) == list(expected.values())


def test_every_formula_of_the_course_can_be_read_and_gravity_is_never_a_function():
    texts = sorted({one.text for name in names() for one in formulas(named(name).kind()).values() if one.text})
    readings = dict(zip(texts, spoken(texts), strict=True))
    assert len(readings) > 200
    assert {text: words for text, words in readings.items() if not words or re.search(r"\bg of|\\", words)} == {}
