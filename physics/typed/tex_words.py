"""Makes the words inside a formula translatable.

A formula is put together from many pieces of TeX, some of them by SymPy, so its words are translated last. Until then
they stand in \\textrm, which tells them from the user's own names in \\text.
"""

import re
from functools import partial

from ..translation import derived, tr_context

_MARKED = re.compile(r"\\textrm\{( ?)([^{}]+?)( ?)\}")
_SPECIAL = re.compile(r"[\\{}$&#%^_~]")  # A translation is only text, so these are left out of it.
_WORDS = (
    tr_context("in a formula", "and"),
    tr_context("in a formula", "or"),
    # Translators: This stands before an event's condition, such as z < 0.
    tr_context("in a formula", "when"),
    # Translators: This stands before the period of an event.
    tr_context("in a formula", "every"),
    tr_context("in a formula", "the motion ends"),
    # Translators: This is said of an event that has no other effect.
    tr_context("in a formula", "it is counted"),
    # Translators: This stands before a range, such as i = 1, …, N.
    tr_context("in a formula", "for"),
    tr_context("in a formula", "for every"),
    # Translators: This follows "for every i", and the exceptions come next.
    tr_context("in a formula", "but these:"),
    # Translators: This stands before some values, such as e = 0.8.
    tr_context("in a formula", "with"),
    tr_context("in a formula", "with multiplier"),
    # Translators: This stands before a body's name. The attitude is its orientation.
    tr_context("in a formula", "attitude of"),
    tr_context("in a formula", "along its own axes"),
    tr_context("in a formula", "(the torque), along its own axes"),
    tr_context("in a formula", "(the torque), along the room’s axes"),
    tr_context("in a formula", "(too long to write out)"),
    # Translators: This is the symbol for the distance between two surfaces.
    tr_context("in a formula", "gap"),
    # Translators: This is the symbol for the velocity at which two surfaces slide.
    tr_context("in a formula", "slip"),
    # Translators: This is the symbol for a small rotation of a body.
    tr_context("in a formula", "turn"),
    # Translators: This superscript marks a force that the file gives.
    tr_context("in a formula", "given"),
    # Translators: This and the next are subscripts of a power P.
    tr_context("in a formula", "constraints"),
    tr_context("in a formula", "contacts"),
    tr_context("in a formula", "jumps at events"),
    tr_context("in a formula", "energy lost"),
    tr_context("in a formula", "work"),
)
_BY_ENGLISH = {words: words for words in _WORDS}


def as_tex_text(words: str) -> str:
    """Translatable words as a piece of TeX."""
    return derived(_as_tex_text, words)


def _as_tex_text(words: str) -> str:
    return rf"\text{{{_SPECIAL.sub('', words)}}}"


def with_words(tex: str) -> str:
    """Some TeX whose marked words follow the language."""
    marked = [before + _BY_ENGLISH[words] + after for before, words, after in _MARKED.findall(tex)]
    return derived(partial(_with_words, tex), *marked) if marked else tex


def _with_words(tex: str, *words: str) -> str:
    each = iter(words)
    return _MARKED.sub(lambda _: _as_tex_text(next(each)), tex)
