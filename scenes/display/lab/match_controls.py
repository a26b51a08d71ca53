"""The part of the Lab tab that matches columns to the model, and chooses the stretch of time."""

import math
from functools import partial

from physics.fitting.overlay import MAX_MATCHES
from physics.model.parameters import Parameter
from physics.model.values import read_value
from physics.translation import tr, tr_context
from scenes.declare.text.typeset import escaped
from scenes.declare.text.wording import with_unit
from scenes.display.panel.form import Form
from scenes.display.panel.numbers import number_box
from scenes.session.experiment import Experiment
from scenes.session.lab.bench import Bench

CLOCK_DIGITS = 5


class MatchControls:
    """A block of controls for each match. Each is made when it is first needed."""

    def __init__(self, form: Form, parent: str, experiment: Experiment, bench: Bench) -> None:
        assert experiment.lab
        self._form, self._experiment, self._bench, self._choices = form, experiment, bench, bench.choices
        self._columns = {one.name: with_unit(one.name, one.file_unit) for one in experiment.lab.recording.columns}
        quantities = experiment.kind.columns | experiment.kind.extras
        self._quantities = {name: one.label for name, one in quantities.items() if name != "t"}
        self._count = 0
        # Translators: A match pairs a column of the data with a quantity of the model.
        form.heading(parent, tr("Matches"))
        self._blocks = form.page.add(parent, "")
        form.watch(self._add_missing_blocks)
        add = form.button(form.page.add(parent, "quiet"), "lab-add-match", tr("Add a match"), bench.choices.add_match)
        form.show_while(add, self._may_add)
        self._add_stretch(parent)

    def _may_add(self) -> bool:
        rows = self._choices.rows
        return len(rows) < MAX_MATCHES and all(row.expression for row in rows)

    def _add_missing_blocks(self) -> None:
        while self._count < len(self._choices.rows):
            self._add_block(self._count)
            self._count += 1

    def _add_block(self, index: int) -> None:
        form, choices, number = self._form, self._choices, index + 1

        def present() -> int:
            """A block that is hidden shows the last match."""
            return min(index, len(choices.rows) - 1)

        def column() -> str:
            return choices.column(present()).name

        def expression() -> str:
            return choices.rows[present()].expression

        def choose_column(name: str) -> None:
            choices.choose_column(present(), name)

        def choose_expression(text: str) -> None:
            choices.choose_expression(present(), text)

        block = form.show_while(form.page.add(self._blocks, "match"), lambda: index < len(choices.rows))
        row = form.row(block, tr("Column"))
        form.menu(
            row,
            f"lab-column-{number}",
            tr("Column of match {number}", number=number),
            self._columns,
            column,
            choose_column,
        )
        remove = form.button(
            row,
            f"lab-remove-{number}",
            "×",
            partial(choices.remove_match, index),
            tr("Remove match {number}", number=number),
        )
        form.show_while(remove, lambda: len(choices.rows) > 1)
        form.text_box(
            form.show_while(
                form.row(block, tr_context("a column's unit", "Its unit"), "unit"), lambda: self._bench.reader.source
            ),
            f"lab-unit-{number}",
            tr("Unit of the column of match {number}", number=number),
            read=lambda: choices.column(present()).file_unit or "auto",
            write=lambda unit: self._bench.reader.choose_unit(column(), unit),
        )
        row = form.row(block, tr("Model"), "expression")
        label = tr("Expression of match {number}", number=number)
        form.text_box(row, f"lab-expression-{number}", label, expression, choose_expression)
        label = tr("Choose a quantity for match {number}", number=number)
        form.menu(row, f"lab-quantity-{number}", label, self._quantities, lambda: None, choose_expression, tr("Choose"))
        hint = form.page.add(block, "", escaped(tr("Choose a quantity of the model, or type an expression.")), "p")
        form.show_while(hint, lambda: not expression())

    def _add_stretch(self, parent: str) -> None:
        form, choices, experiment = self._form, self._choices, self._experiment
        form.heading(parent, tr("Stretch of time"))
        pair = form.page.add(parent, "stretch")

        def take(end: int, label: str, typed: str) -> None:
            ends = list(choices.stretch)
            clock = Parameter(label, "s", typed_in=experiment.motion.units.time)
            ends[end] = read_value(label, typed, clock, as_shown=True)
            choices.choose_stretch(*ends)

        def read(end: int) -> float:
            """The file's own first or last time is rounded, since it may have more figures than the box can show."""
            since, until = choices.stretch
            if (choices.settings.since, choices.settings.until)[end] is not None or since >= until:
                return choices.stretch[end]
            factor = experiment.motion.units.time.factor
            places = CLOCK_DIGITS - math.ceil(math.log10((until - since) * factor))
            return round(choices.stretch[end] * factor, places) / factor

        for end, (name, label) in enumerate(
            {"lab-from": tr_context("a range", "From"), "lab-to": tr_context("a range", "To")}.items()
        ):
            row, write = form.row(pair, label, "stretch-end"), partial(take, end, label)
            number_box(
                form, row, name, label, lambda: experiment.motion.units.time, partial(read, end), write, CLOCK_DIGITS
            )
        hint = form.page.add(parent, "", escaped(tr("Or drag across the graph.")), "p")
        form.show_while(hint, lambda: choices.uses_all and experiment.shows_lab)
        use_all = form.button(
            form.page.add(parent, "quiet"),
            "lab-use-all",
            tr_context("the whole stretch of time", "Use all of it"),
            choices.use_all,
        )
        form.show_while(use_all, lambda: not choices.uses_all)
