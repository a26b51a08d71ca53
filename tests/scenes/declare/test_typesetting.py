"""A formula comes out as TeX would set it, or else it is refused with a reason."""

import re
from xml.etree import ElementTree

import pytest

from physics import define, load
from physics.typed.derivation import symbolic_steps
from physics.typed.derivation.writing import Writer
from scenes.declare.text.typeset import mathml, prose


def tree(formula):
    return ElementTree.fromstring(mathml(formula))


def text(element):
    return "".join(element.itertext()).replace("\xa0", " ")


def cells(formula):
    return [[(text(cell), cell.get("class")) for cell in row] for row in tree(formula).iter("mtr")]


@pytest.mark.parametrize(
    ("command", "style"),
    [
        ("cancel", "enclosed updiagonalstrike"),
        ("bcancel", "enclosed downdiagonalstrike"),
        ("xcancel", "enclosed updiagonalstrike downdiagonalstrike"),
        ("boxed", "enclosed box"),
        ("overline", "overlined"),
        ("underline", "underlined"),
    ],
)
def test_a_stroke_or_a_box_marks_just_its_argument(command, style):
    assert text(tree(rf"a \{command}{{m g}} b").find(f".//mrow[@class='{style}']")) == "mg"


@pytest.mark.parametrize("name", ["aligned", "align", "align*", "split"])
def test_aligned_lines_meet_at_their_ampersands(name):
    found = cells(rf"\begin{{{name}}} [a, b] &= c \\[2pt] &= d \end{{{name}}}")
    assert found == [[("[a,b]", "align-right"), ("=c", "align-left")], [("", "align-right"), ("=d", "align-left")]]


def test_a_table_keeps_its_lines_and_its_last_row():
    assert cells(r"\begin{array}{l|r} a & b \\ \hline c & \end{array}") == [
        [("a", "align-left line-right"), ("b", "align-right")],
        [("c", "align-left line-above line-right"), ("", "align-right line-above")],
    ]


@pytest.mark.parametrize(
    ("formula", "shown"),
    [
        (r"\mathbf{ab} \boldsymbol{\omega} \mathcal{LA} \mathbb{RR}", "𝐚𝐛𝝎ℒ𝒜ℝℝ"),
        (r"9.8 \text{ m/s², 5\% × 2}", "9.8 m/s², 5% × 2"),
        (r"a < b \text{<i>}", "a<b<i>"),
        ("50% + x", "50%+x"),
        (r"a \not= b", "a≠b"),
        (r"\big\langle x \bigr\}", "⟨x}"),
        (r"\begin{vmatrix} a \end{vmatrix}", "|a|"),
    ],
)
def test_each_character_is_the_one_that_was_meant(formula, shown):
    assert text(tree(formula)) == shown


def test_a_single_roman_letter_is_upright():
    assert [letter.get("mathvariant") for letter in tree(r"\mathrm{d}x").iter("mi")] == ["normal", None]


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        (r"a \\ b", "only in an environment"),
        ("a &= b", "only in an environment"),
        (r"\begin{tabular} a \end{tabular}", "tabular is not an environment"),
        (r"\color{red} x", "a colour"),
        (r"\textcolor{red}{x}", "a colour"),
        (r"\rule{1em}{1em}", "a rule"),
        (r"\mathclap{x}", "an overlap"),
        (r"\text{at \alpha}", "among words"),
    ],
)
def test_what_cannot_be_drawn_is_refused(formula, reason):
    with pytest.raises(ValueError, match=reason):
        mathml(formula)


def derivation(system):
    """All its lines in one text, without the commands that only size brackets and spaces."""
    writer = Writer(system.equations)
    lines = [line for step in symbolic_steps(system.equations) for line in writer.lines(step)]
    pieces = [piece for line in lines if isinstance(line, list) for piece in line]
    assert all(map(mathml, pieces))
    return re.sub(r"\\left|\\right|\\,|\s", "", "".join(pieces))


def test_foucaults_derivation_has_the_brackets_that_it_needs_and_no_others():
    written = derivation(load("foucault"))
    assert r"\frac{2\pimy\dot{x}\sin{(\text{latitude})}}{\text{day}}" in written
    assert r"\frac{mx^{2}\ddot{x}}{l^{2}-x^{2}-y^{2}}" in written
    assert r"{2(l^{2}-x^{2}-y^{2})}" in written and "{(l^{2}-x^{2}-y^{2})}" not in written


def test_a_function_of_a_constant_stands_after_the_other_factors():
    slope = define(
        coordinates={"x": 1},
        constants={"m": 1, "g": 1, "alpha": 0.3},
        lagrangian="m x_dot^2 / 2 + 3 * 0.5 m g sin(alpha) x + sqrt(1 + sin(alpha) abs(x))",
    )
    written = derivation(slope)
    assert r"\frac{3}{2}mgx\sin{α}" in written and r"|{x}|\sin{α}" in written
    assert r"3\cdot\frac{1}{2}" in written


def test_the_text_on_both_sides_of_a_formula_is_escaped():
    assert prose("<b> $x$ & <i>") == f"&lt;b&gt; {mathml('x')} &amp; &lt;i&gt;"
