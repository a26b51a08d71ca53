"""Reads the plain values in a scenario's [data] table. A value of the wrong type is refused, with its place."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from physics.model.mistakes import Mistake
from physics.model.names import choose, keyed, shown
from physics.reading.data_table import Block
from physics.translation import tr

Table = Mapping[str, Any]


def table(given: object, valid: Sequence[str], required: Iterable[str] = ()) -> dict[str, Any]:
    """A table with its keys spelt as in `valid`."""
    found = keyed(given, tr("data key"), lambda key: choose(tr("data key"), key, valid))
    for key in required:
        if key not in found:
            raise ValueError(tr("the key {key} is missing from the data; add it", key=repr(key)))
    return found


def text(table: Table, key: str) -> str:
    """A text, exactly as it is written. One that is left out is empty."""
    value = table.get(key, "")
    if not isinstance(value, str | int | float):
        raise Mistake(tr("{key} must be text in quotes", key=key), keys=(key,))
    return str(value)


def items(table: Table, key: str) -> list[Any]:
    """A list. One that is left out is empty, and a single item needs no brackets."""
    value = table.get(key, [])
    return value if isinstance(value, list) else [value]


def texts(table: Table, key: str) -> tuple[str, ...]:
    """A list of texts."""
    return tuple(text({key: item}, key) for item in items(table, key))


def texts_by_key(table: Table, key: str) -> dict[str, str]:
    """A table of texts, whose keys are the user's own."""
    value = table.get(key, {})
    if not isinstance(value, dict):
        raise Mistake(tr('{key} must be a table, like {key} = {{ angle = "deg" }}', key=key), keys=(key,))
    return {name: text({key: item}, key) for name, item in value.items()}


def number(table: Table, key: str, default: float = 0.0, is_whole: bool = False) -> float:
    """A bare number."""
    value = table.get(key, default)
    if isinstance(value, bool) or not isinstance(value, int | float) or (isinstance(value, int) and abs(value) > 2**63):
        raise Mistake(
            tr("{key} must be a number without quotes, not {value}", key=key, value=shown(value)), keys=(key,)
        )
    if is_whole and not isinstance(value, int):
        raise Mistake(tr("{key} must be a whole number, not {value}", key=key, value=shown(value)), keys=(key,))
    return float(value)


def block(table: Table, key: str) -> Block:
    """Lines between triple quotes. If they are left out, there are none."""
    value = table.get(key, Block("", 0, 0))
    if not isinstance(value, Block):
        raise Mistake(
            tr("{key} must be lines of text, with ''' before the first and after the last", key=key), keys=(key,)
        )
    return value
