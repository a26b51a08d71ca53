"""Prints each benchmark's table as Markdown. Every ratio compares two measurements from this one run."""

import argparse

from benchmarks import chaos, drawing, integration, published, soak, typed

PARTS = {
    "frames": drawing.frames,
    "launch": drawing.launch,
    "integrator": integration.against_solve_ivp,
    "scaling": integration.scaling,
    "hour": integration.one_hour,
    "typed": typed.typed,
    "ensemble": chaos.many,
    "cloud": chaos.cloud,
    "published": published.published,
    "soak": soak.soak,
    "short-soak": soak.short_soak,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"unknown part {unknown.pop()!r}; choose from {', '.join(PARTS)}")
for name in chosen:
    print(f"\n{name}\n")
    for number, row in enumerate(PARTS[name]()):
        if not number:
            print("|", " | ".join(row), "|\n" + "|---" * len(row) + "|")
        print("|", " | ".join(row.values()), "|", flush=True)
