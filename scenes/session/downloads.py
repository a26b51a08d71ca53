"""Makes the files that a page can save. Each comes in pieces, so that making it never holds up a frame."""

import base64
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from physics.translation import tr
from scenes.files import export
from scenes.files.export import Piece
from scenes.files.scenarios import items
from scenes.files.scenarios.items import Item
from scenes.files.scenarios.scenario import Scenario
from scenes.session.experiment import Experiment
from scenes.session.job import Job
from scenes.session.teaching.lesson import Teacher

if TYPE_CHECKING:
    from physics.fitting.result import Fit
    from scenes.declare.lab import Lab


class Download(NamedTuple):
    """A file for the browser to save."""

    name: str
    media_type: str
    pieces: Iterator[Piece]


def toml(name: str, text: str, lab: "Lab | None" = None) -> Download:
    """Offer a scenario's text as a file, with any data after it."""
    pieces = iter([Piece(1.0, text)])
    if lab:
        from scenes.files.scenarios.lab_writing import pieces_with_lab

        pieces = pieces_with_lab(text, lab)
    return Download(f"{name}.toml", "application/toml", pieces)


def data(experiment: Experiment, european: bool) -> Download:
    """Offer the run so far as CSV. It is computed afresh, so that the motion on the screen can go on."""
    output = export.so_far(experiment.system, experiment.playback.furthest)._replace(european=european)
    return Download(f"{experiment.name}.csv", "text/csv", export.csv_stream(experiment.system, output, 0.005, 100))


def figure(fit: "Fit", draw: Callable[["Fit"], bytes]) -> Job[Download]:
    """Start to draw a fit for a lab report. The picture goes to the page in base 64."""

    def work() -> Download:
        text = base64.b64encode(draw(fit)).decode()
        return Download(f"{fit.system.name}-fit.png", "image/png", iter([Piece(1.0, text)]))

    return Job(work)


def page(experiment: Experiment, teacher: Teacher, publish: Callable[[Sequence[Item]], str]) -> Job[Download]:
    """Start to publish the lesson that is being taught, or else the present set-up."""
    found = teacher.visit.origin.scenario
    if teacher.lesson:
        name = f"{experiment.name}-lesson"
    else:
        name = experiment.name
        found = Scenario(experiment.setup, title="" if found.steps else found.title, lab=experiment.lab)

    def work() -> Download:
        item = items.of_scenario(found, name)
        try:
            return Download(f"{name}.html", "text/html", iter([Piece(1.0, publish([item]))]))
        except (ValueError, OSError) as error:
            raise ValueError(tr("Nothing was published: {reason}.", reason=error)) from None

    return Job(work)
