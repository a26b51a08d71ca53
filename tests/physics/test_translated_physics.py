"""The labels, theory, refusals and fits of the physics, as another language shows them."""

import re
from dataclasses import replace

import numpy as np
import pseudo_language
import pytest

import physics
from physics.analysis.theory import Missing, formulas, launches, predictions
from physics.fitting import fit_wording, remark_texts
from physics.model.names import listed
from physics.model.numerals import significant
from physics.model.tex_words import tex_words
from physics.reading.recipe import apply
from physics.reading.systems import KINDS
from physics.translation import Language, tr, translated, using
from scenes.files.scenarios.saved_fit import fit_table, read_fit

pytestmark = pytest.mark.long  # Making the pseudo-language reads all the source.


def pseudo(text):
    with using(pseudo_language.language()):
        return translated(text)


def english_in(text):
    """The words that have a vowel with no accent."""
    return {word for word in re.findall(r"[^\W\d]{2,}", pseudo(text)) if re.search("[aeiou]", word)}


@pytest.mark.parametrize("kind", KINDS.values())
def test_a_built_in_systems_labels_and_theory(kind):
    texts = [kind.title, *(column.label for column in (kind.columns | kind.extras).values())]
    texts += [text for parameter in kind.parameters().values() for text in (parameter.label, parameter.group)]
    for formula in formulas(kind()).values():
        texts += [formula.label, formula.if_empty, *re.findall(r"\\text\{(.*?)\}", pseudo(formula.text))]
    for system in map(kind.preset, kind.presets):
        values = [*predictions(system).values(), *launches(system).values()]
        texts += [one.reason for one in values if isinstance(one, Missing)]
        texts += [one for one in values if isinstance(one, str)]
        assert all(type(one) is str for one in physics.predict(system).values() if isinstance(one, str))
    assert set().union(*map(english_in, texts)) <= {"min", "max", "eff"}  # These are subscripts.


@pytest.mark.parametrize(
    ("values", "typed"),
    [
        ({"mas": 1}, {"top", "mas", *physics.Top.parameters()}),
        ({"mass": "-2 kg"}, {"mass"}),
        ({"mass": "1,234"}, {"mass"}),
        ({"mass": "2 s"}, {"mass"}),
        ({"theta0": 30}, {"theta", "deg"}),
        ({"spin": 1e15}, {"rad", "spin", "theta_dot", "phi_dot", "gravity", "mass", "radius", "distance"}),
    ],
)
def test_a_refusal_keeps_only_the_names_that_are_typed(values, typed):
    with pytest.raises(ValueError) as caught:
        apply(physics.Top(), values)
    assert "⟦" in pseudo(str(caught.value))
    assert english_in(str(caught.value)) <= {name.rstrip("0") for name in typed}


def test_a_list_of_decimals_takes_semicolons():
    with using(Language("de", {"{items} and {last}": ["{items} und {last}"]}, ",")):
        assert translated(listed([significant(one, 2) for one in (0.5, 2, 3)])) == "0,5; 2 und 3"
        assert translated(listed(["x", "y", "z"])) == "x, y und z"


def test_the_words_of_a_formula_can_change_their_order_but_are_never_tex():
    text = tex_words(tr("sign of {rate} at {place}"), rate="φ̇", place="θ_0")
    assert text == r"\text{sign of } φ̇ \text{ at } θ_0"
    with using(Language("de", {"sign of {rate} at {place}": [r"bei {place}: \bad} {rate}"]})):
        assert translated(text) == r"\text{bei } θ_0 \text{: bad } φ̇"


def test_a_fit_reads_the_same_after_it_has_been_saved():
    system, t = physics.Disk(), np.linspace(0, 4, 120)
    r = physics.simulate(system, 4).at(t)["r"] + np.random.default_rng(1).normal(0, 1e-3, t.size)
    r[50] += 0.5
    fit = physics.fit(system, {"t": t, "r": r}, free=["stiffness"], fixed=["theta_dot0"])

    def texts(fit):
        lines = [*fit_wording.value_lines(fit), *fit_wording.prediction_lines(fit), *fit_wording.rms_lines(fit)]
        return [*fit.remarks, *(text for line in lines for text in (line.label, line.text))]

    def plain(value):
        if isinstance(value, dict):
            return {key: plain(inner) for key, inner in value.items()}
        return list(map(plain, value)) if isinstance(value, list) else value[:] if isinstance(value, str) else value

    saved = read_fit(plain(fit_table(replace(fit, remarks=(*fit.remarks, "My own note.")))), system, fit.recording)
    assert len(fit.remarks) >= 2 and pseudo(saved.remarks[-1]) == "My own note."
    assert list(map(pseudo, texts(replace(saved, remarks=saved.remarks[:-1])))) == list(map(pseudo, texts(fit)))
    assert set().union(*map(english_in, texts(fit))) <= {"rad"}
    assert not any(re.search(r"\d\.\d", pseudo(text)) for text in texts(fit))


def test_a_saved_remark_keeps_the_users_names_as_they_are():
    remark = remark_texts.PATTERNED.format(columns=listed(["'x and y'", "'a, 1.5'", '"it\'s"']))
    assert pseudo(remark_texts.recognised(remark[:])) == pseudo(remark)
    assert "'x and y', 'a, 1.5'" in pseudo(remark) and english_in(remark) == {"and", "it"}
