"""Numbers to compare. It runs both here and in a published page."""

from physics import Body, Disk, Pendulum, TippeTop, Top, predict, simulate
from physics.analysis.comparison import measure
from physics.solver.trajectory import Trajectory
from scenes.files.scenarios.scenario import loads


def results(texts):
    """For the presets and each of these files: the predictions, 2 s of the motion, and what is measured from it."""
    systems = [kind.preset(name) for kind in (Top, Disk, Pendulum, Body) for name in kind.presets] + [TippeTop()]
    systems += [loads(text.encode(), "a").setup.system for text in texts]
    found = {}
    for number, system in enumerate(systems):
        run, measured = simulate(system, 2, 0.25), measure(Trajectory(system), 2.0)
        values = {**predict(system), **{f"column {name}": run[name].tolist() for name in run}}
        values |= {f"measured {name}": value for name, value in measured.items() if isinstance(value, float)}
        found |= {f"{number} {system.name} {name}": value for name, value in values.items()}
    return found
