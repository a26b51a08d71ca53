"""Respells a formula as TeX that latex2mathml reads correctly."""

import re

from physics.model.plain_tex import plain_tex
from physics.translation import tr

_WORDS = re.compile(r"(\\(?:text(?:bf|it|rm|sf|tt|up|md|normal)?|emph|[fhm]box)\s*\{[^}]*\})")
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{([^}]*)\}")
_BRACKETS = {
    "pmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "Bmatrix": (r"\{", r"\}"),
    "vmatrix": ("|", "|"),
    "Vmatrix": (r"\|", r"\|"),
}
# For each environment that can be set, the one of the library's that sets it. Lines are never numbered.
_ENVIRONMENTS = {"array": "array", "smallmatrix": "smallmatrix", "cases": "cases", "dcases": "cases"}
_ENVIRONMENTS |= dict.fromkeys(("matrix", *_BRACKETS), "matrix")
_ENVIRONMENTS |= dict.fromkeys(("aligned", "align", "align*", "split"), "align*")
_ENVIRONMENTS |= dict.fromkeys(("gathered", "gather", "gather*", "equation", "equation*"), "displaylines")
_REWRITES = {
    r"(?<!\\)%": r"\\%",  # it would start a comment, and hide the rest
    r"\\\\\[[\d.]+\s*[a-z]{2}\]": r"\\\\",  # the page spaces the rows itself
    r"&\s*(?=\\end)": "&{}",  # a last row that ends in an empty cell would be dropped
    r"\\not\s*=": r"\\neq ",  # the stroke would miss the sign
    r"\\mathrm\{": r"\\mathrm {",  # a single letter would stay italic
}


def _environment(found: re.Match[str]) -> str:
    """Replace a \\begin or an \\end by one that the library sets correctly."""
    end, name = found.groups()
    if name not in _ENVIRONMENTS:
        # Translators: The words aligned, gathered and cases are TeX's names, and stay as they are.
        message = tr("{name} is not an environment that is known; use aligned, gathered, cases or a matrix")
        raise ValueError(message.format(name=name[:40]))
    command = rf"\{end}{{{_ENVIRONMENTS[name]}}}"
    if end == "begin" and name != "array":
        command += "{}"  # or a first cell such as [a, b] would be read as the columns' alignment
    if name not in _BRACKETS:
        return command
    # The library's own brackets would take their height from the whole formula, or not stretch at all.
    left, right = _BRACKETS[name]
    return rf"\left{left}{command}" if end == "begin" else rf"{command}\right{right}"


def _mathematics(piece: str) -> str:
    """Respell a piece of a formula that has no words in it."""
    piece = plain_tex(piece)
    for pattern, replacement in _REWRITES.items():
        piece = re.sub(pattern, replacement, piece)
    return _ENVIRONMENT.sub(_environment, piece)


def _words(piece: str) -> str:
    """A command such as \\text with its words, which the library copies as they stand."""
    piece = re.sub(r"\\([%&#_$ ])", r"\1", piece).replace(r"\,", "\u2009")
    if command := re.search(r"\\[a-zA-Z]+", piece[1:]):
        raise ValueError(tr("{command} is among words; move it outside their braces", command=command[0][:40]))
    return piece


def for_converter(formula: str) -> str:
    """The formula as latex2mathml needs it, or a ValueError if the library would set it wrongly."""
    pieces = _WORDS.split(formula)  # mathematics and words in turn
    return "".join(_words(piece) if index % 2 else _mathematics(piece) for index, piece in enumerate(pieces))
