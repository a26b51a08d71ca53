"""One name has several spellings: `theta1_dot` and `θ̇₁` as typed, the second on the page, and a third in TeX."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from ...model.names import nearest, shown

_LETTERS = "αβγδεζηθικλμνξπρστυφχψω"
_NAMES = {letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda") for letter in _LETTERS}
GREEK = {name: letter for letter, name in _NAMES.items()}
GREEK |= {name.capitalize(): letter.upper() for letter, name in _NAMES.items() if letter.upper() in "ΓΔΘΛΞΠΣΦΨΩ"}
DOT, DOUBLE_DOT, PRIMES = "\u0307", "\u0308", "'′’″"
RATES = "", "_dot", "_ddot"
MAX_NAME = 40

_SPELT = str.maketrans({letter: name for name, letter in GREEK.items()})
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SYMBOL = re.compile(rf"(?P<letter>{'|'.join(GREEK)}|[a-zA-Z])(?:_?(?P<digits>\d+)|_(?P<word>\w+))?")


def split_rate(name: str) -> tuple[str, int]:
    """The name without its `_dot`s, and how many there were."""
    order = 0
    while found := re.fullmatch(r"(.+)_(d{1,2})ot", name):
        name, order = found[1], order + len(found[2])
    return name, order


def rate_of(name: str, order: int = 1) -> str:
    stem, dots = split_rate(name)
    dots += order
    return stem + (RATES[dots] if dots < len(RATES) else "_dot" * dots)


def canonical(typed: str) -> str:
    """In plain letters, as columns are named."""
    text = unicodedata.normalize("NFKD", typed.strip())
    stem = text.rstrip(PRIMES)
    order = len(text) - len(stem) + stem.count(DOT)
    if re.fullmatch(rf"\w{DOUBLE_DOT}(\d*|_\w+)", stem):  # in a longer word it is an umlaut
        stem, order = stem.replace(DOUBLE_DOT, ""), order + 2
    return rate_of(unicodedata.normalize("NFC", stem.replace(DOT, "")).translate(_SPELT), order)


def new_name(typed: str) -> str:
    """The name that a key declares."""
    name = canonical(typed[:200])
    if not re.fullmatch(r"[^\W\d_]\w*", name) or len(name) > MAX_NAME:
        raise ValueError(
            f"{shown(typed)} cannot be a name; start with a letter, and use up to {MAX_NAME} letters, digits and "
            "underscores"
        )
    if name in ("t", "pi"):
        raise ValueError(f"the name {name} is taken, by {'the time' if name == 't' else 'π'}; choose another")
    return name


def symbol(name: str) -> str:
    """As on a blackboard, if that can be done in plain text, or else nothing."""
    stem, order = split_rate(name)
    found = _SYMBOL.fullmatch(stem)
    if not found or found["word"] or order > 2:
        return ""
    dots = ("", DOT, DOUBLE_DOT)[order]
    return GREEK.get(found["letter"], found["letter"]) + dots + (found["digits"] or "").translate(_SUBSCRIPTS)


def pretty(name: str) -> str:
    return symbol(name) or name


def _word(text: str) -> str:
    letters = GREEK.get(text, text)
    return letters if len(letters) == 1 else r"\text{" + text.replace("_", " ") + "}"


def tex(name: str) -> str:
    stem, order = split_rate(name)
    found, part = _SYMBOL.fullmatch(stem), re.fullmatch(r"(\w\w+)_([xyz])", stem)
    if found:
        letter = GREEK.get(found["letter"], found["letter"])
        below = found["digits"] or (found["word"] and (symbol(found["word"]) or _word(found["word"])))
    else:
        letter, below = (part[2], _word(part[1])) if part else (_word(stem), "")
    dotted = rf"\{'d' * min(order, 2)}ot{{{letter}}}" if order else letter
    return f"{dotted}_{{{below}}}" if below else dotted


def _pieces(name: str, known: Collection[str]) -> list[str]:
    """The fewest known names that spell it when run together."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(name) + 1):
        ways = [[*best[start], name[start:end]] for start in best if name[start:end] in known]
        if ways:
            best[end] = min(ways, key=len)
    return best.get(len(name), [])


def suggestion(name: str, names: Iterable[str], functions: Collection[str]) -> str:
    """What an unknown name may have been meant for, if anything."""
    known = [*names, *functions]
    slips = [name.replace("_", ""), re.sub(r"_?dot(\d*)$", r"\1_dot", name), re.sub(r"^d(.+)", r"\1_dot", name)]
    for option in known:
        if option in slips or option.lower() == name.lower():
            return option
    pieces = _pieces(name[: 2 * MAX_NAME], set(known))
    if not pieces:
        return nearest(name, known, cutoff=0.6)
    return re.sub(rf"\b({'|'.join(functions)}) (.+)", r"\1(\2)", " ".join(pieces))
