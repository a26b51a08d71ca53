"""The switches in some terms, and the same terms with each switch held on one side, which makes them smooth."""

from collections.abc import Sequence

from .terms import Term, ordered

SWITCHES = "abs", "sign", "min", "max"


def argument_of(switch: Term) -> Term:
    """What changes its sign where a switch flips. For `min` and `max` it is positive while the first part is chosen."""
    if switch.operation in ("abs", "sign"):
        return switch.parts[0]
    first, second = switch.parts
    return first - second if switch.operation == "max" else second - first


def _within_domain(operation: str, parts: list[Term]) -> list[Term]:
    """A step runs a little past a switch, where a held `max(x, 0)` is negative and would have no root."""
    first, apply = parts[0], parts[0].graph.apply
    if operation == "pow" and (parts[1].number is None or parts[1].number % 1):
        return [apply("abs", first), parts[1]]
    if operation in ("asin", "acos"):
        return [apply("max", apply("min", first, 1), -1)]
    return [apply("max", first, 1)] if operation == "acosh" else parts


class Switches:
    def __init__(self, wholes: Sequence[Term], inputs: Sequence[Term]) -> None:
        """Only a switch that depends on one of the inputs counts."""
        self.sides: list[Term] = []  # a variable for each switch, which stands for the sign of its argument
        self.arguments: list[Term] = []  # with any switches within them held
        self._inputs, self._side_of = inputs, dict[Term, Term]()
        self._held: dict[Term, Term] = {}
        self.held(wholes)

    @property
    def as_typed(self) -> list[Term]:
        """The arguments, with any switches within them as they were."""
        return list(self._side_of)

    def held(self, wholes: Sequence[Term]) -> list[Term]:
        """These terms, written with the sides in place of the switches."""
        for term in ordered(wholes, lambda term: term not in self._held):
            parts = [self._held[part] for part in term.parts]
            if term.operation in SWITCHES and term.depends_on(self._inputs):
                self._held[term] = self._on_its_side(term, parts)
            elif parts == list(term.parts):
                self._held[term] = term
            else:
                self._held[term] = term.graph.apply(term.operation, *_within_domain(term.operation, parts))
        return [self._held[whole] for whole in wholes]

    def _on_its_side(self, switch: Term, parts: list[Term]) -> Term:
        side = self._side(argument_of(switch))
        if switch.operation in ("min", "max"):
            return parts[0] * ((1 + side) / 2) + parts[1] * ((1 - side) / 2)
        return side * parts[0] if switch.operation == "abs" else side

    def _side(self, argument: Term) -> Term:
        if argument.operation == "negative":
            return -self._side(argument.parts[0])
        if argument not in self._side_of:
            self.arguments += self.held([argument])
            self.sides.append(self._side_of.setdefault(argument, argument.graph.variable("side")))
        return self._side_of[argument]
