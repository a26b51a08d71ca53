"""Formulas in TeX, as MathML for the browser to set. Whoever wrote them, only mathematics and text come out."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element

MAX_LENGTH = 1000  # characters in one formula
# A pair of dollars, unless they look like two prices. A backslash keeps a dollar as text.
DOLLARS = re.compile(r"\\\$|(?P<fence>\$\$?)(?P<tex>(?:\\.|[^\\$])+)(?P=fence)(?!\d)", re.DOTALL)

_PARTS = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2) | {"msubsup": 3, "munderover": 3}
_TAGS = {*_PARTS, "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "msqrt", "mstyle", "mtable", "mtr", "mtd"}
_ATTRIBUTES = {"mathvariant", "stretchy", "fence", "form", "accent", "linethickness", "displaystyle", "width"}
_ATTRIBUTES |= {"minsize", "maxsize", "lspace", "rspace", "movablelimits", "columnalign"}
_NOT_MATHEMATICS = re.compile(r"\\(\w*command|\w*environment|def|let|DeclareMathOperator|href|style|class)(?![a-z])")
_SCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "01234567890123456789-")
_SIGNS = {"−": "-", "≈": r"\approx ", "×": r"\times ", "·": r"\cdot ", "⟨": r"\langle ", "⟩": r"\rangle "}
_FUNCTION = re.compile("(arc)?(sin|cos|tan|cot|sec|csc)h?|log|ln|exp|det")


def tex(text: str) -> str:
    """With the likes of θ̇, I₃ and x² spelt as TeX spells them."""
    text = text.replace("ṙ", "r\u0307").replace("ė", "e\u0307").replace("ṡ", "s\u0307").replace("ẋ", "x\u0307")
    text = re.sub("(.)\u0307", r"\\dot{\1}", re.sub("(.)\u0308", r"\\ddot{\1}", text))
    text = re.sub("[₀-₉]+", lambda found: f"_{{{found[0].translate(_SCRIPTS)}}}", text)
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda found: f"^{{{found[0].translate(_SCRIPTS)}}}", text)
    return text.translate(str.maketrans(_SIGNS))


def _markup(element: Element) -> str:
    tag, text = element.tag if element.tag in _TAGS else "mrow", unescape(element.text or "")
    if tag == "mi" and text.startswith("\\"):
        raise ValueError(f"{text} is not a command that is known")
    if len(element) != _PARTS.get(tag, len(element)):
        raise ValueError("a fraction, root or script lacks a part")
    attributes = {name: value for name, value in element.items() if name in _ATTRIBUTES}
    if tag == "mover" and element[1].tag == "mo":
        attributes["accent"] = "true"  # or a dot would float high above its letter
    if tag == "mi" and _FUNCTION.fullmatch(text):
        attributes["class"] = "function"
    if tag == "mo" and text in ("˙", "¨"):
        attributes["class"] = "dots" if text == "˙" else "dots two"
    if element.tag == "mphantom":
        attributes["class"] = "phantom"
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{escape(text)}{''.join(map(_markup, element))}</{tag}>"


@lru_cache(maxsize=512)
def mathml(formula: str) -> str:
    """A <math> element, or a ValueError that says why there can be none."""
    from latex2mathml.converter import convert_to_element  # a command that shows no formula need not wait for it

    unescaped = re.sub(r"\\.", "", formula)
    if len(formula) > MAX_LENGTH:
        raise ValueError(f"it is over {MAX_LENGTH} characters long")
    if found := _NOT_MATHEMATICS.search(formula):
        raise ValueError(f"{found[0][:40]} is not mathematics")
    if unescaped.count("{") != unescaped.count("}"):
        raise ValueError("a brace has no partner")
    try:
        element = convert_to_element(tex(formula))
    except Exception:  # the library's errors have no common kind, and no words
        raise ValueError("it is not complete TeX") from None
    return _markup(element)


def prose(text: str) -> str:
    """Text as HTML, with what stands between dollars typeset. A formula that cannot be stays as it was typed."""
    pieces, done = [], 0
    for found in DOLLARS.finditer(text):
        try:
            markup = mathml(found["tex"]) if found["tex"] else "$"
        except ValueError:
            continue
        pieces += [escape(text[done : found.start()]), markup]
        done = found.end()
    return "".join([*pieces, escape(text[done:])])
