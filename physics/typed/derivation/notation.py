"""Sets a system's names in TeX, and its expressions as they were typed."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...symbolic.entries import Entry
from ...symbolic.text import spelling
from ...symbolic.text.conditions import Combination, Inequality, split_condition
from ...symbolic.text.grammar import SUBSCRIPT, Node
from ...symbolic.text.tex import tex
from ..definition import names
from ..definition.system_table import Definition
from .families import Member, body_groups, constraint_groups, contact_groups, coordinate_groups, key_of

Pieces = list[str]  # pieces of TeX, between which a line may be broken

WIDEST_PIECE = 60  # characters; about so many fit across the board
# The symbol for each of a contact's columns, keyed by the end of the column's name.
CONTACT_SYMBOLS = {"gap": r"\textrm{gap}", "normal": "N"} | {
    f"{word}{k}": f"{symbol}^{{({k})}}" if k else symbol
    for word, symbol in (("friction", "F"), ("slip", r"\textrm{slip}"))
    for k in ("", 1, 2)
}


class Label(NamedTuple):
    """What a line is about: a plain name, one member of a family, or all of them."""

    pattern: str
    subscript: str = ""  # in TeX

    @classmethod
    def of(cls, member: Member) -> "Label":
        return cls(member.pattern, ", ".join(map(str, member.subscripts)))

    def part(self, template: str) -> "Label":
        return self._replace(pattern=template.format(self.pattern))

    @property
    def words(self) -> str:
        """The name as it stands in the subscript of another letter, such as the "ball i" of a position."""
        return r"\, ".join(filter(None, [spelling.tex(self.pattern.replace(SUBSCRIPT, "")), self.subscript]))


def partial(top: str, bottom: str) -> str:
    return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"


def width(pieces: Pieces) -> int:
    """Roughly how many characters wide some pieces are."""
    text = re.sub(r"\\(?=sin|cos|tan)", "", "".join(pieces))
    return len(re.sub(r"\\[a-zA-Z]+|\\.|[\s{}_^]", "", text))


def equals(terms: Pieces) -> Pieces:
    """The terms as the right-hand side of an equation."""
    return [f"= {terms[0]}", *terms[1:]]


def added(*terms: str) -> Pieces:
    """The sum of those terms that are not empty. The {} makes TeX space a leading sign as a binary operator."""
    first, *others = [term for term in terms if term] or ["0"]
    return [first, *(f"{{}} {'' if term.startswith('-') else '+'} {term}" for term in others)]


def vector(components: Sequence[Pieces], before: str = "=") -> Pieces:
    """Components in round brackets, with commas between them."""
    pieces = []
    for number, terms in enumerate(components):
        first, *others = [" ".join(terms)] if width(terms) < WIDEST_PIECE else terms
        pieces += [rf"\; {{{first}}}" if number else f"{before} ({{{first}}}", *others]
        pieces[-1] += "," if number < len(components) - 1 else ")"
    return pieces


def side_by_side(lines: Iterable[Pieces]) -> Pieces:
    """Several short equations on one line."""
    pieces: Pieces = []
    for line in lines:
        if pieces:
            pieces[-1] += r", \quad"
        pieces.append(" ".join(line))
    return pieces


def _without_hypot(node: Node) -> Node:
    """The tree with the root of a sum of squares in place of each hypot."""
    node = node._replace(children=tuple(map(_without_hypot, node.children)))
    if (node.kind, node.name) != ("call", "hypot"):
        return node
    two, is_bare = Node("number", node.span, number=2), ("name", "indexed", "number", "brackets")
    sides = [side if side.kind in is_bare else Node("brackets", side.span, (side,)) for side in node.children]
    squares = tuple(Node("power", side.span, (side, two)) for side in sides)
    return Node("call", node.span, (Node("sum", node.span, squares),), "sqrt")


class Notation:
    """The TeX for the names and the typed expressions of one system."""

    def __init__(self, definition: Definition) -> None:
        self._definition, bodies = definition, body_groups(definition)
        declared = *definition.constants, *definition.coordinates, *definition.variables, *definition.definitions
        self._coordinates = {group.pattern for group in coordinate_groups(definition)}
        # The ω of a system's only body needs no name, unless the file has an ω of its own.
        self._names_bodies = len(bodies) > 1 or any(name.startswith("omega") for name in declared)
        # For each name that a constraint, a contact or a body brings: its letter, its component, and its owner.
        self._brought = {
            names.multiplier_name(group.pattern): ("λ", "", group.pattern) for group in constraint_groups(definition)
        }
        for contact in (group.pattern for group in contact_groups(definition)):
            self._brought |= {f"{contact}_{word}": (symbol, "", contact) for word, symbol in CONTACT_SYMBOLS.items()}
        for body in (group.pattern for group in bodies):
            spins = zip((*names.spin_names(body), *names.own_spin_names(body)), "xyz123", strict=True)
            self._brought |= {name: ("ω", axis, body) for name, axis in spins}
            self._brought |= {f"{body} axis {k}{axis}": ("e", k + axis, body) for k in "123" for axis in "xyz"}

    def of_body(self, letter: str, body: Label, component: str = "") -> str:
        """A letter such as ω or I, with a subscript that says which body it belongs to, if that is in doubt."""
        subscript = r", ".join(filter(None, [component, body.words if self._names_bodies else body.subscript]))
        return f"{letter}_{{{subscript}}}" if subscript else letter

    def name(self, label: Label) -> str:
        stem, order = spelling.split_rate(label.pattern)
        if label.subscript and stem.startswith("p_") and stem[2:] in self._coordinates:
            letter = spelling.tex(spelling.rate_of("p", order))
            return f"{letter}_{{{self.name(Label(stem[2:], label.subscript))}}}"
        if stem not in self._brought:
            return spelling.tex_with_subscript(label.pattern.replace(SUBSCRIPT, ""), label.subscript)
        letter, component, owner = self._brought[stem]
        if not component:
            return f"{letter}_{{{Label(owner, label.subscript).words}}}"
        letter = rf"\{'d' * order}ot{{{letter}}}" if order else letter
        return self.of_body(letter, Label(owner, label.subscript), component)

    def label(self, name: str, entry: Entry) -> Label:
        """The key of an entry as it was typed, with its index."""
        key = key_of(self._definition, entry)
        return Label(key.name, ", ".join(map(tex, key.children))) if key else Label(name)

    def as_declared(self, entries: Iterable[tuple[str, Entry]]) -> dict[str, Label]:
        """The label of each key that was typed, under the name of its first member."""
        first: dict[object, tuple[str, Entry]] = {}
        for name, entry in entries:
            first.setdefault(entry.keys[1], (name, entry))
        return {name: self.label(name, entry) for name, entry in first.values()}

    # Expressions

    def _tex(self, tree: Node) -> str:
        text = tex(_without_hypot(tree))
        for node in tree.names():
            if spelling.split_rate(node.name)[0] in self._brought or node.name.startswith("p_"):
                text = text.replace(tex(node), self.name(Label(node.name, ", ".join(map(tex, node.children)))))
        return text

    def typed(self, entry: Entry) -> Pieces:
        """An expression as it was typed, with a piece for each term."""
        tree = self._definition.parse(entry)
        return added(*map(self._tex, tree.children if tree.kind == "sum" else [tree]))

    def factor(self, entry: Entry, is_first: bool = False) -> str:
        """An expression as it was typed, in brackets if it needs them to stand in a product."""
        tree = self._definition.parse(entry)
        text = self._tex(tree)
        return rf"\left({text}\right)" if tree.kind == "sum" or (text.startswith("-") and not is_first) else text

    def subtracted(self, entry: Entry) -> Pieces:
        """The pieces that take an expression away from another."""
        first, *others = self.typed(entry)
        if not others and first.startswith("-"):
            return [f"{{}} + {first[1:]}"]
        return [] if (first, others) == ("0", []) else [f"{{}} - {self.factor(entry)}"]

    def typed_vector(self, entries: Iterable[Entry], before: str = "=") -> Pieces:
        return vector([self.typed(entry) for entry in entries], before)

    def condition(self, entry: Entry) -> Pieces:
        """An event's inequalities, with the words that join them."""

        def written(part: Inequality | Combination, outer_word: str) -> Pieces:
            if isinstance(part, Inequality):
                spans = sorted([part.greater, part.lesser])
                signs = (">", r"\geq") if spans[0] == part.greater else ("<", r"\leq")
                left, right = (" ".join(self.typed(entry.part(*span))) for span in spans)
                return [f"{left} {signs[not part.is_strict]} {{{right}}}"]
            pieces = written(part.parts[0], part.word)
            for inner in part.parts[1:]:
                pieces += [rf"\; \textrm{{{part.word}}} \;", *written(inner, part.word)]
            return ["(", *pieces, ")"] if (outer_word, part.word) == ("and", "or") else pieces

        return written(split_condition(entry.text()), "")

    # Ranges

    def _last(self, value: int) -> str:
        """The upper end of a range, as N or N − 1 if it is so near to a size."""
        sizes = self._definition.indexing.sizes
        in_ends = {node.name for _, end in self._definition.indexing.indices.ranges.values() for node in end.names()}
        near = [name for name in sizes if name in in_ends and abs(value - sizes[name]) <= 2]
        if len(near) != 1:  # with two sizes that are nearly equal, there is no telling which is meant
            return str(value)
        offset = value - sizes[near[0]]
        return spelling.tex(near[0]) + (f" {offset:+}" if offset else "")

    def running(self, letter: str, values: range) -> str:
        """Such as i = 1, …, N."""
        if len(values) < 3:
            return f"{spelling.tex(letter)} = {', '.join(map(str, values))}"
        return rf"{spelling.tex(letter)} = {values[0]}, \ldots, {self._last(values[-1])}"

    def sum_over(self, letter: str, values: range) -> str:
        return rf"\sum_{{{spelling.tex(letter)} = {values[0]}}}^{{{self._last(values[-1])}}}"

    def indices(self) -> Pieces:
        """The range of each index as it was typed, and the present value of each size."""
        indexing = self._definition.indexing
        ranges = [
            [rf"{spelling.tex(name)} = {tex(first)}, \ldots, {tex(last)}"]
            for name, (first, last) in indexing.indices.ranges.items()
        ]
        return side_by_side([*ranges, *([f"{spelling.tex(name)} = {size}"] for name, size in indexing.sizes.items())])
