"""The sentences in which a fit's remarks are made. A file keeps only the English, from which they can be made again."""

import re

from ..model.names import listed
from ..translation import numeral, tr

# The fields {columns} and {names} are lists, {column} and {name} are a user's own words, and the rest are numerals.
NOT_CONVERGED = tr("The fit was still improving when it stopped. Fit again from these values.")
# Translators: {names} is one symbol or a list of them.
IDLE = tr("The data cannot determine {names}, on which nothing that was measured depends.")
ENTANGLED = tr(
    "The data cannot determine {names} separately, since only a combination of them affects what was measured. Fix "
    "one of them at a value that you know."
)
VAGUE = tr("The data say too little about {names} to give a number. Record for longer, or fix more.")
AT_LIMIT = tr("{name} has stopped at its limit of {limit}, so the data only bound it.")
NOT_FOLLOWED = tr("The model does not follow {column}. Check its match, or leave it out.")
ROUGHLY_FOLLOWED = tr(
    "The model follows {column} only roughly, and misses it by {percent}% of its spread, so do not rely on these "
    "values. Try another model, or another stretch."
)
MAY_BE_STRAY = tr("The value of {column} at {t} s is far from the model, and may be a stray one.")
PATTERNED = tr(
    "The residuals of {columns} show a pattern, so the model lacks something or the instrument drifts. The "
    "uncertainties allow for that correlation, but not for a systematic error."
)
ONE_STRAY = tr("A stray value of {column} at {t} s was left out.")
STRAYS = tr("{count} stray values of {column} were left out. The first is at {t} s.")
IN_PIECES = tr(
    "The model’s motion is chaotic, or at least very sensitive, so it was fitted in {count} pieces. They share the "
    "constants, but each has its own start. One unbroken run soon leaves the data."
)
_ALL = (
    *(NOT_CONVERGED, IDLE, ENTANGLED, VAGUE, AT_LIMIT, NOT_FOLLOWED, ROUGHLY_FOLLOWED, MAY_BE_STRAY, PATTERNED),
    *(ONE_STRAY, STRAYS, IN_PIECES),
)
_LONGEST = 1000  # characters; no remark of ours is longer, and a longer text would be slow to match
_ITEM = re.compile(r"""'[^']*'|"[^"]*"|[^\s,]+""")  # a column's name in quotes, or a symbol


def recognised(english: str) -> str:
    """A saved remark as a translatable text. One that is none of these sentences stays as it is."""
    for sentence in _ALL if len(english) <= _LONGEST else ():
        if found := re.fullmatch(re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(sentence)), english):
            remark = sentence.format(**{field: _filling(field, text) for field, text in found.groupdict().items()})
            return remark if remark == english else english
    return english


def _filling(field: str, text: str) -> object:
    if field in ("names", "columns"):
        items = _ITEM.findall(text) or [text]
        return listed([*items[:-2], items[-1]])  # The last but one is the word "and".
    return text if field in ("name", "column") else numeral(text)
