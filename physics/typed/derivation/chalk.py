"""Turns expressions into lines for the blackboard, with one formula for a whole family wherever there is one."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ...symbolic.text import spelling
from ...translation import tr
from .families import Group, Member
from .lines import Line
from .notation import Label, Pieces, equals, side_by_side, width
from .patterns import Pattern, Patterns, box_of
from .printing import TOO_LONG, Printer
from .symbols import Expression, Symbols
from .tidying import collected, compact

MAX_SYMBOLS = 40_000  # an energy with more is not written out
MAX_LISTED = 4  # the members of a family that are written out one by one
SHORT_LINE = 44  # characters

# Gives the lines for a label, from the name of a member that it stands for and its expressions.
Write = Callable[[Label, str, Sequence[Expression]], list[Line]]


class Chalk:
    """Writes the expressions of one kind of system."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols, self._notation, equations = symbols, symbols.notation, symbols.equations
        self._printer, self._patterns = Printer(symbols), Patterns(symbols)
        given = equations.hamiltonian if equations.definition.has_momenta else equations.lagrangian
        self.is_short_enough = max(given.symbol_count, equations.dissipation.symbol_count) < MAX_SYMBOLS

    def pieces(self, expression: Expression) -> Pieces:
        """An expression with a piece for each term, and with any like terms as a sum over an index."""
        return self._printer.pieces(self._symbols.with_numbers(self._patterns.summed(expression)))

    def worked_out(self, work: Callable[[], Expression]) -> Pieces:
        """As `pieces`, for an expression that is not even begun if the system is too large."""
        return self.pieces(work()) if self.is_short_enough else [TOO_LONG]

    def definitions(self, names: Iterable[str]) -> list[Pieces]:
        """Some of the file's definitions as they were typed. Single members of a family share a line."""
        entries, notation = self._symbols.equations.definition.definitions, self._notation
        lines, ends = [], []
        for name, label in notation.as_declared((name, entries[name]) for name in names).items():
            line = [notation.name(label), *equals(notation.typed(entries[name]))]
            if label.subscript and len(line) == 2 and len(entries[name].text()) < 12:
                ends.append(line)
            else:
                lines.append(line)
        return [side_by_side(ends), *lines] if ends else lines

    def _where_it_holds(self, group: Group, pattern: Pattern) -> Pieces:
        if box := box_of(member.subscripts for member in pattern.holds_for):
            ranges = side_by_side([text] for text in map(self._notation.running, group.letters, box))
            pieces = [rf"\textrm{{for }} {ranges[0]}", *ranges[1:]]
        elif len(pattern.holds_for) == len(group.members):
            pieces = [rf"\textrm{{for every }} {', '.join(map(spelling.tex, group.letters))}"]
        else:
            pieces = [rf"\textrm{{for every }} {', '.join(map(spelling.tex, group.letters))} \textrm{{ but these:}}"]
            return pieces if not pattern.ends else [*self._with_ends(pattern), *pieces]
        return [*pieces, *self._with_ends(pattern)]

    def _with_ends(self, pattern: Pattern) -> Pieces:
        if not pattern.ends:
            return []
        ends = side_by_side(self.definitions(dict.fromkeys(pattern.ends)))
        return [r"\; \textrm{with} \;", *ends, r"\;"]

    def for_each(
        self,
        group: Group,
        expressions: Callable[[str], Sequence[Expression]],
        write: Write,
        finish: Callable[[Expression], Expression] | None = None,
    ) -> list[Line]:
        """The lines for a plain name; or for a family, those of its pattern and then those of its exceptions.

        `expressions` gives a member's expressions from its name, and `finish` tidies one of them.
        """
        finish = finish or partial(collected if group.letters else compact, self._symbols)
        formulas = {member: expressions(member.name) for member in group.members}

        def alone(member: Member) -> list[Line]:
            parts = map(self._symbols.with_sizes, formulas[member]) if group.letters else formulas[member]
            return write(Label.of(member), member.name, list(map(finish, parts)))

        lines, others = list[Line](), group.members
        if pattern := self._patterns.common(group, formulas) if len(others) > 1 else None:
            label = Label(group.pattern, ", ".join(map(spelling.tex, group.letters)))
            lines = write(label, pattern.holds_for[0].name, self._patterns.written(pattern, group, finish))
            where, last = self._where_it_holds(group, pattern), lines[-1]
            if isinstance(last, list) and not pattern.ends:
                lines[-1] = [*last, r"\quad", *where]
            else:
                lines.append(where)
            others = [member for member in others if member not in pattern.holds_for]
        if len(others) <= MAX_LISTED:
            return lines + [line for member in others for line in alone(member)]
        if pattern:
            note = tr(
                "The other {count} differ from that. Here are the first two of them and the last.", count=len(others)
            )
        else:
            note = tr(
                "No one formula was found for all {count}. Here are the first two and the last.", count=len(others)
            )
        return [*lines, note, *alone(others[0]), *alone(others[1]), [r"\vdots"], *alone(others[-1])]

    @staticmethod
    def joined(lines: Sequence[Line]) -> list[Line]:
        """Some equations side by side if each is short, and otherwise as they are."""
        short = [line for line in lines if isinstance(line, list) and width(line) <= SHORT_LINE]
        return [side_by_side(short)] if len(short) == len(lines) > 1 else list(lines)
