"""Sorts the names that a file declares into groups, each of which is one plain name or a family such as x[i]."""

from collections.abc import Mapping
from typing import NamedTuple

from ...symbolic.entries import Entry
from ...symbolic.text.grammar import SUBSCRIPT, Node
from ...symbolic.text.indices import member_name
from ..definition.system_table import Definition

Subscripts = tuple[int, ...]


class Member(NamedTuple):
    """A name, split into the pattern of its family and its subscripts. A plain name is its own pattern."""

    pattern: str  # such as x[]_dot
    subscripts: Subscripts = ()

    @property
    def name(self) -> str:
        return member_name(self.pattern, self.subscripts) if self.subscripts else self.pattern

    def part(self, template: str) -> "Member":
        """A name that this one brings with it. The template is like "{}_dot" or "p_{}"."""
        return self._replace(pattern=template.format(self.pattern))


class Group(NamedTuple):
    """The members of one family in the file's order, or one plain name."""

    pattern: str
    members: list[Member]
    letters: tuple[str, ...]  # the index that stands for each subscript; a plain name has none

    @property
    def stem(self) -> str:
        return self.pattern.replace(SUBSCRIPT, "")


def key_of(definition: Definition, entry: Entry) -> Node | None:
    """The tree of the key under which an entry is declared, or None if that key has no subscript."""
    key = str(entry.keys[1])
    return definition.parse(Entry(key.strip())) if "[" in key else None


def _letters(definition: Definition, key: Node) -> tuple[str, ...]:
    """A different index for each subscript of a key. Where it can be, it is the one that was typed there."""
    indices, letters = definition.indexing.entries, list[str]()
    for subscript in key.children:
        typed = [node.name for node in subscript.names() if node.name in indices]
        spare = [*typed, *indices, *(f"i{number + 1}" for number in range(len(key.children)))]
        letters.append(next(letter for letter in spare if letter not in letters))
    return tuple(letters)


def groups(definition: Definition, entries: Mapping[str, Entry]) -> list[Group]:
    """The groups among the entries of one table, which are keyed by name."""
    found: dict[tuple[str, int], Group] = {}
    for name, entry in entries.items():
        member, letters = Member(name), tuple[str, ...]()
        if key := key_of(definition, entry):
            numbers = (definition.indexing.indices.whole_number(child, entry.indices) for child in key.children)
            member, letters = Member(key.name, tuple(numbers)), _letters(definition, key)
        found.setdefault((member.pattern, len(letters)), Group(member.pattern, [], letters)).members.append(member)
    return list(found.values())


def coordinate_groups(definition: Definition) -> list[Group]:
    return groups(definition, {name: start.entry for name, start in definition.coordinates.items()})


def body_groups(definition: Definition, only_free: bool = False) -> list[Group]:
    bodies = definition.bodies.items()
    return groups(definition, {name: body.entry for name, body in bodies if body.is_free or not only_free})


def constraint_groups(definition: Definition) -> list[Group]:
    return groups(definition, {name: fields["formula"] for name, fields in definition.constraints.items()})


def contact_groups(definition: Definition) -> list[Group]:
    return groups(definition, {name: contact.entry for name, contact in definition.contacts.items()})
