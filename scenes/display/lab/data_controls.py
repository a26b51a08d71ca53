"""The head of the Lab tab: what was read from a file, the other ways to read it, and any question about it."""

from functools import partial

from physics.model.recording import Recording
from physics.translation import joined, tr, tr_context
from scenes.declare.text.typeset import escaped
from scenes.display.panel.form import Form
from scenes.session.lab.data_file import DataReader

# For these options of the reader, any answer may be typed. Each has the label of its box.
TYPED_OPTIONS = {"rate": tr("Rows a second"), "time_unit": tr("Time’s unit")}
MOST_BUTTONS = 8  # more answers than this are offered in a menu


def add_question(form: Form, parent: str, reader: DataReader) -> None:
    """Ask what the reader needs to know."""
    assert reader.question
    source, doubt = reader.question
    form.heading(parent, tr("Data"))
    form.page.add(parent, "", escaped(source.name), "p")
    form.page.add(parent, "strong lab-question", escaped(doubt.question), "p")
    buttons = form.page.add(parent, "buttons")
    if len(doubt.choices) > MOST_BUTTONS:
        titles = {choice: choice for choice in doubt.choices}
        form.menu(buttons, "lab-answers", tr("Answer"), titles, lambda: None, reader.answer, tr("Choose"))
    else:
        for number, choice in enumerate(doubt.choices, 1):
            form.button(buttons, f"lab-answer-{number}", choice, partial(reader.answer, choice))
    if doubt.option in TYPED_OPTIONS:
        form.text_box(
            form.row(parent, tr_context("another answer", "Another")),
            "lab-answer",
            tr("Another answer"),
            lambda: "",
            reader.answer,
        )
    form.button(form.page.add(parent, "quiet"), "lab-no-answer", tr("Do not open it"), reader.cancel)


def add_data_controls(form: Form, parent: str, recording: Recording, reader: DataReader) -> None:
    """Say what was read. The file that it came from, if that is at hand, can be read in other ways."""
    page, source = form.page, reader.source
    form.heading(parent, tr("Data"))
    row = page.add(parent, "number data-name", f"<b>{escaped(recording.name)}</b>")
    form.button(row, "lab-remove-data", tr("Remove"), reader.remove_data, tr("Remove the data"))
    if source and len(recording.runs) > 1:
        runs = {str(number): title for number, title in enumerate(recording.runs, 1)}
        form.menu(
            form.row(parent, tr_context("one of the recordings in a file", "Run")),
            "lab-run",
            tr_context("one of the recordings in a file", "Run"),
            runs,
            lambda: str(recording.run),
            reader.choose_run,
        )
    if source and len(recording.time_columns) > 1:
        times, choose = {name: name for name in recording.time_columns}, partial(reader.choose, "time")
        row = form.row(parent, tr("Time"))
        form.menu(
            row,
            "lab-time",
            tr("Column of the time"),
            times,
            lambda: recording.time_column or None,
            choose,
            tr_context("the time is counted from the rows", "Rows"),
        )
    if source:
        option = "rate" if "rate" in source.options else "time_unit"
        label, given = TYPED_OPTIONS[option], str(source.options.get(option, "auto"))
        row = form.row(parent, label, "unit")
        form.text_box(row, f"lab-{option}", label, lambda: given, partial(reader.choose, option))
    count, notes = escaped(tr("Rows read: {number:,}", number=len(recording.t))), escaped(joined(" ", recording.notes))
    page.add(parent, "lab-notes", f"<details open><summary>{count}</summary><p>{notes}</p></details>")
