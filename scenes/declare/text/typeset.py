"""Texts as HTML, and formulas in TeX as MathML. Whoever wrote them, only mathematics and text come out.

Each result is in the present language, so it must not be kept for longer than the page that shows it.
"""

import re
from contextlib import suppress
from functools import lru_cache
from html import escape

from physics.symbolic.text.spelling import MAX_TEX_LENGTH
from physics.translation import present_language, tr, translated
from scenes.declare.text.mathml_core import markup
from scenes.declare.text.tex_spelling import for_converter

# A pair of dollars, unless they look like two prices. A backslash keeps a dollar as text.
DOLLARS = re.compile(r"\\\$|(?P<fence>\$\$?)(?P<tex>(?:\\.|[^\\$])+)(?P=fence)(?!\d)", re.DOTALL)

_NOT_MATHEMATICS = re.compile(r"\\(\w*command|\w*environment|def|let|DeclareMathOperator|href|style|class)(?![a-z])")
_WITH_COMMA = re.compile(r"(?<![\d.,_^])(\d+)(?:,|\{,\})(\d+)(?![.,]?\d)")  # one decimal, and not a list such as 1,2,3
_NUMBER_ELEMENT = re.compile(r"(?<=>)[^<>]*(?=</mn>)")


def escaped(text: str) -> str:
    """A text as HTML. Neither it nor its translation is read as markup."""
    return escape(translated(text))


def mathml(formula: str) -> str:
    """A formula as a <math> element. A ValueError says why it cannot be typeset.

    If only its translation cannot be, the English is shown.
    """
    mark = present_language().decimal_mark
    if (translation := translated(formula)) != formula:
        with suppress(ValueError):
            return _with_decimal_mark(translation, mark)
    return _with_decimal_mark(formula, mark)


@lru_cache(maxsize=512)
def _with_decimal_mark(formula: str, mark: str) -> str:
    if mark == ".":
        return _converted(formula)
    # The library takes only a point as a part of a number, and would leave a space after a comma.
    element = _converted(_WITH_COMMA.sub(r"\1.\2", formula))
    return _NUMBER_ELEMENT.sub(lambda number: number[0].replace(".", mark), element)


def _converted(formula: str) -> str:
    from latex2mathml.converter import convert_to_element  # a command that shows no formula need not wait for it

    unescaped = re.sub(r"\\.", "", formula)
    if len(formula) > MAX_TEX_LENGTH:
        raise ValueError(tr("it is over {most} characters long", most=MAX_TEX_LENGTH))
    if found := _NOT_MATHEMATICS.search(formula):
        raise ValueError(tr("{command} is not mathematics", command=found[0][:40]))
    if unescaped.count("{") != unescaped.count("}"):
        raise ValueError(tr("a brace has no partner"))
    spelt = for_converter(formula)
    try:
        element = convert_to_element(spelt)
    except Exception:  # the library's errors have no common kind, and no words
        raise ValueError(tr("it is not complete TeX")) from None
    return markup(element)


def prose(text: str) -> str:
    """Text as HTML, with each formula between dollars typeset. One that cannot be typeset stays as it was typed."""
    text, pieces, done = translated(text), [], 0
    for found in DOLLARS.finditer(text):
        try:
            typeset = mathml(found["tex"]) if found["tex"] else "$"
        except ValueError:
            continue
        pieces += [escape(text[done : found.start()]), typeset]
        done = found.end()
    return "".join([*pieces, escape(text[done:])])
