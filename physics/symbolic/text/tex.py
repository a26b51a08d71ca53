"""An expression in TeX, just as it was typed."""

from fractions import Fraction

from . import spelling
from .grammar import Node

_NAMED = {"sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh", "exp", "min", "max"}
_RENAMED = {
    "ellipk": "K",
    "log": r"\ln",
    "log10": r"\log_{10}",
    "asin": r"\arcsin",
    "acos": r"\arccos",
    "atan": r"\arctan",
}


def _number(value: float) -> str:
    digits, _, power = f"{value:.12g}".partition("e")
    fraction = Fraction(value).limit_denominator(10)
    if fraction == value == 0.5 or (len(digits) > 12 and float(fraction) == value):
        return rf"\frac{{{fraction.numerator}}}{{{fraction.denominator}}}"
    return rf"{digits} \times 10^{{{int(power)}}}" if power else digits


def _bare(node: Node) -> str:
    """Without outer brackets, where a bar or a raised place does their work."""
    return _bare(node.parts[0]) if node.kind == "brackets" else tex(node)


def _starts_with_number(node: Node) -> bool:
    return node.kind == "number" or (node.kind == "power" and _starts_with_number(node.parts[0]))


def _factors(nodes: list[Node]) -> str:
    texts = [
        rf"\left({tex(node)}\right)" if node.kind == "negative" and k else tex(node) for k, node in enumerate(nodes)
    ]
    # Without a dot, 2 × ½ would read as two and a half.
    needs_dot = [k > 0 and _starts_with_number(node) for k, node in enumerate(nodes)]
    return r" \, ".join(rf"\cdot {text}" if dot else text for dot, text in zip(needs_dot, texts, strict=True))


def _product(node: Node) -> str:
    """All that comes before a divisor stands over it."""
    done: list[str] = []
    above: list[Node] = []
    for part in node.parts:
        if part.kind == "divisor":
            top = _bare(above[0]) if len(above) == 1 else _factors(above) or "1"
            done, above = [*done, rf"\frac{{{top}}}{{{_bare(part.parts[0])}}}"], []
        else:
            above.append(part)
    return r" \, ".join(filter(None, [*done, _factors(above)]))


def _call(node: Node, power: str = "") -> str:
    inside = ", ".join(map(_bare, node.parts))
    if node.name == "sqrt":
        return rf"\sqrt{{{inside}}}{power}"
    if node.name == "abs":
        return rf"\left|{inside}\right|{power}"
    name = "\\" + node.name if node.name in _NAMED else _RENAMED.get(node.name, rf"\text{{{node.name}}}")
    return rf"{name}{power} \left({inside}\right)"


def tex(node: Node) -> str:
    match node.kind, node.parts:
        case "number", _:
            return _number(node.number)
        case "name", _:
            return spelling.tex(node.name)
        case "call", _:
            return _call(node)
        case "sum", terms:
            return " + ".join(map(tex, terms)).replace("+ -", "- ")
        case "negative", (inner,):
            return f"-{tex(inner)}"
        case "product", _:
            return _product(node)
        case "power", (base, exponent):
            raised = f"^{{{_bare(exponent)}}}"
            if base.kind == "call" and exponent.kind == "number" and exponent.number > 0:
                return _call(base, raised)
            return f"{{{tex(base)}}}{raised}"
    return rf"\left({tex(node.parts[0])}\right)"
