"""Puts words into a formula, so that a translator sees a plain phrase and no TeX."""

import re
from collections.abc import Mapping
from functools import partial

from ..translation import derived

_MARKUP = re.compile(r"[\\{}$&#%^_~]")


def tex_words(phrase: str, **symbols: str) -> str:
    r"""TeX for a translatable phrase. Each of its fields is filled with the TeX of that name.

    >>> print(tex_words("at a minimum of {energy}", energy="E(θ)"))
    \text{at a minimum of } E(θ)
    """
    return derived(partial(_as_tex, symbols), phrase)


def _as_tex(symbols: Mapping[str, str], phrase: str) -> str:
    pieces = re.split(r"\{(\w+)\}", phrase)
    pieces[::2] = [rf"\text{{{_MARKUP.sub('', words)}}}" if words else "" for words in pieces[::2]]
    pieces[1::2] = [symbols.get(name, "") for name in pieces[1::2]]
    return " ".join(filter(None, pieces))
