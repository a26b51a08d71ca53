"""Writes the step of a derivation that states a system's contacts, and the laws that their forces obey."""

from ...symbolic.entries import Entry
from ...symbolic.text.spelling import tex
from ...translation import tr
from ..definition.contacts import ContactTable
from .chalk import Chalk
from .lines import Line
from .notation import CONTACT_SYMBOLS, Label, Pieces, equals, side_by_side
from .symbols import Symbols
from .tidying import compact

GAP, SLIP = CONTACT_SYMBOLS["gap"], CONTACT_SYMBOLS["slip"]
COEFFICIENTS = {"restitution": tex("e"), "friction": tex("mu"), "static": tex("mu_s")}


def force_of(word: str) -> str:
    """The end of the name of the force that belongs to a gap or a slip, such as "friction1" for "slip1"."""
    return "normal" if word == "gap" else word.replace("slip", "friction")


def _statement(symbols: Symbols, chalk: Chalk, label: Label, contact: ContactTable) -> list[Line]:
    """A contact as it was typed. If that is in definitions or points, it is then written in the coordinates."""
    notation, scope, columns = symbols.notation, symbols.equations.scope, symbols.equations.contacts.columns

    def stated(column: str, entry: Entry) -> Pieces:
        word = column.rsplit("_", 1)[1]
        pieces = [notation.name(label.part(f"{{}}_{word}")), *equals(notation.typed(entry))]
        hides_coordinates = any(scope.is_formula(node.name) for node in scope.parse(entry).names())
        if hides_coordinates and word != "normal" and not label.subscript and chalk.is_short_enough:
            pieces += equals(chalk.pieces(compact(symbols, symbols.convert(columns[column].term))))
        return pieces

    def coefficients(*keys: str) -> Pieces:
        typed = {COEFFICIENTS[key]: notation.typed(fields[key]) for key in keys if key in fields}
        given = [[letter, *equals(value)] for letter, value in typed.items() if value != [letter]]
        return [r", \quad \textrm{with} \;", *side_by_side(given)] if given else []

    fields = contact.fields
    if contact.has_gap:
        lines = [[*stated(f"{contact.name}_gap", fields["gap"]), r"\geq 0", *coefficients("restitution")]]
    else:
        lines = [stated(f"{contact.name}_normal", fields["normal"])]
    lines += [stated(column, entry) for column, entry in zip(contact.slip_names, contact.slips, strict=True)]
    lines[-1] += coefficients("friction", "static")
    return list(lines)


def contact_lines(symbols: Symbols, chalk: Chalk) -> list[Line]:
    contacts = symbols.equations.definition.contacts
    labels = symbols.notation.as_declared((name, contact.entry) for name, contact in contacts.items())
    lines = [line for name, label in labels.items() for line in _statement(symbols, chalk, label, contacts[name])]
    if any(contact.has_gap for contact in contacts.values()):
        lines.append(tr("The normal force obeys {law}, and is zero while the gap is open.", law=r"$N \geq 0$"))
    if any("restitution" in contact.fields for contact in contacts.values()):
        lines.append(tr("An impact multiplies the rate of the gap by $-e$."))
    if any(contact.slips for contact in contacts.values()):
        static = "μ_s" if any("static" in contact.fields for contact in contacts.values()) else "μ"
        limit = rf"$|F| \leq {static} N$"
        lines.append(tr("Friction opposes a slip with $|F| = μ N$. Where there is no slip, {limit}.", limit=limit))
    return lines
