"""How long it takes to mark a class, for each sheet that comes with Precess."""

import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rig import Row
from scenes.declare.sheet import Ask
from scenes.files.homework.hand_in import HandIn, Response, as_text
from scenes.files.scenarios import scenario
from scenes.files.scenarios.steps import LessonStep
from scenes.systems.catalogue import sheets

CLASS_SIZES = 1, 300


def _response(step: LessonStep, share: float) -> Response:
    """An answer to a step. A set-up has its sliders at this share of their length, so that no two are the same."""
    assert step.task and step.allowance
    if step.task.ask is Ask.GOAL:
        return Response(
            values={name: low + share * (high - low) for name, (low, high) in step.allowance.sliders.items()}
        )
    return Response({Ask.CHOICE: "A", Ask.NUMBER: str(1 + share), Ask.TEXT: "A few sentences. " * 20}[step.task.ask])


def _write_class(path: Path, sheet: Path, size: int) -> None:
    found = scenario.load(sheet)
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(size):
            responses = {index: _response(step, number / size) for index, step in enumerate(found.steps) if step.task}
            work = HandIn(found.sheet.edition, found.title, f"Student {number}", responses)
            archive.writestr(f"{number}/hand-in.txt", as_text(work))


def marking() -> Iterator[Row]:
    """Time the whole command, from a course site's archive to the CSV."""
    for name, sheet in sheets().items():
        seconds = []
        for size in CLASS_SIZES:
            with tempfile.TemporaryDirectory() as folder:
                archive = Path(folder, "class.zip")
                _write_class(archive, sheet, size)
                command = [sys.executable, "-m", "scenes", "mark", name, archive, "--out", Path(folder, "marks.csv")]
                start = time.perf_counter()
                subprocess.run(list(map(str, command)), check=True, capture_output=True)
                seconds.append(time.perf_counter() - start)
        times = {f"{size} to mark (s)": f"{one:.1f}" for size, one in zip(CLASS_SIZES, seconds, strict=True)}
        yield {"Sheet": name, **times, "Ratio": f"{seconds[-1] / seconds[0]:.1f}"}
