"""Rewrites latex2mathml's elements in MathML Core, which is the only part of MathML that every browser draws.

What Core lacks, such as a box or a column's alignment, becomes a class that `formulas.css` draws. Anything else is
refused with a ValueError, so that no part of a formula is left out without a word.
"""

import re
import unicodedata
from html import escape, unescape
from xml.etree.ElementTree import Element

from physics.translation import tr

_CHILD_COUNTS = dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2) | {
    "msubsup": 3,
    "munderover": 3,
}
_TOKENS = {"mi", "mn", "mo", "mtext"}
_TAGS = {
    *_CHILD_COUNTS,
    *_TOKENS,
    "math",
    "mrow",
    "mspace",
    "msqrt",
    "mstyle",
    "mpadded",
    "mphantom",
    "mtable",
    "mtr",
    "mtd",
}
_ATTRIBUTES = {"stretchy", "fence", "form", "accent", "linethickness", "displaystyle", "movablelimits", "largeop"}
_LENGTHS = {"width", "height", "depth", "voffset", "minsize", "maxsize", "lspace", "rspace", "mathsize"}
# The page's styles decide these.
_LEFT_TO_STYLES = {"xmlns", "display", "scriptlevel", "rowspacing", "columnspacing", "separator"}
_AS_CLASSES = {"notation", "columnalign", "rowlines", "columnlines", "mathvariant"}
_NAMED_SPACES = {"thinmathspace": "0.167em", "thickmathspace": "0.278em"}
_FUNCTION = re.compile("(arc)?(sin|cos|tan|cot|sec|csc)h?|log|ln|exp|det")
_LINE = "\u2015"  # the library's mark for \overline and \underline, which no font stretches
_NOT_FACTORS = "mo", "mspace", "mtext"
_TIMES = '<mo lspace="0" rspace="0">\u2062</mo>'  # Unicode's invisible multiplication sign
_MANY_DOTS = {"\u20db": "˙˙˙", "\u20dc": "˙˙˙˙"}  # combining marks have no width, so they miss their letter

# Core has no `mathvariant` but "normal". Unicode has an alphabet for each of the others.
_ALPHABETS = {
    "bold": "BOLD",
    "italic": "ITALIC",
    "bold-italic": "BOLD ITALIC",
    "script": "SCRIPT",
    "fraktur": "FRAKTUR",
    "double-struck": "DOUBLE-STRUCK",
    "sans-serif": "SANS-SERIF",
    "sans-serif-italic": "SANS-SERIF ITALIC",
    "monospace": "MONOSPACE",
}


def _in_alphabet(character: str, variant: str) -> str:
    """The character in one of Unicode's mathematical alphabets, or unchanged if that alphabet lacks it."""
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    alphabet = _ALPHABETS[variant]
    # A few letters, such as ℝ and ℒ, were in Unicode before their alphabets, under shorter names.
    for name in (f"MATHEMATICAL {alphabet} {letter}", f"{alphabet.replace('FRAKTUR', 'BLACK-LETTER')} {letter}"):
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return character


def _text(element: Element) -> str:
    """An element's own text, as the characters that should be drawn."""
    text = unescape(element.text or "")
    if element.tag == "mo" and text.startswith("\\"):  # the bracket after \big is left as it was typed
        from latex2mathml.symbols_parser import convert_symbol

        return chr(int(code, 16)) if (code := convert_symbol(text)) else text
    return _MANY_DOTS.get(text, text)


def _check(element: Element, text: str) -> None:
    """Refuse an element that the page would draw wrongly or not at all."""
    if element.tag in ("mi", "mo") and re.match(r"\\[a-zA-Z]", text):
        raise ValueError(tr("{command} is not a command that is known", command=text[:40]))
    if (element.tag == "mi" and text == "&") or element.get("linebreak"):
        raise ValueError(tr(r"& and \\ work only in an environment, such as \begin{aligned} … \end{aligned}"))
    if len(element) != _CHILD_COUNTS.get(element.tag, len(element)):
        raise ValueError(tr("a fraction, root or script lacks a part"))
    unknown = {*element.attrib} - _ATTRIBUTES - _LENGTHS - _LEFT_TO_STYLES - _AS_CLASSES
    if unknown or element.tag not in {*_TAGS, "menclose"}:
        raise ValueError(tr("it has a colour, a rule or a style that the page does not draw"))


def _lengths(element: Element) -> dict[str, str]:
    """An element's attributes that are lengths, in units that CSS knows."""
    lengths = {}
    for name, given in element.items():
        if name in _LENGTHS:
            length = _NAMED_SPACES.get(given, given)
            if in_mu := re.fullmatch(r"(-?[\d.]+)mu", length):
                length = f"{float(in_mu[1]) / 18:.3f}em"
            if not re.fullmatch(r"0|[+-]?[\d.]+(em|ex|px|pt|pc|in|cm|mm)", length):
                raise ValueError(tr("it has a space or an overlap that the page does not draw"))
            lengths[name] = length
    return lengths


def _mark_table_lines(table: Element) -> None:
    """Give each cell the lines that run above it and to its right."""
    above, right = table.get("rowlines", "").split(), table.get("columnlines", "").split()
    for row_number, row in enumerate(table):
        for column_number, cell in enumerate(row):
            if above[row_number - 1 : row_number] not in ([], ["none"]):
                cell.set("rowlines", "line-above")
            if right[column_number : column_number + 1] == ["solid"]:
                cell.set("columnlines", "line-right")


def _classes(element: Element, text: str) -> list[str]:
    """The classes by which `formulas.css` draws what MathML Core cannot say of this element."""
    if element.tag == "menclose":
        return ["enclosed", *element.get("notation", "").split()]
    if element.tag == "mtd":
        side = element.get("columnalign")
        classes = f"align-{side}" if side else None, element.get("rowlines"), element.get("columnlines")
        return [name for name in classes if name]
    if element.tag == "mtable" and element.get("displaystyle") and element.find("mtr/mtd[@columnalign]") is not None:
        return ["aligned"]
    if element.tag == "mi" and _FUNCTION.fullmatch(text):
        return ["function"]
    if element.tag == "mo" and re.fullmatch("˙+|¨", text):
        return ["dots", "two"] if text == "¨" else ["dots"]
    return []


def _row(css_class: str, children: list[Element]) -> str:
    return f'<mrow class="{css_class}">{"".join(map(markup, children))}</mrow>'


def _is_factor(element: Element) -> bool:
    """Whether an element can be multiplied by what follows it. A function such as sin² is applied to that instead."""
    base = element[0] if element.tag in ("msub", "msup", "msubsup") and len(element) else element
    return base.tag not in _NOT_FACTORS and not _FUNCTION.fullmatch(base.text or "")


def _is_product(before: list[Element], following: Element) -> bool:
    """Whether an element of a row is a further factor, which a screen reader could take for an argument."""
    *earlier, last = before
    if following.tag in _NOT_FACTORS:
        return False
    if last.tag == "mspace" and last.get("width") == _NAMED_SPACES["thinmathspace"]:
        return bool(earlier) and _is_factor(earlier[-1])
    return last.tag == "mi" and last.text in ("f", "g", "h") and following.tag != "mrow"  # a row may be in brackets


def _in_turn(row: list[Element]) -> str:
    """The elements of a row. Its products are marked, or m g d would be read out as "m g of d"."""
    return "".join((_TIMES if k and _is_product(row[:k], one) else "") + markup(one) for k, one in enumerate(row))


def markup(element: Element) -> str:
    """An element and all within it as HTML. All text is escaped."""
    tag, text, children = element.tag, _text(element), list(element)
    _check(element, text)
    if tag in ("mover", "munder") and _text(children[1]) == _LINE:
        css_class, line = ("overlined", "¯") if tag == "mover" else ("underlined", "_")
        # The line is drawn as a border, of which a screen reader knows nothing.
        return f'<{tag}>{_row(css_class, children[:1])}<mo class="only-spoken">{line}</mo></{tag}>'
    if tag == "mspace" and element.get("width", "").startswith(("negative", "-")):
        return '<mspace class="negative-space"></mspace>'
    if tag == "mpadded" and element.get("width", "").startswith("+"):  # the label of an arrow
        return _row("padded", children)
    if tag == "mtable":
        _mark_table_lines(element)

    attributes = {name: value for name, value in element.items() if name in _ATTRIBUTES} | _lengths(element)
    if variant := element.get("mathvariant"):
        attributes["mathvariant"] = "normal"
        text = "".join(_in_alphabet(character, variant) for character in text) if variant in _ALPHABETS else text
    if tag == "mover" and children[1].tag == "mo":
        attributes["accent"] = "true"  # or a dot would float high above its letter
    if classes := _classes(element, text):
        attributes["class"] = " ".join(classes)
    if tag == "menclose" or (tag in _TOKENS and children):
        tag = "mrow"
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    inner = _in_turn(children) if tag == "mrow" else "".join(map(markup, children))
    return f"<{tag}{written}>{escape(text)}{inner}</{tag}>"
