"""Searches the text of a [system] table, for what must be known or refused before any expression can be parsed."""

import re
from collections.abc import Collection, Iterable, Mapping

from ...model.doubts import doubt
from ...model.names import under
from ...model.units import is_everyday
from ...symbolic.entries import Entry, strings_in
from ...symbolic.text.grammar import TRIGONOMETRIC
from ...symbolic.text.spelling import DOT, DOUBLE_DOT, canonical
from ...translation import tr
from .declared_values import DeclaredValue
from .indexing import Indexing
from .masses import Body

_LONGEST_SEARCHED = 5000  # characters; a longer text is refused when it is parsed
_WORD = re.compile(rf"[^\W\d](?:[^\W⁰¹²³⁴-⁹]|[{DOT}{DOUBLE_DOT}])*")
_NUMBER_WITH_UNIT = re.compile(r"\s*[-+−]?[\d.]+\s*[^\s]*\s*$")
_NUMBER_THEN_WORD = re.compile(r"[-+\d\s./*]+(?P<word>\w+)\s*")
_TRIGONOMETRIC_CALL = re.compile(
    rf"\b(?:{'|'.join(TRIGONOMETRIC)})(?:\^?\d|[²³])?(?:\s*\((?P<in_brackets>[^()]*)\)|\s+(?P<bare>\w+))"
)


def words_in(values: Iterable[object]) -> set[str]:
    """The canonical spelling of every word in the strings of a table or a list."""
    return {canonical(word) for text in strings_in(values) for word in _WORD.findall(text[:_LONGEST_SEARCHED])}


def is_formula(value: object) -> bool:
    return isinstance(value, str) and not _NUMBER_WITH_UNIT.match(value)


def refuse_constants_as_units(constants: dict[str, Entry], starts: list[Entry]) -> None:
    """Refuse a value such as "2 M", where M is a constant. Almost any letter is some unit: M is moles per litre."""
    for entry in (*constants.values(), *starts):
        typed = under(entry.value, "value") if isinstance(entry.value, dict) else entry.value
        found = _NUMBER_THEN_WORD.fullmatch(typed[:200]) if isinstance(typed, str) else None
        if found and canonical(found["word"]) in constants and not is_everyday(found["word"]):
            with entry.place():
                raise ValueError(
                    tr(
                        "a value cannot use the constant {name}; give a number and a unit, or write the formula under "
                        "[system.define]",
                        name=found["word"],
                    )
                )


def names_used_as_angles(table: Mapping[str, object], bodies: Iterable[Body], indexing: Indexing) -> set[str]:
    """The names that turn a body, or stand inside a trigonometric function. A family is given by its bare name.

    They may stand alone, in a sum, or with a whole number as a factor.
    """
    bare = indexing.without_subscripts
    arguments = [bare(str(turn.angle.value)[:_LONGEST_SEARCHED]) for body in bodies for turn in body.turns]
    for text in strings_in(table):
        calls = _TRIGONOMETRIC_CALL.finditer(bare(text[:_LONGEST_SEARCHED]))
        arguments += [call["in_brackets"] or call["bare"] or "" for call in calls]
    return {canonical(term.strip("0123456789 *")) for text in arguments for term in re.split("[-+−]", text)}


def warn_of_unused_constants(
    constants: Mapping[str, DeclaredValue], formulas: Collection[object], indexing: Indexing
) -> None:
    """`formulas` has every text or table in which a constant could be used."""
    used = words_in([*dict.fromkeys(strings_in(formulas))]) | indexing.sizes.keys()
    families = {name: indexing.without_subscripts(str(one.entry.keys[1])) for name, one in constants.items()}
    unused = [name for name, family in families.items() if not {name, canonical(family)} & used]
    if len(unused) == 1:
        doubt(tr("no expression uses {name}, so it has no effect", name=unused[0]))
    elif unused:
        doubt(tr("no expression uses {names}, so they have no effect", names=", ".join(unused[:8])))
