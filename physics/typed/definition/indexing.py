"""Reads a system's `indices`, and repeats each key such as "x[i]" for every value of its index."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator, Mapping

from ...model.mistakes import Mistake
from ...model.names import shown
from ...symbolic.entries import Entry, strings_in, too_many
from ...symbolic.text.grammar import Node, Vocabulary, parse
from ...symbolic.text.indices import IndexValues, Indices, member_name
from ...symbolic.text.spelling import canonical, new_name, split_rate
from ...symbolic.text.tokens import MAX_LENGTH
from ...translation import tr

MAX_INDICES = 8
MAX_TRIES = 20_000  # values of the indices in one table's keys, of which empty inner ranges may leave few
MAX_WRITTEN_OUT = 200_000  # symbols, in all the expressions that have indices
# The tables whose keys declare names, and so may declare a family of them.
DECLARING = "coordinates", "constants", "variables", "define", "points", "bodies", "constraints", "contacts", "events"

_SUBSCRIPTED = re.compile(r"(?P<stem>[^\W\d][\w\u0300-\u0308]*)\[(?P<subscripts>[^\[\]]*)\]")
_WORD = re.compile(r"[^\W\d]\w*")


def _keys_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield key
            yield from _keys_in(item)


def _size(tree: Node) -> int:
    return 1 + sum(map(_size, tree.children))


class Indexing:
    """The indices of one system, and its families: the names that take a subscript."""

    def __init__(self, entries: Mapping[str, Entry], read_constant: Callable[[str], float | None]) -> None:
        """`entries` are those of [system]. `read_constant` gives a constant's value if it is a plain number."""
        tables = [entries[key].value for key in DECLARING if key in entries and isinstance(entries[key].value, dict)]
        subscripted = (_SUBSCRIPTED.fullmatch(key.strip()[:200]) for table in tables for key in table)
        self.families = frozenset(canonical(found["stem"]) for found in subscripted if found)
        self.entries = entries["indices"].named("index", MAX_INDICES) if "indices" in entries else {}
        ranges = {name: self._read_range(entry) for name, entry in self.entries.items()}

        in_ranges = {node.name for ends in ranges.values() for end in ends for node in end.names()}
        values = {name: read_constant(name) for name in sorted(in_ranges | self._names_in_subscripts(entries))}
        # These constants shape the equations, so another value of one means deriving anew.
        self.sizes = {name: int(value) for name, value in values.items() if value is not None and value % 1 == 0}
        self.indices = Indices(ranges, self.sizes)
        self._trees: dict[object, Node] = {}  # those that have been written out
        self._symbol_count = 0  # in all of those
        self._declared: set[str] = set()  # the names in those of the `DECLARING` tables that have been read
        for name, entry in self.entries.items():
            self._check_range(name, entry)

    def _read_range(self, entry: Entry) -> tuple[Node, Node]:
        ends = []
        for end in entry.items(2, '[1, "N"]'):
            with end.place():
                ends.append(parse(end.text(), Vocabulary()))
        return ends[0], ends[1]

    def _check_range(self, name: str, entry: Entry) -> None:
        """A range may use whole constants, and the indices that are declared before it."""
        earlier = list(self.entries)[: list(self.entries).index(name)]
        for position, end in enumerate(self.indices.ranges[name]):
            for node in end.names():
                if node.name not in (*earlier, *self.sizes):
                    with entry.under(position).place():
                        message = tr(
                            "{name} must be an earlier index, or a constant that is a whole number", name=node.name[:60]
                        )
                        raise Mistake(message, node.span)

    def _names_in_subscripts(self, entries: Mapping[str, Entry]) -> set[str]:
        table = {key: entry.value for key, entry in entries.items()}
        texts = [*strings_in(table), *_keys_in(table)] if self.families else []
        return {
            canonical(word)
            for text in texts
            for found in _SUBSCRIPTED.finditer(text[:MAX_LENGTH])
            if self._is_family(found["stem"])
            for word in _WORD.findall(found["subscripts"])
        }

    def _is_family(self, typed: str) -> bool:
        stem, _ = split_rate(canonical(typed))
        return stem in self.families or stem.removeprefix("p_") in self.families

    def without_subscripts(self, text: str) -> str:
        """The text with each x[i + 1] as the bare name of its family, for a search that comes before parsing."""
        return _SUBSCRIPTED.sub(lambda found: found["stem"] if self._is_family(found["stem"]) else found[0], text)

    def written_out(self, tree: Node, entry: Entry, hidden: Collection[str]) -> Node:
        """An entry's tree with its subscripts and sums written out. An index may be `hidden` by another name."""
        if not (self.entries or self.families or "sum" in entry.text()):
            return tree
        key = entry.text(), tuple(hidden), *entry.indices.items()
        if key not in self._trees:
            ranges = {name: ends for name, ends in self.indices.ranges.items() if name not in hidden}
            written = self.indices._replace(ranges=ranges).written_out(tree, entry.indices)
            count = self._symbol_count + _size(written)
            if count > MAX_WRITTEN_OUT:
                raise ValueError(
                    tr(
                        "written out, the expressions have over {limit:,} symbols; use shorter ranges",
                        limit=MAX_WRITTEN_OUT,
                    )
                )
            self._trees[key], self._symbol_count = written, count
        return self._trees[key]

    def _parse_name(self, typed: str) -> Node | None:
        """The tree of a name that has a subscript, or None if it has none."""
        found = _SUBSCRIPTED.match(typed.strip()[:200])
        if not found:
            return None
        try:
            node = parse(typed.strip(), Vocabulary(families=[split_rate(canonical(found["stem"]))[0]]))
        except Mistake as error:  # its span is in the key, and not in the value
            raise ValueError(str(error)) from None
        if node.kind != "indexed":
            raise ValueError(tr('{value} cannot be a name; write one with a subscript like "x[i]"', value=shown(typed)))
        return node

    def _member(self, node: Node, known: Mapping[str, int]) -> str:
        try:
            return member_name(node.name, [self.indices.whole_number(child, known) for child in node.children])
        except Mistake as error:
            raise ValueError(str(error)) from None

    def name_in(self, entry: Entry) -> str:
        """The canonical name that an entry's text gives, such as ball3 for "ball[i + 1]"."""
        text = str(entry.value)[:100]
        node = self._parse_name(text)
        if not node:
            return canonical(text)
        name = self._member(node, entry.indices)
        if name not in self._declared and self._is_family(text.strip().partition("[")[0]):
            raise ValueError(
                tr(
                    "`{text}` comes to {name}, which is not declared; check the range; or to close a ring, give the "
                    'last member a line of its own, as in "s[N]"',
                    text=text,
                    name=name,
                )
            )
        return name

    def _combinations(self, indices: list[str], known: IndexValues, tries: Iterator[int]) -> Iterator[IndexValues]:
        """Every set of values of these indices, with the last one changing fastest. `tries` counts the work."""
        if not indices:
            yield known
            return
        for value in self.indices.values_of(indices[0], known):
            if next(tries) > MAX_TRIES:
                raise ValueError(
                    tr("its indices run over more than {limit:,} values; use shorter ranges", limit=MAX_TRIES)
                )
            yield from self._combinations(indices[1:], {**known, indices[0]: value}, tries)

    def _members(self, node: Node, entry: Entry, tries: Iterator[int]) -> dict[str, Entry]:
        """The entry once for each value of the indices in its key."""
        used = {name.name for subscript in node.children for name in subscript.names()}
        free = [index for index in self.entries if index in used and index not in entry.indices]
        members: dict[str, Entry] = {}
        for known in list(self._combinations(free, entry.indices, tries)):
            name = self._member(node, known)
            if name in members:
                raise ValueError(
                    tr(
                        "{name} is given twice, since two values of the indices give it; change the subscript",
                        name=name,
                    )
                )
            subscript = name[len(name.rstrip("0123456789_")) :].strip("_").replace("_", ",") if free else ""
            members[name] = entry._replace(indices=known, subscript=subscript)
        return members

    def table(self, entry: Entry, kind: str, limit: int, proper: Callable[[str], str] = new_name) -> dict[str, Entry]:
        """As `Entry.table`, with each indexed key repeated. A key for one member, such as "x[1]", overrides "x[i]"."""
        nodes: dict[str, Node] = {}

        def spelt(typed: str) -> str:
            if (self.families or self.entries) and (node := self._parse_name(typed)):
                nodes[typed] = node
                return typed
            return proper(typed)

        found: dict[str, Entry] = {}
        tries = itertools.count(1)
        for key, line in entry.table(kind, spelt, limit).items():
            with line.place():
                members = self._members(nodes[key], line, tries) if key in nodes else {key: line}
                if len(members) > limit:
                    raise too_many(kind, len(members), limit)
                for name, member in members.items():
                    name = proper(name) if key in nodes else name
                    other = found.get(name)
                    if other and (other.indices == entry.indices) == (member.indices == entry.indices):
                        raise ValueError(tr("{name} is given twice; remove one", name=name))
                    if not other or member.indices == entry.indices:
                        found[name] = member
                if len(found) > limit:
                    raise too_many(kind, len(found), limit)
        if len(entry.keys) == 1 and entry.keys[0] in DECLARING:
            self._declared.update(found)
        return found
