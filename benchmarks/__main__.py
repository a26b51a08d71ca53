"""Print each benchmark's table as Markdown. Every ratio compares two measurements from this one run."""

import argparse
from collections.abc import Iterable

from benchmarks import (
    chaos,
    contacts,
    course,
    fitting,
    frame_rate,
    integration,
    marking,
    mechanics,
    notebook,
    published,
    reading,
    soak,
    typed,
)
from benchmarks.rig import Row

PARTS = {
    "frames": frame_rate.frames,
    "course": course.course,
    "course-size": course.course_size,
    "launch": frame_rate.launch,
    "integrator": integration.against_solve_ivp,
    "scaling": integration.scaling,
    "hour": integration.one_hour,
    "typed": typed.typed,
    "mechanics": mechanics.mechanics,
    "contacts": contacts.contacts,
    "rivals": contacts.rivals,
    "ensemble": chaos.ensemble_speed,
    "cloud": chaos.cloud,
    "reading": reading.scaling,
    "fitting": fitting.fitting,
    "marking": marking.marking,
    "published": published.published,
    "notebook": notebook.notebook,
    "soak": soak.soak,
    "short-soak": soak.short_soak,
}


def print_table(rows: Iterable[Row]) -> None:
    """Print each row as soon as it has been measured. The first row's keys are the headings."""
    for number, row in enumerate(rows):
        if number == 0:
            print("|", " | ".join(row), "|")
            print("|---" * len(row) + "|")
        print("|", " | ".join(row.values()), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"unknown part {unknown.pop()!r}; choose from {', '.join(PARTS)}")
    for name in chosen:
        print(f"\n{name}\n")
        print_table(PARTS[name]())


if __name__ == "__main__":
    main()
