"""The words and units that headers use, in the languages of the commonest instruments."""

import re

_PER_SECOND = r"(?:[/_](?:s|sec)(?:\^?2|²|/s)?|[ .·]?s(?:⁻[¹²]|\^?-[12]))?"
# Only these count as units where nothing else marks them as one, as in "angle_deg" or in a cell's "12 cm".
COMMON_UNIT = (
    rf"(?:[mck]?m|rad|deg|°|º|rev){_PER_SECOND}|[mµμun]?s|m?sec|(?:milli|micro|nano)?seconds|millis|micros|min|h"
    r"|(?:centi|milli)?met(?:er|re)s|degrees|radians|Grad|rpm|dps|k?Hz|km/h|N|k?g|m?V|J|%"
)
# What instruments write for some units, which Pint would not know or would take for another.
UNIT_SPELLINGS = {
    **dict.fromkeys(("sec", "secs", "sek", "sekunden", "seg", "с", "秒"), "s"),
    **dict.fromkeys(("ms", "millis", "msec", "мс"), "ms"),
    **dict.fromkeys(("us", "micros", "usec"), "µs"),
    **dict.fromkeys(("°", "º", "˚", "grad", "graden", "grados", "degrés", "degs"), "deg"),
    **dict.fromkeys(("dps", "°/s", "º/s", "grad/s"), "deg/s"),
    "м": "m",
    "см": "cm",
    "рад": "rad",
}

_TIME = "time|zeit|temps|tiempo|tempo|tijd|tid|czas|čas|aika|idő|zaman|время|χρόνος|时间|時間|시간"
_TIME_UNIT = "(?:milli|micro|nano)?seconds|secs?|millis|micros|ms"
TIME_NAME = re.compile(rf"(?:t|{_TIME}|{_TIME_UNIT})(?:[ _.]?\d+)?", re.IGNORECASE)  # the whole of a name
TIME_WORD = re.compile(rf"(?<![^\W_])(?:{_TIME}|timestamp|datetime|elapsed|uhrzeit|clock)(?![^\W\d_])", re.IGNORECASE)
COUNTER_NAME = re.compile(
    r"(?:frames?|bild|image|step|samples?|index|slice)(?:[ _]?(?:number|num|no|nr|index|id|#)\.?)?|n|i|#|no\.?|nr\.?",
    re.IGNORECASE,
)
_RUN = r"run|trial|data ?set|series|versuch|messung|durchlauf|lauf|datensatz|essai|série|serie|ensayo|meting"
RUN_NAME = re.compile(rf"(?:{_RUN}|track|particle)(?:[ _]?(?:number|no|nr|id|#)\.?)?", re.IGNORECASE)
RUN_TITLE = re.compile(rf"\b(?:{_RUN}) ?(?:#|no\.?|nr\.?|n°)? ?\d+", re.IGNORECASE)
MASS_NAME = re.compile(r"^m(?![^\W\d_])|mass|masa|weight|gewicht|poids|peso|load|^force|kraft", re.IGNORECASE)
ACCELERATION_NAME = re.compile(r"^a_?[xyzt]?$|acc|acel|beschl|^g_?f", re.IGNORECASE)
ANGLE_NAME = re.compile(r"angle|theta|phi|psi|winkel|hoek|[aá]ngulo|[θφψ]|pitch|roll|yaw", re.IGNORECASE)


def names_time(name: str) -> bool:
    """Whether a column's name, without its unit, is that of a time."""
    return bool(TIME_NAME.fullmatch(name) or TIME_WORD.search(name))
