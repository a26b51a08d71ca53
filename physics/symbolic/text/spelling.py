"""Converts between the spellings of a name.

A user may type `theta1_dot`, `θ̇₁` or `θ1'`. The first is the canonical spelling, by which the code and the columns know
the name. The page shows the second, and formulas have it in TeX.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable

from ...model.names import nearest, shown
from ...translation import from_file, tr

_GREEK_LETTERS = "αβγδεζηθικλμνξπρστυφχψω"
_LETTER_NAMES = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda") for letter in _GREEK_LETTERS
}
GREEK = {name: letter for letter, name in _LETTER_NAMES.items()}
GREEK |= {name.capitalize(): letter.upper() for letter, name in _LETTER_NAMES.items() if letter.upper() in "ΓΔΘΛΞΠΣΦΨΩ"}
DOT, DOUBLE_DOT, PRIMES = "\u0307", "\u0308", "'′’″"
_RATE_SUFFIXES = "", "_dot", "_ddot"
MAX_NAME = 40  # characters
MAX_TEX_LENGTH = 1000  # characters in one formula that the page will typeset

_GREEK_TO_NAMES = str.maketrans({letter: name for name, letter in GREEK.items()})
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# A name that can be set as one letter with a subscript, such as theta1 or m_bob.
_SYMBOL = re.compile(rf"(?P<letter>{'|'.join(GREEK)}|[a-zA-Z])(?:_?(?P<digits>\d+)|_(?P<word>\w+))?")


def split_rate(name: str) -> tuple[str, int]:
    """The name without its dots, and the order of its time derivative: `x_ddot` gives `x` and 2."""
    order = 0
    while found := re.fullmatch(r"(.+)_(d{1,2})ot", name):
        name, order = found[1], order + len(found[2])
    return name, order


def rate_of(name: str, order: int = 1) -> str:
    """The name of a time derivative of this name."""
    stem, dots = split_rate(name)
    dots += order
    return stem + (_RATE_SUFFIXES[dots] if dots < len(_RATE_SUFFIXES) else "_dot" * dots)


def canonical(typed: str) -> str:
    """The spelling in plain letters, with `_dot` for each dot or prime. Columns are named in this way."""
    text = unicodedata.normalize("NFKD", typed.strip())
    stem = text.rstrip(PRIMES)
    order = len(text) - len(stem) + stem.count(DOT)
    if re.fullmatch(rf"\w{DOUBLE_DOT}(\d*|_\w+)", stem):  # in a longer word it is an umlaut
        stem, order = stem.replace(DOUBLE_DOT, ""), order + 2
    return rate_of(unicodedata.normalize("NFC", stem.replace(DOT, "")).translate(_GREEK_TO_NAMES), order)


def new_name(typed: str) -> str:
    """The canonical name that a key in the user's file declares. A key that cannot be a name is refused."""
    name = canonical(typed[:200])
    if not re.fullmatch(r"[^\W\d_]\w*", name) or len(name) > MAX_NAME:
        raise ValueError(
            tr(
                "{value} cannot be a name; start with a letter, and use up to {limit} letters, digits and underscores",
                value=shown(typed),
                limit=MAX_NAME,
            )
        )
    if name == "t":
        raise ValueError(tr("the name t is taken, by the time; choose another"))
    if name == "pi":
        raise ValueError(tr("the name pi is taken, by π; choose another"))
    return name


def symbol(name: str) -> str:
    """The name as a symbol in plain text, such as θ̇₁, or "" if it cannot be written as one."""
    stem, order = split_rate(name)
    found = _SYMBOL.fullmatch(stem)
    if not found or found["word"] or order > 2:
        return ""
    dots = ("", DOT, DOUBLE_DOT)[order]
    return GREEK.get(found["letter"], found["letter"]) + dots + (found["digits"] or "").translate(_SUBSCRIPTS)


def has_subscript_word(name: str) -> bool:
    """Whether the name is a letter with a subscript that plain text cannot show, as mu_k and a_box are."""
    return bool((found := _SYMBOL.fullmatch(name)) and found["word"] and not split_rate(name)[1])


def pretty(name: str) -> str:
    """The name as the page shows it: as a symbol if it has one."""
    return symbol(name) or name


def point_name(name: str) -> str:
    """A point's or a body's name in a label. The words that the course uses, such as "bob", have translations."""
    word = name.rstrip("0123456789_")
    return symbol(name) or from_file(word) + name[len(word) :]


def _tex_word(text: str) -> str:
    letters = GREEK.get(text, text)
    return letters if len(letters) == 1 else r"\text{" + text.replace("_", " ") + "}"


def tex_with_subscript(name: str, index: str) -> str:
    """The name in TeX, with this TeX added to its subscript."""
    stem, order = split_rate(canonical(name))
    if found := _SYMBOL.fullmatch(stem):
        letter = GREEK.get(found["letter"], found["letter"])
        word = found["word"]
        subscript = (symbol(word) or _tex_word(word)) if word else found["digits"]
    elif component := re.fullmatch(r"(?P<point>\w\w+)_(?P<axis>[xyz])", stem):  # bob_x is set as x with a subscript
        letter, subscript = component["axis"], _tex_word(component["point"])
    else:
        letter, subscript = _tex_word(stem), ""
    if order:
        letter = rf"\dot{{{letter}}}" if order == 1 else rf"\ddot{{{letter}}}"
    subscript = r"\, ".join(filter(None, [subscript, index]))
    return f"{letter}_{{{subscript}}}" if subscript else letter


def tex(name: str) -> str:
    """The name in TeX."""
    return tex_with_subscript(name, "")


def _split_into_known(name: str, known: Collection[str]) -> list[str]:
    """The fewest known names that spell this one when they are run together, or none if no names do."""
    best: dict[int, list[str]] = {0: []}  # the best way to spell the first so many characters
    for end in range(1, len(name) + 1):
        ways = [[*best[start], name[start:end]] for start in best if name[start:end] in known]
        if ways:
            best[end] = min(ways, key=len)
    return best.get(len(name), [])


def suggestion(name: str, names: Iterable[str], functions: Collection[str]) -> str:
    """What the user may have meant by an unknown name, or "" if nothing is like it."""
    known = [*names, *functions]
    # These turn m_1 into m1, thetadot1 into theta1_dot, and dx into x_dot.
    likely_slips = [name.replace("_", ""), re.sub(r"_?dot(\d*)$", r"\1_dot", name), re.sub(r"^d(.+)", r"\1_dot", name)]
    for option in known:
        if option in likely_slips or option.lower() == name.lower():
            return option
    pieces = _split_into_known(name[: 2 * MAX_NAME], set(known))
    if not pieces:
        return nearest(name, known, cutoff=0.6)
    # Whatever follows a function goes in brackets, so that mgcosx becomes m g cos(x).
    return re.sub(rf"\b({'|'.join(functions)}) (.+)", r"\1(\2)", " ".join(pieces))
