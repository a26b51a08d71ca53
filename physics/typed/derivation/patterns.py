"""Finds the one formula that holds for a whole family, and writes like terms as a sum over an index.

The equations are derived member by member, as the solver's are. The formula of one member is then written with i in
place of its subscript, and is checked against every other.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

import sympy

from ...symbolic.text import spelling
from .families import Group, Member, Subscripts
from .spot_checks import add_up_to_zero
from .symbols import INDEX, Expression, Symbols

SHORTEST_SUM = 3  # terms
CANDIDATES = 3  # the members whose formulas are tried on the others


class Series(sympy.Function):  # type: ignore[misc]
    """A sum over an index. Its arguments are the summand, and a symbol whose name is the TeX of the Σ."""


def series(summand: Expression, sign: str) -> Expression:
    """A Σ for each term of the summand, so that a line can be broken between them."""
    terms = [(-1 if term.as_coeff_Mul()[0] < 0 else 1, term) for term in sympy.Add.make_args(summand) if term != 0]
    return sympy.Add(*(way * Series(way * term, sympy.Symbol(sign)) for way, term in terms))


def box_of(points: Iterable[Subscripts]) -> list[range] | None:
    """The range of each subscript, if the points are just the combinations of those."""
    given = set(points)
    box = [range(min(values), max(values) + 1) for values in zip(*given, strict=True)]
    return box if len(given) == sympy.prod(map(len, box)) else None


class Pattern(NamedTuple):
    """Some expressions that hold for many members of a family. Each is a local part, plus a sum over the others."""

    local: list[Expression]
    paired: list[Expression]  # the summands, in which a second index stands for any other member
    holds_for: list[Member]
    ends: list[str]  # the definitions, such as x[0], that stand in for neighbours that are missing


class Patterns:
    """Turns the subscripts in one system's expressions into indices."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols, self._definition = symbols, symbols.equations.definition

    def _spare_letters(self, taken: Sequence[str]) -> list[str]:
        scope, indices = self._symbols.equations.scope, self._definition.indexing.entries
        free = [letter for letter in (*"ijknab", *(f"i{k}" for k in range(1, 9))) if not scope.is_declared(letter)]
        return [letter for letter in dict.fromkeys([*indices, *free]) if letter not in taken]

    def _members_in(self, expression: Expression, rank: int = 0) -> dict[Expression, Member]:
        """The symbols that have subscripts; or with a `rank`, those that have so many."""
        symbols = self._symbols
        found = {one: symbols.meanings[one].member for one in expression.free_symbols if one in symbols.terms}
        return {
            one: member for one, member in found.items() if member.subscripts and rank in (0, len(member.subscripts))
        }

    def _subscripts_in(self, expression: Expression, rank: int = 0) -> list[Subscripts]:
        return sorted({member.subscripts for member in self._members_in(expression, rank).values()})

    def _shifted(self, expression: Expression, origin: Subscripts, letters: Sequence[str]) -> Expression:
        """The expression with its subscripts counted from the origin, for which the letters stand."""
        general = {
            symbol: self._symbols.general(pattern, letters, [a - b for a, b in zip(subscripts, origin, strict=True)])
            for symbol, (pattern, subscripts) in self._members_in(expression, len(origin)).items()
        }
        return self._symbols.with_numbers(expression.xreplace(general))

    def _lettered(self, expression: Expression, letters: Mapping[Subscripts, str]) -> Expression:
        """The expression with a letter in place of each of its single subscripts."""
        members = self._members_in(expression, 1).items()
        general = self._symbols.general
        return expression.xreplace({one: general(pattern, [letters[at]], [0]) for one, (pattern, at) in members})

    def _members_at(self, expression: Expression, values: Mapping[str, int]) -> dict[Expression, Member]:
        """The member that each general symbol stands for when the letters have these values."""
        found = {}
        for symbol in expression.free_symbols & self._symbols.letters.keys():
            pattern, offsets = self._symbols.meanings[symbol].member
            pairs = zip(self._symbols.letters[symbol], offsets, strict=True)
            found[symbol] = Member(pattern, tuple(values[letter] + offset for letter, offset in pairs))
        return found

    def _replacements(self, expression: Expression, values: Mapping[str, int]) -> dict[Expression, Expression] | None:
        """What each general symbol comes to for these values of the letters, or None if one does not exist."""
        found = {one: self._symbols.value_of(member) for one, member in self._members_at(expression, values).items()}
        if any(value is None for value in found.values()):
            return None
        return {one: self._symbols.with_numbers(value) for one, value in found.items()}

    # One formula for a family

    def _holds(self, pattern: Pattern, group: Group, member: Member, actual: Sequence[Expression]) -> bool:
        values = dict(zip(group.letters, member.subscripts, strict=True))
        second = self._spare_letters(group.letters)[0]
        for local, paired, expected in zip(pattern.local, pattern.paired, actual, strict=True):
            others = [other for other in group.members if other != member] if paired != 0 else []
            parts = [(local, values), *((paired, values | {second: other.subscripts[0]}) for other in others)]
            replaced = [(part, found) for part, at in parts if (found := self._replacements(part, at)) is not None]
            if len(replaced) < len(parts) or not add_up_to_zero(*replaced, (-expected, {})):
                return False
        return True

    def _with_neighbours(self, group: Group, member: Member, expressions: Sequence[Expression]) -> Pattern:
        local = [self._shifted(expression, member.subscripts, group.letters) for expression in expressions]
        return Pattern(local, [sympy.S.Zero] * len(local), [], [])

    def _with_all_others(self, group: Group, member: Member, expressions: Sequence[Expression]) -> Pattern:
        """The guess that every other member acts on this one as the first of them does."""
        own, other = member.subscripts, next(one.subscripts for one in group.members if one != member)
        letters = {own: group.letters[0], other: self._spare_letters(group.letters)[0]}
        pattern = Pattern([], [], [], [])
        for expression in expressions:
            by_others = defaultdict(list)
            for term in sympy.Add.make_args(expression):
                by_others[frozenset(self._subscripts_in(term, 1)) - {own}].append(term)
            pattern.local.append(self._lettered(sympy.Add(*by_others[frozenset()]), letters))
            pattern.paired.append(self._lettered(sympy.Add(*by_others[frozenset([other])]), letters))
        return pattern

    def common(self, group: Group, formulas: Mapping[Member, Sequence[Expression]]) -> Pattern | None:
        """The pattern that holds for the most members, or None if there is none for two or more."""
        members, best = group.members, None
        middle = [(min(values) + max(values)) / 2 for values in zip(*(one.subscripts for one in members), strict=True)]
        central = sorted(members, key=lambda one: sum(abs(a - b) for a, b in zip(one.subscripts, middle, strict=True)))
        guesses = [self._with_neighbours]
        if len(group.letters) == 1 and len(members) >= SHORTEST_SUM:
            guesses.append(self._with_all_others)
        actual = {one: list(map(self._symbols.with_numbers, formulas[one])) for one in members}
        for member, guess in product(central[: 2 * CANDIDATES : 2] + central[1:2], guesses):
            pattern = guess(group, member, formulas[member])
            pattern.holds_for.extend(one for one in members if self._holds(pattern, group, one, actual[one]))
            if len(pattern.holds_for) > (len(best.holds_for) if best else 1):
                best = pattern
            if len(pattern.holds_for) >= max(len(members) - 2, 0.9 * len(members)):
                break
        if best:
            for member in best.holds_for:
                values = dict(zip(group.letters, member.subscripts, strict=True))
                used = [one for part in best.local for one in self._members_at(part, values).values()]
                stems = sorted(spelling.split_rate(one.name)[0] for one in used)
                best.ends.extend(stem for stem in stems if stem in self._definition.definitions)
        return best

    def written(self, pattern: Pattern, group: Group, finish: Callable[[Expression], Expression]) -> list[Expression]:
        """Each expression of a pattern with its sum, after `finish` has tidied its parts."""
        own, other = (spelling.tex(letter) for letter in (group.letters[0], self._spare_letters(group.letters)[0]))
        return [
            finish(local) + series(finish(paired), rf"\sum_{{{other} \neq {own}}}")
            for local, paired in zip(pattern.local, pattern.paired, strict=True)
        ]

    # Sums

    def _over_pairs(self, terms: list[Expression]) -> tuple[list[Expression], list[Expression]]:
        """The sums over all pairs of members that are among the terms, and the terms that are left."""
        letters, shapes = self._spare_letters(())[:2], defaultdict[Expression, dict[object, Expression]](dict)
        for term in terms:
            if len(pair := self._subscripts_in(term)) == 2 and all(len(one) == 1 for one in pair):
                shapes[self._lettered(term, dict(zip(pair, letters, strict=True)))][pair[0][0], pair[1][0]] = term
        stems = {member.pattern for term in terms for member in self._members_in(term).values()} - {INDEX}
        known = [self._symbols.meanings[symbol].member for symbol in self._symbols.terms]
        every = set(combinations(sorted({one.subscripts[0] for one in known if one.pattern in stems}), 2))
        whole = {shape: found for shape, found in shapes.items() if found.keys() == every and len(found) > 1}
        used = {term for found in whole.values() for term in found.values()}
        sign = rf"\sum_{{{spelling.tex(letters[0])} < {spelling.tex(letters[1])}}}"
        return [series(shape, sign) for shape in whole], [term for term in terms if term not in used]

    def _widened(
        self, shape: Expression, letters: Sequence[str], box: list[range], left: dict[Expression, Expression]
    ) -> list[range]:
        """The ranges with the ends taken in, as ½ k x₁² is by x₀ = 0. Their terms are removed from those `left`."""
        for axis, is_upper in product(range(len(box)), (True, False)):
            start, stop = box[axis].start, box[axis].stop
            edge = [*box[:axis], [stop if is_upper else start - 1], *box[axis + 1 :]]
            found = [self._replacements(shape, dict(zip(letters, at, strict=True))) for at in product(*edge)]
            if any(replacements is None for replacements in found):
                continue
            terms = sympy.Add(*(shape.xreplace(replacements) for replacements in found)).as_coefficients_dict()
            if all(left.get(term, 0) != 0 for term in terms):
                for term, number in terms.items():
                    left[term] -= number
                box[axis] = range(start - (not is_upper), stop + is_upper)
        return box

    def _over_ranges(self, terms: list[Expression], of_neighbours: bool) -> tuple[list[Expression], list[Expression]]:
        """The sums over a range among the terms that join several members, or among the others; and what is left."""
        shapes, sums = defaultdict[tuple[Expression, int], dict[Subscripts, Expression]](dict), []
        for term in terms:
            if (subscripts := self._subscripts_in(term)) and (len(subscripts) > 1) == of_neighbours:
                rank = max(map(len, subscripts))
                origin = next(one for one in subscripts if len(one) == rank)
                shapes[self._shifted(term, origin, self._spare_letters(())[:rank]), rank][origin] = term
        left = dict(sympy.Add(*terms).as_coefficients_dict())
        for (shape, rank), found in shapes.items():
            letters = self._spare_letters(())[:rank]
            for box in _boxes(found):
                trial = dict(left)
                for at in product(*box):
                    number, term = found[at].as_coeff_Mul()
                    trial[term] -= number
                box = self._widened(shape, letters, box, trial) if of_neighbours else box
                if sympy.prod(map(len, box)) >= SHORTEST_SUM:
                    left = trial
                    sums.append(series(shape, " ".join(map(self._symbols.notation.sum_over, letters, box))))
        return sums, [number * term for term, number in left.items() if number != 0]

    def summed(self, expression: Expression) -> Expression:
        """The expression with each run of like terms as a sum over an index, inside its brackets too."""
        if not self._members_in(expression):
            return expression
        if not expression.is_Add:
            return expression.func(*map(self.summed, expression.args)) if expression.args else expression
        sums, terms = list[Expression](), list(expression.args)
        if len(terms) >= SHORTEST_SUM:
            sums, terms = self._over_pairs(terms)
            for of_neighbours in (True, False):
                more, terms = self._over_ranges(terms, of_neighbours)
                sums += more
        return sympy.Add(*sums, *map(self.summed, terms))


def _boxes(points: Iterable[Subscripts]) -> list[list[range]]:
    """The ranges that these subscripts fill. Single subscripts may fill several, with gaps between them."""
    ordered = sorted(points)
    if box := box_of(ordered):
        return [box] if len(ordered) > 1 else []
    if len(ordered[0]) > 1:
        return []
    values = {value for (value,) in ordered}
    starts, ends = (sorted(value for value in values if value + way not in values) for way in (-1, 1))
    return [[range(start, end + 1)] for start, end in zip(starts, ends, strict=True) if end > start]
