"""The files that a page can save, each as pieces of text that take a moment at most."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from scenes.files import export
from scenes.files.export import Piece
from scenes.files.scenarios import items
from scenes.files.scenarios.items import Item
from scenes.files.scenarios.scenario import Scenario
from scenes.session.experiment import Experiment
from scenes.session.job import Job
from scenes.session.teaching.lesson import Teacher


class Download(NamedTuple):
    name: str
    media_type: str
    pieces: Iterator[Piece]


def toml(name: str, text: str) -> Download:
    return Download(f"{name}.toml", "application/toml", iter([Piece(1.0, text)]))


def data(experiment: Experiment, european: bool) -> Download:
    """The run so far, computed afresh so that the scene goes on."""
    output = export.so_far(experiment.system, experiment.playback.furthest)._replace(european=european)
    return Download(f"{experiment.name}.csv", "text/csv", export.csv_stream(experiment.system, output, 0.005, 100))


def page(experiment: Experiment, teacher: Teacher, publish: Callable[[Sequence[Item]], str]) -> Job[Download]:
    """The present lesson, or else the present set-up, published."""
    lesson, name = teacher.lesson, experiment.name + "-lesson" * bool(teacher.lesson)
    found = teacher.visit.origin.scenario
    if not lesson:
        found = Scenario(experiment.setup, "" if found.steps else found.title)

    def work() -> Download:
        item = items.of_scenario(found, name)
        try:
            return Download(f"{name}.html", "text/html", iter([Piece(1.0, publish([item]))]))
        except (ValueError, OSError) as error:
            raise ValueError(f"Nothing was published: {error}.") from None

    return Job(work)
