"""Formulas in TeX, as MathML for the browser to set. Whoever wrote them, only mathematics and text come out."""

import re
from functools import lru_cache
from html import escape

from physics.symbolic.text.spelling import MAX_TEX_LENGTH
from scenes.declare.text.mathml_core import markup
from scenes.declare.text.tex_spelling import for_converter

# A pair of dollars, unless they look like two prices. A backslash keeps a dollar as text.
DOLLARS = re.compile(r"\\\$|(?P<fence>\$\$?)(?P<tex>(?:\\.|[^\\$])+)(?P=fence)(?!\d)", re.DOTALL)

_NOT_MATHEMATICS = re.compile(r"\\(\w*command|\w*environment|def|let|DeclareMathOperator|href|style|class)(?![a-z])")


@lru_cache(maxsize=512)
def mathml(formula: str) -> str:
    """A formula as a <math> element. A ValueError says why it cannot be typeset."""
    from latex2mathml.converter import convert_to_element  # a command that shows no formula need not wait for it

    unescaped = re.sub(r"\\.", "", formula)
    if len(formula) > MAX_TEX_LENGTH:
        raise ValueError(f"it is over {MAX_TEX_LENGTH} characters long")
    if found := _NOT_MATHEMATICS.search(formula):
        raise ValueError(f"{found[0][:40]} is not mathematics")
    if unescaped.count("{") != unescaped.count("}"):
        raise ValueError("a brace has no partner")
    spelt = for_converter(formula)
    try:
        element = convert_to_element(spelt)
    except Exception:  # the library's errors have no common kind, and no words
        raise ValueError("it is not complete TeX") from None
    return markup(element)


def prose(text: str) -> str:
    """Text as HTML, with each formula between dollars typeset. One that cannot be typeset stays as it was typed."""
    pieces, done = [], 0
    for found in DOLLARS.finditer(text):
        try:
            typeset = mathml(found["tex"]) if found["tex"] else "$"
        except ValueError:
            continue
        pieces += [escape(text[done : found.start()]), typeset]
        done = found.end()
    return "".join([*pieces, escape(text[done:])])
