"""Typesets an expression's tree in TeX, in the order and with the brackets that the user typed."""

from fractions import Fraction

from . import spelling
from .grammar import SUBSCRIPT, Node

_KNOWN_TO_TEX = "sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "exp", "min", "max"
_FUNCTION_NAMES = {
    **{name: "\\" + name for name in _KNOWN_TO_TEX},
    "ellipk": "K",
    "log": r"\ln",
    "log10": r"\log_{10}",
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
}


def _number(value: float) -> str:
    """A half is set as a fraction, and so is a number such as ⅓, whose decimals never end."""
    digits, _, power = f"{value:.12g}".partition("e")
    fraction = Fraction(value).limit_denominator(10)
    if value == 0.5 or (len(digits) > 12 and float(fraction) == value):
        return rf"\frac{{{fraction.numerator}}}{{{fraction.denominator}}}"
    return rf"{digits} \times 10^{{{int(power)}}}" if power else digits


def _without_brackets(node: Node) -> str:
    """The node without its outer brackets, for a place such as a numerator or an exponent that needs none."""
    return _without_brackets(node.children[0]) if node.kind == "brackets" else tex(node)


def _starts_with_number(node: Node) -> bool:
    return node.kind == "number" or (node.kind == "power" and _starts_with_number(node.children[0]))


def _side_by_side(factors: list[Node]) -> str:
    """A product that has no divisor."""
    texts: list[str] = []
    for factor in factors:
        if (texts and factor.kind == "negative") or (factor.kind == "series" and factor is not factors[-1]):
            texts.append(rf"\left({tex(factor)}\right)")
        elif texts and _starts_with_number(factor):  # without a dot, 2 × ½ would read as two and a half
            texts.append(rf"\cdot {tex(factor)}")
        else:
            texts.append(tex(factor))
    return r" \, ".join(texts)


def _product(node: Node) -> str:
    """Each divisor makes a fraction, whose numerator is all the factors since the previous divisor."""
    texts: list[str] = []
    factors: list[Node] = []
    for child in node.children:
        if child.kind == "divisor":
            numerator = _without_brackets(factors[0]) if len(factors) == 1 else _side_by_side(factors)
            texts.append(rf"\frac{{{numerator or 1}}}{{{_without_brackets(child.children[0])}}}")
            factors = []
        else:
            factors.append(child)
    if factors:
        texts.append(_side_by_side(factors))
    return r" \, ".join(texts)


def _call(node: Node, superscript: str = "") -> str:
    """A function with its arguments. A power goes on the function's name, as in sin² θ."""
    arguments = ", ".join(map(_without_brackets, node.children))
    if node.name == "sqrt":
        return rf"\sqrt{{{arguments}}}{superscript}"
    if node.name == "abs":
        return rf"\left|{arguments}\right|{superscript}"
    name = _FUNCTION_NAMES.get(node.name, rf"\text{{{node.name}}}")
    return rf"{name}{superscript} \left({arguments}\right)"


def _indexed(node: Node) -> str:
    return spelling.tex_with_subscript(node.name.replace(SUBSCRIPT, ""), ", ".join(map(tex, node.children)))


def tex(node: Node) -> str:
    """The TeX for an expression, or for any part of one."""
    match node.kind, node.children:
        case "number", _:
            return _number(node.number)
        case "name", _:
            return spelling.tex(node.name)
        case "indexed", _:
            return _indexed(node)
        case "series", (summand,):
            text = rf"\left({tex(summand)}\right)" if summand.kind in ("sum", "negative") else tex(summand)
            return rf"\sum_{{{spelling.tex(node.name)}}} {text}"
        case "call", _:
            return _call(node)
        case "sum", terms:
            return " + ".join(map(tex, terms)).replace("+ -", "- ")
        case "negative", (inner,):
            return f"-{tex(inner)}"
        case "product", _:
            return _product(node)
        case "power", (base, exponent):
            superscript = f"^{{{_without_brackets(exponent)}}}"
            if base.kind == "call" and exponent.kind == "number" and exponent.number > 0:
                return _call(base, superscript)
            return f"{{{tex(base)}}}{superscript}"
    return rf"\left({tex(node.children[0])}\right)"
